package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

func TestList(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{
		"t/b.csv", "t/a.csv", "t/c.txt", "t/_SUCCESS", "t/.a.csv.crc", "t/old/z.csv",
		"u/a.csv", "hive/year=2020/a.csv", "report [final].csv", "marked/_SUCCESS",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"t/b.csv":            "t/b.csv",
		"t":                  "t/a.csv t/b.csv t/c.txt",
		"t/*.csv":            "t/a.csv t/b.csv",
		"t/*":                "t/a.csv t/b.csv t/c.txt t/old/z.csv",
		"*/a.csv":            "t/a.csv u/a.csv",
		"{u,t,none}/a.csv":   "t/a.csv u/a.csv",
		"t/{a,{b,a}}.cs?":    "t/a.csv t/b.csv",
		"t/[!a].csv":         "t/b.csv",
		"t/_SUCCESS":         "t/_SUCCESS",
		"report [final].csv": "report [final].csv",
		"hive/year=2020":     "hive/year=2020/a.csv",
		"marked":             "",
		"hive":               "hive/year=2020/a.csv",
		"missing":            "PATH_NOT_FOUND",
		"t/*.json":           "PATH_NOT_FOUND",
		"t/[a":               "PATH_NOT_FOUND",

		strings.Repeat("{a,b}", 30): "LIMIT_EXCEEDED",
	} {
		listed, err := files.List(t.Context(), files.Local{}, path)
		var names []string
		for _, f := range listed {
			names = append(names, filepath.ToSlash(f.Path))
			if f.Size != int64(len(f.Path)) {
				t.Errorf("%s has size %d, want %d", f.Path, f.Size, len(f.Path))
			}
		}
		if got := strings.Join(names, " ") + string(sqlerr.ClassOf(err)); got != want {
			t.Errorf("List(%q) = %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestCheckOptions(t *testing.T) {
	options, err := files.CheckOptions("csv", map[string]string{"INFERSCHEMA": "True", "header": "yes"}, "header", "inferSchema")
	if err != nil {
		t.Fatal(err)
	}
	if infer, err := options.Bool("inferSchema", false); !infer || err != nil {
		t.Errorf("inferSchema = %v, %v; want true", infer, err)
	}
	if _, err := options.Bool("header", false); !errors.Is(err, sqlerr.InvalidOptions) {
		t.Errorf("header = yes gave %v", err)
	}
	_, err = files.CheckOptions("csv", map[string]string{"headr": "true"}, "header")
	if !errors.Is(err, sqlerr.InvalidOptions) || !strings.Contains(err.Error(), "did you mean `header`") {
		t.Errorf("a misspelt option gave %v", err)
	}
}

func TestOpenRefusesAChangedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	listed, err := files.List(t.Context(), files.Local{}, path)
	if err != nil {
		t.Fatal(err)
	}
	h, err := listed[0].Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(h.Close(), os.WriteFile(path, []byte("longer"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := listed[0].Open(t.Context()); !errors.Is(err, sqlerr.FailedReadFile) {
		t.Errorf("opening a rewritten file gave %v", err)
	}
}
