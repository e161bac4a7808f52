package warehouse

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage"
	"github.com/glintsql/glint/storage/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openOn(t *testing.T, system *files.Memory) *Warehouse {
	t.Helper()
	w, err := New(storage.New(1, map[string]files.FileSystem{"test": system}), "test://w")
	must(t, err)
	return w
}

func named(table string) catalog.Name {
	return catalog.Name{Database: catalog.DefaultDatabase, Table: table}
}

func TestOnlyTheEndOfALongJournalIsRead(t *testing.T) {
	system := new(files.Memory)
	w, want := openOn(t, system), []string{}
	for i := range 3 * minRun {
		name := fmt.Sprintf("v%03d", i)
		must(t, w.Create(t.Context(), named(name), catalog.Definition{Kind: catalog.View}, catalog.CreateOptions{}))
		if i%4 == 0 {
			want = append(want, name)
		} else {
			must(t, w.Drop(t.Context(), named(name), true))
		}
	}
	must(t, system.Put(t.Context(), "w/catalog/0000000001.json", []byte("unreadable")))
	if got, err := openOn(t, system).Views(t.Context(), catalog.DefaultDatabase); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	must(t, system.Remove(t.Context(), fmt.Sprintf("w/catalog/%010d.json", w.journal.state.next-2)))
	if _, err := openOn(t, system).Views(t.Context(), catalog.DefaultDatabase); !errors.Is(err, sqlerr.UnreadableWarehouse) {
		t.Errorf("a gap in the journal gives %v", err)
	}
}

func TestReplacementThatIsCommittedSucceeds(t *testing.T) {
	w := openOn(t, new(files.Memory))
	d := catalog.Definition{Kind: catalog.Managed, Format: "parquet", Columns: catalog.ColumnsOf(types.Schema{{Name: "n", Type: types.Int}})}
	must(t, w.Create(t.Context(), named("t"), d, catalog.CreateOptions{}))
	old, err := w.Entry(t.Context(), named("t"))
	must(t, err)
	must(t, w.Alter(t.Context(), named("t"), func(d *catalog.Definition) error {
		d.Analysis = &catalog.Analysis{}
		return nil
	}))
	d.Format = "json"
	must(t, w.Create(t.Context(), named("t"), d, catalog.CreateOptions{Replaces: old}))
	if now, err := w.Entry(t.Context(), named("t")); err != nil || now.Format != "json" || now.Analysis != nil {
		t.Errorf("got %+v, %v", now, err)
	}
}
