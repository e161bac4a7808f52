package folder

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/partition"
)

// write is a [catalog.Write] to a folder.
type write struct {
	*partition.Sink
	table   *Table
	journal journal
	mode    catalog.WriteMode
	codec   partition.Codec
	columns types.Schema // those of partitions

	// known are the files that the folder had when the write began.
	known map[oldFile]bool
	added []string
	// filled are the directories of the partitions that have received a row.
	filled map[string]bool
	// mayBeCommitted says that the staged files are no longer the write's to remove.
	mayBeCommitted bool
}

// encoding checks that the table's columns can be written.
func (t *Table) encoding() (none files.Encoding, err error) {
	if t.format.Encoding == nil {
		return none, sqlerr.UnsupportedFeature.New("writing %s is not supported", t.d.Format)
	}
	schema := t.Schema()
	for i, f := range schema {
		if schema.Index(f.Name) != i {
			return none, sqlerr.ColumnAlreadyExists.New("cannot write two columns named `%s`", f.Name)
		}
		if slices.Contains(t.layout.Partition, i) {
			if err := partition.CheckType(f); err != nil {
				return none, err
			}
		}
	}
	return t.format.Encoding(t.forFormat(partition.DataSchema(schema, t.layout)))
}

// BeginWrite implements [catalog.Writable]. An overwrite fails with a conflict if it would remove a
// file that was not there when the table was opened.
func (t *Table) BeginWrite(ctx context.Context, mode catalog.WriteMode) (catalog.Write, error) {
	encoding, err := t.encoding()
	if err != nil {
		return nil, err
	}
	folder, err := t.writableFolder(ctx)
	if err != nil {
		return nil, err
	}
	mode.Dynamic = mode.Dynamic && len(t.layout.Partition) > 0
	w := &write{
		table: t, journal: journal{t.system, folder}, mode: mode,
		columns: partition.Columns(t.Schema(), t.layout.Partition), filled: map[string]bool{},
	}
	w.Sink = &partition.Sink{
		System: t.system, Folder: folder, Schema: t.Schema(), Layout: t.layout, Encoding: encoding, ID: uuid.NewString(),
		MaxRecords: t.options.maxRecords, TimeZone: t.d.TimeZone, Stage: staged, Finished: w.finished,
	}
	if w.codec, err = partition.NewCodec(t.d.TimeZone); err != nil {
		return nil, err
	}
	return w, w.noteKnown(ctx)
}

// writableFolder returns the one folder that the table is, if Glint may change it.
func (t *Table) writableFolder(ctx context.Context) (string, error) {
	refuse := func(reason string) (string, error) {
		return "", sqlerr.UnsupportedInsert.New("cannot write to %s: %s", strings.Join(t.d.Paths, ", "), reason)
	}
	if len(t.d.Paths) != 1 || t.options.basePath != "" {
		return refuse("a table takes rows only if it is one whole folder")
	}
	folder := files.Join(t.d.Paths[0])
	switch info, err := t.system.Stat(ctx, folder); {
	case err == nil && !info.IsDir():
		return refuse("it is a file, and a write needs a folder")
	case files.Absent(err) && (strings.ContainsAny(folder, "*?{") || len(t.d.Files.Paths) > 0):
		return refuse("it is a glob or is gone, and a write needs a folder")
	case err != nil && !files.Absent(err):
		return "", files.WriteError(folder, err)
	}
	for _, home := range append(homes(folder), files.Dir(folder)) {
		if _, err := t.system.Stat(ctx, files.Join(home, "_delta_log")); err == nil {
			return refuse("it is part of a Delta table")
		} else if !files.Absent(err) {
			return "", files.WriteError(folder, err)
		}
	}
	return folder, nil
}

func (w *write) Layout() catalog.Layout { return w.Sink.Layout }

// finished takes note of a staged file, unless the table would not read its rows back as they are.
func (w *write) finished(file partition.Written) error {
	if keep := w.table.options.keep; keep != nil && !keep(path.Base(file.Path)) {
		return sqlerr.UnsupportedInsert.New("cannot write %s: the table's pathGlobFilter would leave it out", file.Path)
	}
	for i, value := range file.Values {
		if text := w.codec.Text(value); text != "" {
			if read := parseValue(text, value.Type(), w.codec); read == nil || vector.Compare(read, 0, value, 0) != 0 {
				return sqlerr.InvalidPartitionValue.New("cannot partition `%s` at %q: the name of its directory would be read as another value",
					w.columns[i].Name, text)
			}
		}
	}
	w.added, w.filled[path.Dir(file.Path)] = append(w.added, file.Path), true
	return nil
}

func (w *write) Commit(ctx context.Context) error {
	if len(w.added) == 0 && len(w.columns) == 0 && (w.mode.Overwrite || len(w.table.Files(nil)) == 0) {
		if err := w.WriteEmpty(ctx); err != nil {
			return err
		}
	}
	if err := w.checkDirectories(ctx); err != nil {
		return err
	}
	slices.Sort(w.added)
	for range maxTries {
		version, r, err := w.prepare(ctx)
		if err != nil {
			return err
		}
		// From here a cancellation would only leave work for the next reader.
		won, err := w.journal.claim(context.WithoutCancel(ctx), version, r)
		_, notClaimed := errors.AsType[notClaimedError](err)
		switch w.mayBeCommitted = won || err != nil && !notClaimed; {
		case won:
			return w.finish(context.WithoutCancel(ctx), version, r)
		case notClaimed:
			return err
		case err != nil:
			return sqlerr.TaskWriteFailed.New("it is not known whether the write to %s was committed: %w", w.Folder, err)
		}
	}
	return sqlerr.ConcurrentWrite.New("cannot commit to %s: other writers keep getting there first", w.Folder)
}

// checkDirectories refuses a partition that the file system has merged with another, as one that ignores case does.
func (w *write) checkDirectories(ctx context.Context) error {
	type key struct{ parent, column, text string }
	keyOf := func(parent, name string) key {
		column, text := partition.CutDirectory(name)
		return key{parent, strings.ToLower(column), text}
	}
	listed, present := map[string]bool{}, map[key]bool{}
	for directory := range w.filled {
		for ; directory != "."; directory = path.Dir(directory) {
			parent := files.Join(w.Folder, path.Dir(directory))
			if !listed[parent] {
				entries, err := w.System.ReadDir(ctx, parent)
				if listed[parent] = true; err != nil {
					return files.ReadError(parent, err)
				}
				for _, entry := range entries {
					present[keyOf(parent, entry.Name())] = true
				}
			}
			if !present[keyOf(parent, path.Base(directory))] {
				return sqlerr.InvalidPartitionValue.New("cannot write %s in %s: the file system takes it for another name", directory, w.Folder)
			}
		}
	}
	return nil
}

// prepare returns the folder's next version, and the record that commits the write as that version.
func (w *write) prepare(ctx context.Context) (version int64, r record, err error) {
	if err := ctx.Err(); err != nil {
		return 0, r, files.WriteError(w.Folder, err)
	}
	if version, err = w.journal.settle(ctx); err != nil {
		return 0, r, err
	}
	r = record{Format: recordFormat, ID: w.ID, Add: w.added}
	if r.Remove, err = w.replaced(ctx); err != nil {
		return 0, r, err
	}
	for _, file := range w.added {
		if _, err := w.System.Stat(ctx, files.Join(w.Folder, staged(file))); err != nil {
			return 0, r, files.WriteError(files.Join(w.Folder, staged(file)), err)
		}
	}
	return version + 1, r, nil
}

func (w *write) finish(ctx context.Context, version int64, r record) error {
	err := w.journal.finish(ctx, version, r)
	if err != nil {
		err = w.journal.finish(ctx, version, r)
	}
	if err != nil {
		return sqlerr.TaskWriteFailed.New("the write to %s is committed, and whoever next opens the folder will finish it: %w", w.Folder, err)
	}
	w.journal.trim(ctx, version)
	return nil
}

func (w *write) Abort(ctx context.Context) error {
	if w.mayBeCommitted {
		return nil
	}
	return w.Sink.Abort(ctx)
}
