package sql_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// TestConformanceCasesParse checks that the parser fails on a case only as Spark does, and that it
// finds every syntax error.
func TestConformanceCasesParse(t *testing.T) {
	paths, err := filepath.Glob("../testdata/conformance/*/*.slt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for record := range strings.SplitSeq(string(file), "\n\n") {
			for strings.HasPrefix(record, "#") {
				_, record, _ = strings.Cut(record, "\n")
			}
			if header, rest, ok := strings.Cut(record, "\n"); ok {
				text, _, _ := strings.Cut(rest, "\n----")
				checkCase(t, header, text)
			}
		}
	}
}

func checkCase(t *testing.T, header, text string) {
	t.Helper()
	_, class, fails := strings.Cut(header, " error")
	want := sqlerr.Class(strings.TrimSpace(class))
	_, err := sql.Parse(text)
	if err == nil && want == sqlerr.ParseSyntaxError || err != nil && (!fails || want != "" && !errors.Is(err, want)) {
		t.Errorf("%s: got %v, want %q", text, err, header)
	}
}

func TestParseType(t *testing.T) {
	for text, want := range map[string]string{
		"Long": "bigint", "dec": "decimal(10,0)", "NUMERIC(5)": "decimal(5,0)", "char(2)": "string",
		"timestamp without time zone": "timestamp_ntz", "interval": "interval",
		"INTERVAL DAY TO MINUTE": "interval day to minute", "struct<>": "struct<>",
		"map<string,array<array<int>>>":                 "map<string,array<array<int>>>",
		"struct<A:int NOT NULL, `b c` date COMMENT ''>": "struct<A:int,b c:date>",
	} {
		if got, err := sql.ParseType(text); err != nil || got.String() != want {
			t.Errorf("ParseType(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]sqlerr.Class{
		"": sqlerr.ParseSyntaxError, "array<int>>": sqlerr.ParseSyntaxError, "text": sqlerr.UnsupportedDatatype,
		"varchar": sqlerr.DatatypeMissingSize, "array": sqlerr.IncompleteTypeDefinition,
		"decimal(39)": sqlerr.DecimalPrecisionExceedsMaxPrecision,
	} {
		if _, err := sql.ParseType(text); !errors.Is(err, want) {
			t.Errorf("ParseType(%q) fails with %v; want %s", text, err, want)
		}
	}
}

func TestParseSchema(t *testing.T) {
	for _, ddl := range []string{"struct INT, `b c` ARRAY<STRING>", "STRUCT<struct: INT, `b c`: ARRAY<STRING>>"} {
		schema, err := sql.ParseSchema(ddl)
		if got := fmt.Sprint(schema); err != nil || got != "[{struct int} {b c array<string>}]" {
			t.Errorf("ParseSchema(%q) = %s, %v", ddl, got, err)
		}
	}
}

func TestParseName(t *testing.T) {
	if got, err := sql.ParseName("a . `b.``c`.select"); err != nil || !slices.Equal(got, []string{"a", "b.`c", "select"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := sql.ParseName("a; b"); !errors.Is(err, sqlerr.ParseSyntaxError) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkParseSmall(b *testing.B) {
	for b.Loop() {
		if _, err := sql.Parse("SELECT 1"); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, records := range goldenFiles(f) {
		for _, record := range records {
			text, _, _ := strings.Cut(record, treeSeparator)
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		statement, err := sql.Parse(text)
		if err == nil {
			ast.Format(statement)
		} else if class := sqlerr.ClassOf(err); class == "" || class == sqlerr.Internal {
			t.Fatal(err)
		}
	})
}
