package warehouse

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"path"
	"reflect"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/delta"
	"github.com/glintsql/glint/storage/files"
)

// errChanged refuses a change that was made from a record which is no longer the latest.
var errChanged = sqlerr.ConcurrentWrite.New("the table's definition was changed by another statement at the same time")

func (s *state) find(name catalog.Name) (*record, error) {
	if r := s.tables[key(name)]; r != nil {
		return r, nil
	}
	return nil, sqlerr.TableOrViewNotFound.New("no table or view named `%s`.`%s`", name.Database, name.Table)
}

// checkFree refuses a name that cannot be given to a new table or view.
func (s *state) checkFree(name catalog.Name) error {
	if s.tables[key(name)] != nil {
		return sqlerr.TableOrViewAlreadyExists.New("`%s`.`%s` exists", name.Database, name.Table)
	}
	return cmp.Or(s.checkDatabase(name.Database), checkName(name.Table))
}

// Entry implements [catalog.Describer].
func (w *Warehouse) Entry(ctx context.Context, name catalog.Name) (*catalog.Entry, error) {
	var r *record
	err := w.journal.view(ctx, func(s *state) (err error) {
		r, err = s.find(name)
		return err
	})
	if err != nil {
		return nil, err
	}
	entry := &catalog.Entry{Version: r.Version}
	if entry.Definition, err = w.definitionOf(r); err != nil || entry.Kind == catalog.View {
		return entry, err
	}
	if !isDelta(&entry.Definition) {
		described, detects := descriptor(&entry.Definition, ""), entry.Inferred && entry.Format == "csv"
		entry.Open = func(ctx context.Context, timeZone string) (catalog.Table, error) {
			d := described
			if d.TimeZone = timeZone; detects {
				return w.openDetecting(ctx, d)
			}
			return w.storage.Open(ctx, d)
		}
		return entry, nil
	}
	table, err := w.openDelta(ctx, &entry.Definition)
	if err != nil {
		return nil, err
	}
	addMetadata(&entry.Definition, table.Metadata())
	entry.Open = func(context.Context, string) (catalog.Table, error) { return table, nil }
	return entry, nil
}

// openDetecting opens CSV files as they were when their columns were inferred, for as long as that gives
// the same columns. How they spell dates and numbers is only detected along with the types.
func (w *Warehouse) openDetecting(ctx context.Context, d catalog.Descriptor) (catalog.Table, error) {
	bare := d
	bare.Schema, bare.Layout = nil, catalog.Layout{}
	if table, err := w.storage.Open(ctx, bare); err == nil && slices.Equal(table.Schema(), d.Schema) {
		return table, nil
	}
	return w.storage.Open(ctx, d)
}

func (w *Warehouse) openDelta(ctx context.Context, d *catalog.Definition) (*delta.Table, error) {
	return w.storage.Delta(d.Location).Latest(ctx)
}

// deltaOf returns the version of a Delta table that an entry describes, or nil if it is no such table.
func deltaOf(ctx context.Context, entry *catalog.Entry) *delta.Table {
	if entry == nil || !isDelta(&entry.Definition) {
		return nil
	}
	table, _ := entry.Open(ctx, "") // it is open already
	return table.(*delta.Table)
}

func descriptor(d *catalog.Definition, timeZone string) catalog.Descriptor {
	described := catalog.Descriptor{Format: d.Format, Options: d.Options, Schema: d.Schema(), Layout: d.Layout(), TimeZone: timeZone}
	if d.Location != "" {
		described.Paths, described.Folder = []string{d.Location}, true
	}
	return described
}

// Table implements [catalog.Catalog]. It leaves out what only a query can apply: dropped partitions and padding.
func (w *Warehouse) Table(ctx context.Context, name catalog.Name) (catalog.Table, error) {
	entry, err := w.Entry(ctx, name)
	if err != nil {
		return nil, err
	}
	if entry.Kind == catalog.View {
		return nil, sqlerr.ExpectTableNotView.New("`%s`.`%s` is a view", name.Database, name.Table)
	}
	return entry.Open(ctx, "")
}

// put gives a name a definition, in place of an entry that is still the latest, or of nothing if that is nil.
func (w *Warehouse) put(ctx context.Context, name catalog.Name, d *catalog.Definition, replaces *catalog.Entry) error {
	if err := checkNoPassword(d); err != nil {
		return err
	}
	if replaces != nil && w.sameRecord(d, &replaces.Definition) {
		return nil
	}
	r := w.recordOf(d)
	r.Version = rand.Text()
	return w.journal.update(ctx, func(s *state) (change, error) {
		c := change{Tables: map[string]*record{key(name): r}}
		if replaces == nil {
			return c, s.checkFree(name)
		}
		if old := s.tables[key(name)]; old == nil || old.Version != replaces.Version {
			return c, errChanged
		}
		return c, nil
	})
}

// Alter implements [catalog.Editor].
func (w *Warehouse) Alter(ctx context.Context, name catalog.Name, edit func(*catalog.Definition) error) error {
	for {
		if err := w.alter(ctx, name, edit); err != errChanged { //nolint:errorlint // other conflicts have its class
			return err
		}
	}
}

func (w *Warehouse) alter(ctx context.Context, name catalog.Name, edit func(*catalog.Definition) error) error {
	old, err := w.Entry(ctx, name)
	if err != nil {
		return err
	}
	d, err := w.definitionOf(w.recordOf(&old.Definition))
	if err != nil {
		return err
	}
	table := deltaOf(ctx, old)
	if table != nil {
		addMetadata(&d, table.Metadata())
	}
	if err := edit(&d); err != nil {
		return err
	}
	if d.Location != old.Location {
		if old.Kind != catalog.External {
			return sqlerr.UnsupportedFeature.New("only an external table can be given another location")
		}
		if d.Location, err = w.outside(d.Location); err != nil {
			return err
		}
	}
	if table == nil {
		if d.Kind == catalog.External && len(d.Columns) != len(old.Columns) || d.Location != old.Location {
			err = w.adopt(ctx, &d, "")
		}
	} else if d.Location != old.Location {
		_, err = w.openDelta(ctx, &d)
	} else if columns := table.Metadata().Columns; !reflect.DeepEqual(metadataOf(&d, columns), metadataOf(&old.Definition, columns)) {
		if err = w.checkFormat(ctx, &d); err == nil {
			err = table.Alter(ctx, metadataOf(&d, columns))
		}
	}
	if err != nil {
		return err
	}
	return w.put(ctx, name, &d, old)
}

// Rename implements [catalog.Editor].
func (w *Warehouse) Rename(ctx context.Context, from, to catalog.Name, view bool) error {
	return w.journal.update(ctx, func(s *state) (change, error) {
		r, err := s.find(from)
		switch {
		case err != nil:
			return change{}, err
		case view && !r.is(catalog.View):
			return change{}, sqlerr.ExpectViewNotTable.New("`%s` is a table; use ALTER TABLE", from.Table)
		case !view && r.is(catalog.View):
			return change{}, sqlerr.ExpectTableNotView.New("`%s` is a view; use ALTER VIEW", from.Table)
		}
		return change{Tables: map[string]*record{key(from): nil, key(to): r}}, s.checkFree(to)
	})
}

// Drop implements [catalog.Editor].
func (w *Warehouse) Drop(ctx context.Context, name catalog.Name, view bool) error {
	var r *record
	err := w.journal.update(ctx, func(s *state) (_ change, err error) {
		switch r, err = s.find(name); {
		case err != nil:
		case view && !r.is(catalog.View):
			err = sqlerr.WrongCommandForObjectType.New("`%s` is a table; use DROP TABLE", name.Table)
		case !view && r.is(catalog.View):
			err = sqlerr.WrongCommandForObjectType.New("`%s` is a view; use DROP VIEW", name.Table)
		}
		return change{Tables: map[string]*record{key(name): nil}}, err
	})
	if err != nil {
		return err
	}
	return w.removeData(ctx, r)
}

// removeData removes the folders of those of the records that are managed tables', which no name has any more.
func (w *Warehouse) removeData(ctx context.Context, records ...*record) (err error) {
	for _, r := range records {
		// Whatever a record says, nothing but a folder in tables is removed.
		if r.is(catalog.Managed) && path.Dir(path.Clean(r.Folder)) == tablesFolder {
			err = errors.Join(err, files.RemoveAll(context.WithoutCancel(ctx), w.storage.Files, w.location(r)))
		}
	}
	if err != nil {
		return sqlerr.TaskWriteFailed.New("the table is gone from the catalog, but some of its files are left: %w", err)
	}
	return nil
}

// Target is [storage.Storage.Target] for a folder that is apart from the warehouse's own.
func (w *Warehouse) Target(ctx context.Context, d catalog.Descriptor) (catalog.Writable, error) {
	if _, err := w.outside(d.Paths[0]); err != nil {
		return nil, err
	}
	return w.storage.Target(ctx, d)
}

// outside returns a location in its absolute form. It refuses one whose files would be mixed with
// the warehouse's own, since a write or a DROP on either side would remove those of the other.
func (w *Warehouse) outside(location string) (string, error) {
	location, err := absolute(location)
	if err != nil {
		return "", err
	}
	_, holds := relative(location, w.root)
	_, inTables := relative(files.Join(w.root, tablesFolder), location)
	if _, inCatalog := relative(w.journal.folder, location); holds || inTables || inCatalog {
		return "", sqlerr.UnsupportedOverwrite.New("%s overlaps the files of the warehouse %s; use a folder of its own", location, w.root)
	}
	return location, nil
}
