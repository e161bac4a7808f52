// Command glint runs Spark SQL over files, from a script, a pipe or a prompt.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/glintsql/glint/internal/render"
	"github.com/glintsql/glint/sql/sqlerr"
)

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// errReported ends the program after errors that have been printed already.
var errReported = errors.New("a statement failed")

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use: "glint", Short: "Glint runs Spark SQL over Parquet and CSV files",
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(newSQLCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		printError(stderr, err)
	}
	return 1
}

// printError prints one line with the class and the message, and then the lines of context.
func printError(w io.Writer, err error) {
	e, classed := errors.AsType[*sqlerr.Error](err)
	if !classed { // only the parsing of the command line gives these
		e = &sqlerr.Error{Class: sqlerr.InvalidOptions, Message: strings.Join(strings.Fields(err.Error()), " ")}
	}
	text := "Error: " + strings.ReplaceAll(e.Error(), "\n", `\n`) + "\n" + strings.ReplaceAll(e.Excerpt, "\t", "    ")
	fmt.Fprintln(w, render.Printable(strings.TrimRight(text, "\n")))
}
