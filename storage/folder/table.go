// Package folder reads and writes tables that are plain files and folders, in any format.
//
// A write puts its files in their directories under hidden names. It commits by adding a numbered record
// to the folder's journal, which lists the files to show and those to remove, and then does that. Whoever
// finds a record that is not done finishes it first, so no reader sees a mix of old and new.
package folder

import (
	"context"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/partition"
)

// Format is a file format. Its functions get descriptors without the options that concern folders, and
// with only those columns that files hold. Both get the options for reading and those for writing.
type Format struct {
	// Open returns the table of some files, which may be none if the descriptor has a schema. The Path of each
	// split is that of its file. The table should be [catalog.Measured].
	Open func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error)
	// Encoding checks that the schema can be written with the options. It is nil for a format that is only read.
	Encoding func(d catalog.Descriptor) (files.Encoding, error)
}

// Table is the files that a descriptor's paths named when it was opened. Beside what [partition.Table]
// is, it is [catalog.Portable] and [catalog.Writable].
type Table struct {
	*partition.Table
	system  files.Writable
	format  Format
	d       catalog.Descriptor
	options options
	layout  catalog.Layout // of what is written, though some old files may be in no bucket
	// isTarget says that the folder was not read, so that what it holds may be anything.
	isTarget bool
}

func newTable(system files.Writable, format Format, d catalog.Descriptor) (t *Table, err error) {
	t = &Table{system: system, format: format, d: d, layout: d.Layout}
	if t.options, err = parseOptions(d.Options); err != nil {
		return nil, err
	}
	if t.options.recursive && len(d.Layout.Partition) > 0 {
		return nil, sqlerr.InvalidOptions.New("recursiveFileLookup cannot be used with partition columns")
	}
	if slices.Contains(d.Paths, "") {
		return nil, sqlerr.PathNotFound.New("the path is empty")
	}
	return t, nil
}

// Open returns the table that a descriptor describes. Partition columns that its layout does not name
// come after the others. If it has a schema and partitions or buckets, no file is opened yet.
func Open(ctx context.Context, system files.Writable, format Format, d catalog.Descriptor) (*Table, error) {
	t, err := newTable(system, format, d)
	if err != nil {
		return nil, err
	}
	found, err := t.list(ctx)
	if err != nil {
		return nil, err
	}
	return t, t.load(ctx, found)
}

// Target returns a table with a descriptor's schema and layout that reads as empty, whatever its folder
// holds. An overwrite of it is refused if that would remove a file that does not look like data.
func Target(system files.Writable, format Format, d catalog.Descriptor) (*Table, error) {
	t, err := newTable(system, format, d)
	if err != nil {
		return nil, err
	}
	t.isTarget, t.d.Folder = true, true
	t.Table = partition.NewTable(partition.Source{Schema: d.Schema, Layout: d.Layout})
	_, err = t.encoding()
	return t, err
}

// Descriptor implements [catalog.Portable].
func (t *Table) Descriptor() catalog.Descriptor { return t.d }

// forFormat returns the descriptor of files with the given columns.
func (t *Table) forFormat(schema types.Schema) catalog.Descriptor {
	return catalog.Descriptor{Format: t.d.Format, Paths: t.d.Paths, Options: t.options.others, Schema: schema, TimeZone: t.d.TimeZone}
}

// list returns the table's files, each with only its partition directories.
func (t *Table) list(ctx context.Context) ([]files.Found, error) {
	if len(t.d.Files.Paths) > 0 {
		return t.listPinned(ctx)
	}
	for _, path := range t.d.Paths {
		if _, err := t.system.Stat(ctx, files.Join(path, "_delta_log")); err == nil {
			return nil, sqlerr.UnsupportedFeature.New("%s is a Delta table, whose files also hold deleted rows; read it with the format delta", path)
		}
	}
	found, err := listSettled(ctx, t.system, t.lister(), t.d.Paths)
	if t.d.Folder && len(t.d.Paths) == 1 && sqlerr.ClassOf(err) == sqlerr.PathNotFound && !isGlob(t.d.Paths[0]) {
		if _, statErr := t.system.Stat(ctx, t.d.Paths[0]); files.Absent(statErr) {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return found, t.keepPartitions(found)
}

func isGlob(path string) bool { return strings.ContainsAny(path, "*?") }

func (t *Table) lister() files.Lister {
	return files.Lister{System: t.system, Recursive: t.options.recursive, Keep: t.options.keep}
}

// keepPartitions leaves in each file's Below the partition directories that are the table's.
func (t *Table) keepPartitions(found []files.Found) error {
	for i, f := range found {
		if base := t.options.basePath; base != "" {
			var within bool
			if f.Below, within = below(base, f.Path); !within {
				return sqlerr.InvalidOptions.New("option `basePath` is %s, which does not hold %s", base, f.Path)
			}
		}
		if found[i].Below = partitionsIn(f.Below); t.options.recursive {
			found[i].Below = nil
		}
	}
	return nil
}

func (t *Table) listPinned(ctx context.Context) ([]files.Found, error) {
	found := make([]files.Found, len(t.d.Files.Paths))
	for i, path := range t.d.Files.Paths {
		info, err := t.system.Stat(ctx, path)
		if err != nil {
			return nil, files.ReadError(path, err)
		}
		directories := partitionsIn(splitPath(files.Dir(path)))
		found[i].File = files.File{Path: path, Size: info.Size(), ModTime: info.ModTime(), System: t.system}
		found[i].Below = directories[max(0, len(directories)-t.d.Files.Depth):]
	}
	return found, nil
}

// load makes t the table of some files.
func (t *Table) load(ctx context.Context, found []files.Found) error {
	columns, list, err := discover(found, t.d)
	if err != nil {
		return err
	}
	t.d.Files = catalog.FileList{Depth: len(columns)}
	all := make([]files.File, len(found))
	for i, f := range found {
		all[i], t.d.Files.Paths = f.File, append(t.d.Files.Paths, f.Path)
	}
	source := partition.Source{Files: list, Schema: t.d.Schema}
	data := slices.DeleteFunc(slices.Clone(t.d.Schema), func(f types.Field) bool { return columns.Index(f.Name) >= 0 })
	source.Open = func(ctx context.Context, list []files.File) (catalog.Table, error) {
		return t.format.Open(ctx, list, t.forFormat(data))
	}
	if t.d.Schema == nil || len(columns) == 0 && t.d.Layout.Buckets == 0 {
		if source.Opened, err = source.Open(ctx, all); err != nil {
			return err
		}
		source.Schema = source.Opened.Schema()
	} else if _, err := source.Open(ctx, nil); err != nil { // checks the options and the types
		return err
	} else if len(t.d.Layout.Partition) == 0 {
		source.Schema = data
	}
	source.Schema, source.Layout = t.arrange(source.Schema, columns)
	t.Table, t.layout = partition.NewTable(source), source.Layout
	return nil
}

// arrange adds the partition columns that a schema lacks to it, and returns it with its layout.
func (t *Table) arrange(schema, columns types.Schema) (types.Schema, catalog.Layout) {
	schema = slices.Clone(schema)
	layout := catalog.Layout{Buckets: t.d.Layout.Buckets}
	for _, column := range columns {
		i := schema.Index(column.Name)
		if i < 0 {
			i, schema = len(schema), append(schema, column)
		}
		schema[i], layout.Partition = column, append(layout.Partition, i)
	}
	for _, column := range t.d.Layout.BucketBy {
		layout.BucketBy = append(layout.BucketBy, schema.Index(t.d.Schema[column].Name))
	}
	for _, column := range t.d.Layout.SortBy {
		layout.SortBy = append(layout.SortBy, schema.Index(t.d.Schema[column].Name))
	}
	return schema, layout
}
