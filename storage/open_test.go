package storage_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage"
)

func TestOpenRefusesByName(t *testing.T) {
	empty, notParquet := t.TempDir(), filepath.Join(t.TempDir(), "a.parquet")
	if err := os.WriteFile(notParquet, []byte("only some text"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		format, path string
		want         sqlerr.Class
	}{
		{"parqet", empty, sqlerr.DataSourceNotFound},
		{"range", empty, sqlerr.DataSourceNotFound},
		{"ORC", empty, sqlerr.UnsupportedFeature},
		{"parquet", "s3://bucket/key", sqlerr.UnsupportedFeature},
		{"parquet", filepath.Join(empty, "missing"), sqlerr.PathNotFound},
		{"PARQUET", empty, sqlerr.UnableToInferSchema},
		{"parquet", notParquet, sqlerr.FailedReadFile},
		{"parquet", "file://" + notParquet, sqlerr.FailedReadFile},
	} {
		_, err := storage.New(1, nil).Open(t.Context(), catalog.Descriptor{Format: c.format, Paths: []string{c.path}})
		if sqlerr.ClassOf(err) != c.want {
			t.Errorf("%s.`%s` gave %v, want %s", c.format, c.path, err, c.want)
		}
	}
}

func TestTablesReopenFromTheirDescriptors(t *testing.T) {
	open := storage.New(1, nil).Open
	for _, d := range []catalog.Descriptor{
		{Format: "range", Options: map[string]string{"start": "0", "end": "9", "step": "2"}},
		{Format: "parquet", Paths: []string{t.TempDir()}, Schema: types.Schema{{Name: "n", Type: types.Int}}},
	} {
		table, err := open(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		again, err := open(t.Context(), table.(catalog.Portable).Descriptor())
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(again.Schema(), table.Schema()) || again.(catalog.Measured).RowCount() != table.(catalog.Measured).RowCount() {
			t.Errorf("%s came back as another table", d.Format)
		}
	}
}
