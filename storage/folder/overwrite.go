package folder

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/partition"
)

// noteKnown records the files that an overwrite may remove.
func (w *write) noteKnown(ctx context.Context) error {
	if !w.mode.Overwrite {
		return nil
	}
	var found []files.Found
	for _, f := range w.table.Files(nil) {
		directories, _ := below(w.Folder, f.Path)
		found = append(found, files.Found{File: f.File, Below: directories})
	}
	if w.table.isTarget {
		var err error
		if found, err = w.list(ctx); err != nil {
			return err
		}
	}
	w.known = make(map[oldFile]bool, len(found))
	for _, f := range found {
		if w.known[describe(f)] = true; !w.isData(ctx, f.File) {
			return sqlerr.UnsupportedOverwrite.New("cannot overwrite %s: it holds %s, which does not look like a table's data", w.Folder, f.Path)
		}
	}
	return nil
}

func describe(f files.Found) oldFile {
	return oldFile{path.Join(path.Join(f.Below...), filepath.Base(f.Path)), f.Size, f.ModTime.Unix()}
}

// engineFile matches the names that Spark, Glint and Hive give to files of any format.
var engineFile = regexp.MustCompile(`^(part-\d+|\d{6}_\d+)`)

// isData reports whether an engine wrote a file, its name says that it is of the table's format, or
// a table that was declared over it can open it.
func (w *write) isData(ctx context.Context, f files.File) bool {
	t, name := w.table, filepath.Base(f.Path)
	extensions := strings.Split(strings.ToLower(name), ".")[1:]
	if named := engineFile.MatchString(name) || slices.Contains(extensions, strings.ToLower(t.d.Format)); named || t.isTarget {
		return named
	}
	_, err := t.format.Open(ctx, []files.File{f}, t.forFormat(partition.DataSchema(w.Schema, t.layout)))
	return err == nil
}

// list returns the files that the table has now. On its way it removes the leftovers of old crashes.
func (w *write) list(ctx context.Context) ([]files.Found, error) {
	// A folder that is missing must not be taken for a glob.
	if _, err := w.System.Stat(ctx, w.Folder); files.Absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, files.ReadError(w.Folder, err)
	}
	var leftovers []string
	lister := w.table.lister()
	lister.Visit = func(folder string, entry fs.DirEntry) error {
		location := files.Join(folder, entry.Name())
		switch {
		case isStaged(entry.Name()) && isExpired(entry):
			leftovers = append(leftovers, location)
		case entry.Name() == "_delta_log":
			return sqlerr.UnsupportedOverwrite.New("cannot overwrite %s: it holds the Delta table %s", w.Folder, folder)
		case entry.Type()&fs.ModeSymlink != 0 && (folder != w.Folder || lister.Recursive || files.IsPartition(entry.Name())):
			if info, err := w.System.Stat(ctx, location); err == nil && info.IsDir() {
				return sqlerr.UnsupportedOverwrite.New("cannot overwrite %s: %s is a link to another folder", w.Folder, location)
			}
		}
		return nil
	}
	found, err := listSettled(ctx, w.System, lister, []string{w.Folder})
	for i := 0; i < len(leftovers) && err == nil; i++ {
		_ = w.System.Remove(ctx, leftovers[i])
	}
	return found, err
}

// replaced returns the files that the write replaces, as the folder is now.
func (w *write) replaced(ctx context.Context) ([]oldFile, error) {
	if !w.mode.Overwrite {
		return nil, nil
	}
	found, err := w.list(ctx)
	if err == nil && (w.mode.Dynamic || len(w.mode.Partition) > 0) {
		found, err = w.inReplacedPartitions(found)
	}
	if err != nil {
		return nil, err
	}
	old := make([]oldFile, len(found))
	for i, f := range found {
		switch old[i] = describe(f); {
		case !w.known[old[i]]:
			return nil, sqlerr.ConcurrentWrite.New("cannot overwrite %s: another writer has added %s meanwhile", w.Folder, f.Path)
		case !utf8.ValidString(old[i].Path):
			return nil, sqlerr.UnsupportedOverwrite.New("cannot overwrite %q: its name is not UTF-8", f.Path)
		}
	}
	return old, nil
}

// inReplacedPartitions goes by values, since month=01 and month=1 are one partition.
func (w *write) inReplacedPartitions(found []files.Found) (kept []files.Found, err error) {
	layout, partitions := w.Layout(), slices.Clone(found)
	if err := w.table.keepPartitions(partitions); err != nil {
		return nil, err
	}
	_, list, err := discover(partitions, catalog.Descriptor{Schema: w.Schema, Layout: layout, TimeZone: w.TimeZone})
	for i, f := range list {
		isOther := func(p catalog.Predicate) bool {
			return !partition.Holds(asStored(p), f.Values[slices.Index(layout.Partition, p.Column)])
		}
		if !slices.ContainsFunc(w.mode.Partition, isOther) && (!w.mode.Dynamic || w.filled[w.codec.Directory(w.columns, f.Values)]) {
			kept = append(kept, found[i])
		}
	}
	return kept, err
}

// asStored turns a test for the empty string into one for NULL, whose directory it is kept in.
func asStored(p catalog.Predicate) catalog.Predicate {
	if p.Op == catalog.In && p.Values.Layout() == vector.BytesLayout && len(p.Values.Bytes(0)) == 0 {
		return catalog.Predicate{Column: p.Column, Op: catalog.IsNull}
	}
	return p
}
