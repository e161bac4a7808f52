package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/sql/sqlerr"
)

type sqlFlags struct {
	execute, file, format string
	timing, keepGoing     bool
	engine                engineFlags
}

func newSQLCommand() *cobra.Command {
	var f sqlFlags
	cmd := &cobra.Command{
		Use:   "sql [-e SQL | -f FILE]",
		Short: "Run SQL statements",
		Long:  "Run SQL statements. Without -e or -f they come from standard input, or from a prompt on a terminal.",
		Example: "  glint sql -e 'SELECT country, count(*) FROM csv.`survey.csv` GROUP BY 1'\n" +
			"  glint sql -f report.sql --format csv > report.csv",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.execute, "execute", "e", "", "run the statements in `SQL`")
	flags.StringVarP(&f.file, "file", "f", "", "run the statements in `FILE`")
	flags.StringVar(&f.format, "format", string(glint.Table), "print results as `table|csv|json`")
	flags.BoolVar(&f.timing, "timing", false, "print each statement's time on standard error")
	flags.BoolVar(&f.keepGoing, "keep-going", false, "go on after a statement fails")
	cmd.MarkFlagsMutuallyExclusive("execute", "file")
	f.engine.register(cmd)
	return cmd
}

func (f *sqlFlags) run(cmd *cobra.Command) error {
	format := glint.Format(strings.ToLower(f.format))
	if !slices.Contains([]glint.Format{glint.Table, glint.CSV, glint.JSON}, format) {
		return sqlerr.InvalidOptions.New("--format must be table, csv or json, not %q", f.format)
	}
	engine, err := f.engine.open()
	if err != nil {
		return err
	}
	defer engine.Close()
	r := runner{
		engine: engine, format: format, timing: f.timing, keepGoing: f.keepGoing,
		stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(),
	}
	input := cmd.InOrStdin()
	switch {
	case cmd.Flags().Changed("execute"):
		input = strings.NewReader(f.execute)
	case cmd.Flags().Changed("file"):
		file, err := os.Open(f.file)
		if errors.Is(err, fs.ErrNotExist) {
			return sqlerr.PathNotFound.New("path does not exist: %s", f.file)
		} else if err != nil {
			return sqlerr.FailedReadFile.New("%w", err)
		}
		defer file.Close() //nolint:errcheck // it is only read
		input = file
	default:
		r.interactive = isTerminal(input)
	}
	return r.run(cmd.Context(), input)
}

func isTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// engineFlags are the flags that configure an engine.
type engineFlags struct {
	warehouse, threads, memory string
	conf                       []string
}

func (f *engineFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.warehouse, "warehouse", "", "keep tables and views in `DIR` (default: in memory)")
	flags.StringVar(&f.threads, "threads", "", "run on `N` threads (default: one for each CPU)")
	flags.StringVar(&f.memory, "memory", "", "limit memory to `SIZE`, such as 512MB, in powers of 1024")
	flags.StringArrayVar(&f.conf, "conf", nil, "set `KEY=VALUE`; the statement SET -v lists the keys")
}

func (f *engineFlags) open() (*glint.Engine, error) {
	values := map[string]string{}
	for _, conf := range f.conf {
		key, value, ok := strings.Cut(conf, "=")
		if !ok {
			return nil, sqlerr.InvalidOptions.New("--conf takes KEY=VALUE, not %q", conf)
		}
		values[key] = value
	}
	for key, value := range map[string]string{settings.ThreadsKey: f.threads, settings.MemoryKey: f.memory} {
		if value != "" {
			values[key] = value
		}
	}
	databases, err := namedDatabases()
	if err != nil {
		return nil, err
	}
	return glint.Open(glint.Config{Warehouse: f.warehouse, Settings: values, Databases: databases, FileSystems: objectStores()})
}
