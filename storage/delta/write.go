package delta

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/sparkschema"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/parquet"
	"github.com/glintsql/glint/storage/partition"
)

// write is a [catalog.Write]. Its files go straight to their places, where none reads them until the log names them.
type write struct {
	tx      *transaction
	mode    catalog.WriteMode
	layout  catalog.Layout
	sink    *partition.Sink
	started time.Time
	written []newFile
}

type newFile struct {
	*addFile
	task         int
	partitionKey string
}

func newEncoding(schema types.Schema) (files.Encoding, error) {
	return parquet.NewEncoding(schema, nil)
}

func newWrite(tx *transaction, mode catalog.WriteMode) (*write, error) {
	d := tx.definition()
	for _, p := range mode.Partition {
		if !slices.Contains(d.layout.Partition, p.Column) {
			return nil, sqlerr.UnsupportedFeature.New("cannot overwrite by `%s`, which is not a partition column", d.schema[p.Column].Name)
		}
	}
	if mode.Overwrite {
		if err := tx.base.checkRemovable(false); err != nil {
			return nil, err
		}
	}
	encoding, err := newEncoding(partition.DataSchema(d.schema, d.layout))
	if err != nil {
		return nil, err
	}
	w := &write{tx: tx, mode: mode, layout: d.layout, started: time.Now()}
	w.sink = &partition.Sink{
		System: tx.log.system, Folder: tx.log.folder, Schema: d.schema, Layout: d.layout,
		Encoding: encoding, ID: newUUID(), Finished: w.finished,
	}
	return w, nil
}

func (w *write) Layout() catalog.Layout { return w.layout }

func (w *write) NewWriter(ctx context.Context, task int, a vector.Allocator) (catalog.Writer, error) {
	writer, err := w.sink.NewWriter(ctx, task, a)
	if root := &w.tx.definition().root; err == nil && forbidsNulls(root) {
		writer = &nullChecker{writer, root}
	}
	return writer, err
}

func (w *write) finished(file partition.Written) error {
	d := w.tx.definition()
	add := &addFile{
		Path: relativeURI(file.Path), Size: file.Size, ModificationTime: time.Now().UnixMilli(),
		Stats: d.encodeStats(file.Encoder.(catalog.Measured)),
	}
	w.written = append(w.written, newFile{add, file.Task, partitionKey(file.Values)})
	return d.place(add, file.Values, file.Bucket)
}

func (w *write) Commit(ctx context.Context) error {
	tx := w.tx
	if time.Since(w.started) > longestWrite {
		return sqlerr.LimitExceeded.New("the write to %s took more than %s, so VACUUM may have taken its files", tx.log.folder, longestWrite)
	}
	// The log's order is the table's.
	slices.SortStableFunc(w.written, func(a, b newFile) int { return cmp.Compare(a.task, b.task) })
	for _, f := range w.written {
		tx.added = append(tx.added, f.addFile)
	}
	if w.mode.Overwrite {
		w.overwrite()
	}
	if tx.added == nil && tx.removed == nil && tx.redefined == nil {
		return nil
	}
	return tx.commit(ctx)
}

// overwrite makes the transaction remove the files that the mode replaces.
func (w *write) overwrite() {
	receives := map[string]bool{}
	for _, f := range w.written {
		receives[f.partitionKey] = true
	}
	tx, dynamic := w.tx, w.mode.Dynamic && len(w.layout.Partition) > 0
	replaces := func(f *dataFile) bool {
		return f.isIn(w.mode.Partition) && (!dynamic || receives[partitionKey(f.partition)])
	}
	for _, f := range tx.base.files {
		if replaces(f) {
			tx.removed = append(tx.removed, f)
		}
	}
	if tx.dependsOn == nil {
		tx.dependsOn = replaces
	}
}

func (w *write) Abort(ctx context.Context) error {
	if w.tx.mayBeLogged {
		return nil
	}
	return w.sink.Abort(ctx)
}

// nullChecker refuses a NULL where the schema forbids it.
type nullChecker struct {
	catalog.Writer
	root *sparkschema.Type
}

func (c *nullChecker) Write(ctx context.Context, batch *vector.Batch) error {
	for i, column := range batch.Columns {
		f := &c.root.Fields[i]
		if !forbidsNulls(&f.Type) && (f.Nullable || !column.MayHaveNulls()) {
			continue
		}
		for row := range batch.Rows {
			if path := findNull(&f.Type, f.Name, f.Nullable, column, row); path != nil {
				slices.Reverse(path)
				return sqlerr.NotNullAssertViolation.New("`%s` is NOT NULL, but a row has NULL there", strings.Join(path, "`.`"))
			}
		}
	}
	return c.Writer.Write(ctx, batch)
}

func allows(flag *bool) bool { return flag == nil || *flag }

// forbidsNulls reports whether some part of the type takes no NULL.
func forbidsNulls(d *sparkschema.Type) bool {
	return d != nil && (!allows(d.ContainsNull) || !allows(d.ValueContainsNull) ||
		forbidsNulls(d.Element) || forbidsNulls(d.Key) || forbidsNulls(d.Value) ||
		slices.ContainsFunc(d.Fields, func(f sparkschema.Field) bool { return !f.Nullable || forbidsNulls(&f.Type) }))
}

// findNull returns the path, from the inside out, to a forbidden NULL in a row of v, or nil.
func findNull(d *sparkschema.Type, name string, nullable bool, v *vector.Vector, row int) (path []string) {
	if v, row = v.Resolve(row); v.IsNull(row) {
		if nullable {
			return nil
		}
		return []string{name}
	}
	for i := 0; i < len(d.Fields) && path == nil; i++ {
		f := &d.Fields[i]
		path = findNull(&f.Type, f.Name, f.Nullable, v.Fields()[i], row)
	}
	if v.Layout() == vector.ListLayout {
		span := v.Spans()[row]
		for i := span.Start; i < span.End() && path == nil; i++ {
			path = findNullInEntry(d, v.Elements(), int(i))
		}
	}
	if path == nil {
		return nil
	}
	return append(path, name)
}

func findNullInEntry(d *sparkschema.Type, entries *vector.Vector, row int) []string {
	if d.Element != nil {
		return findNull(d.Element, "element", allows(d.ContainsNull), entries, row)
	}
	entries, row = entries.Resolve(row)
	if path := findNull(d.Key, "key", false, entries.Fields()[0], row); path != nil {
		return path
	}
	return findNull(d.Value, "value", allows(d.ValueContainsNull), entries.Fields()[1], row)
}
