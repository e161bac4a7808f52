package main

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/glintsql/glint"
)

func TestCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"windows.sql": "\uFEFF-- saved by Notepad\r\nSELECT 1 AS a;\r\n\r\nSELECT 2 AS b; SELECT nope\r\n",
		"utf16.sql":   "\xFF\xFES\x00E\x00L\x00E\x00C\x00T\x00 \x007\x00",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const elapsed = `Time: \d+\.\d{6} s\n`
	for _, c := range []struct {
		flags, execute, stdin string
		stdout                string
		stderr                string // a pattern for all of it
		status                int
	}{
		{execute: "SELECT 1 AS n", stdout: "+---+\n| n |\n+---+\n| 1 |\n+---+\n"},
		{flags: "--format json", execute: "SELECT 1 AS n, ';' AS s", stdout: `{"n":1,"s":";"}` + "\n"},
		{flags: "--format csv", stdin: "CREATE TEMPORARY VIEW v AS SELECT NULL AS a, '' AS b;\nTABLE v", stdout: "a,b\n,\"\"\n"},
		{flags: "--format csv", execute: "SELECT id FROM range(0)", stdout: "id\n"},
		{flags: "--format csv -f utf16.sql", stdout: "7\n7\n"},
		{
			flags: "--format csv -f windows.sql", stdout: "a\n1\nb\n2\n", status: 1,
			stderr: `Error: \[UNRESOLVED_COLUMN\] .*\(line 4, column 23\)\nSELECT nope\n       \^\n`,
		},
		{
			flags: "--format csv", execute: "SELECT 1 / 0; SELECT 2", status: 1,
			stderr: `Error: \[DIVIDE_BY_ZERO\] .*\nSELECT 1 / 0\n +\^\n`,
		},
		{
			flags: "--format csv --keep-going --timing", execute: "SET x = 1; SELECT 2", stdout: "2\n2\n", status: 1,
			stderr: `Error: \[SQL_CONF_NOT_FOUND\] (.*\n)+` + elapsed + elapsed,
		},
		{
			execute: `SELECT CAST('a\nb\u001b' AS INT)`, status: 1,
			stderr: `Error: \[CAST_INVALID_INPUT\] [^\x1b\n]*\nSELECT.*\n +\^\n`,
		},
		{
			flags:   "--format csv --threads 3 --memory 1.5GB --conf glint.threads=2 --conf spark.sql.session.timeZone=Asia/Tokyo",
			execute: "SET", stdout: "key,value\nglint.memory,1.5GB\nglint.threads,3\nspark.sql.session.timeZone,Asia/Tokyo\n",
		},
		{flags: "-f missing.sql", status: 1, stderr: `Error: \[PATH_NOT_FOUND\] .*missing.sql\n`},
		{flags: "--warehouse w", execute: "CREATE TABLE t AS SELECT 7 AS n"},
		{flags: "--warehouse w --format csv", execute: "TABLE t", stdout: "n\n7\n"},
		{flags: "--format xml", status: 1, stderr: `Error: \[INVALID_OPTIONS\] .*xml.*\n`},
		{flags: "--memory much", status: 1, stderr: `Error: \[INVALID_CONF_VALUE\] .*much.*\n`},
		{flags: "--conf key", status: 1, stderr: `Error: \[INVALID_OPTIONS\] .*KEY=VALUE.*\n`},
		{flags: "--colour", status: 1, stderr: `Error: \[INVALID_OPTIONS\] .*--colour\n`},
		{flags: "-f a.sql", execute: "SELECT 1", status: 1, stderr: `Error: \[INVALID_OPTIONS\] .*\n`},
	} {
		args := append([]string{"sql"}, strings.Fields(c.flags)...)
		if c.execute != "" {
			args = append(args, "-e", c.execute)
		}
		var stdout, stderr strings.Builder
		status := run(t.Context(), args, strings.NewReader(c.stdin), &stdout, &stderr)
		if status != c.status || stdout.String() != c.stdout || !regexp.MustCompile("^"+c.stderr+"$").MatchString(stderr.String()) {
			t.Errorf("%q\n got: %d, %q, %q\nwant: %d, %q, %q", args, status, &stdout, &stderr, c.status, c.stdout, c.stderr)
		}
	}
}

func TestAStatementRunsWhenItsSemicolonArrives(t *testing.T) {
	stdin, typed := io.Pipe()
	printed, stdout := io.Pipe()
	status := make(chan int)
	go func() { status <- run(t.Context(), []string{"sql", "--format", "json"}, stdin, stdout, os.Stderr) }()
	lines := bufio.NewScanner(printed)
	for _, n := range []string{"1", "2"} {
		if _, err := io.WriteString(typed, "SELECT "+n+" AS n;"); err != nil {
			t.Fatal(err)
		}
		if lines.Scan(); lines.Text() != `{"n":`+n+"}" {
			t.Errorf("statement %s printed %q", n, lines.Text())
		}
	}
	if err := typed.Close(); err != nil || <-status != 0 {
		t.Errorf("the command did not end well: %v", err)
	}
}

func TestPromptOutlivesErrors(t *testing.T) {
	engine, err := glint.Open(glint.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	var screen strings.Builder
	r := runner{engine: engine, format: glint.JSON, interactive: true, stdout: &screen, stderr: &screen}
	// Like a terminal, a MultiReader gives one of its parts for each read.
	typed := io.MultiReader(strings.NewReader("oops;\n"), strings.NewReader("SELECT\n"), strings.NewReader("1 AS n;\n"))
	err = r.run(t.Context(), typed)
	if want := "^\nglint>     -> {\"n\":1}\nglint> \n"; err != nil || !strings.HasSuffix(screen.String(), want) {
		t.Errorf("got %q, %v; want it to end in %q", &screen, err, want)
	}
}
