package catalog

import (
	"context"
	"slices"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// chunkRows is the size of a memory table's splits.
const chunkRows = 1 << 15

// MemoryTable is a table whose rows are held on the Go heap. It never changes.
type MemoryTable struct {
	schema types.Schema
	chunks []vector.Batch
	rows   int64
}

// NewMemoryTable returns a table with a copy of the batches' rows, which must match the schema.
func NewMemoryTable(schema types.Schema, batches ...*vector.Batch) (*MemoryTable, error) {
	t := &MemoryTable{schema: slices.Clone(schema)}
	for _, batch := range batches {
		if err := checkBatch(schema, batch); err != nil {
			return nil, err
		}
		t.append(batch)
	}
	return t, nil
}

func checkBatch(schema types.Schema, batch *vector.Batch) error {
	if len(batch.Columns) != len(schema) {
		return sqlerr.NumColumnsMismatch.New("a batch has %d columns, but the schema has %d", len(batch.Columns), len(schema))
	}
	for i, column := range batch.Columns {
		if f := schema[i]; column.Type() != f.Type || column.Len() != batch.Rows {
			return sqlerr.DatatypeMismatch.New("column `%s` needs %d values of %s, but has %d of %s",
				f.Name, batch.Rows, f.Type, column.Len(), column.Type())
		}
	}
	return nil
}

func (t *MemoryTable) append(batch *vector.Batch) {
	for from := 0; from < batch.Rows; {
		if t.rows%chunkRows == 0 {
			columns := make([]*vector.Vector, len(t.schema))
			for i, f := range t.schema {
				columns[i] = vector.New(f.Type, 0)
			}
			t.chunks = append(t.chunks, vector.Batch{Columns: columns})
		}
		chunk := &t.chunks[len(t.chunks)-1]
		n := min(batch.Rows-from, chunkRows-chunk.Rows)
		for i, column := range chunk.Columns {
			column.AppendRange(batch.Columns[i], from, from+n)
		}
		from, chunk.Rows, t.rows = from+n, chunk.Rows+n, t.rows+int64(n)
	}
}

// Schema implements [Table].
func (t *MemoryTable) Schema() types.Schema { return t.schema }

// RowCount implements [Measured].
func (t *MemoryTable) RowCount() int64 { return t.rows }

// ColumnStats implements [Measured].
func (*MemoryTable) ColumnStats(int) ColumnStats {
	return ColumnStats{Nulls: Unknown, Distinct: Unknown}
}

// Splits implements [Table].
func (t *MemoryTable) Splits(context.Context, []Predicate) ([]Split, error) {
	splits := make([]Split, len(t.chunks))
	for i := range splits {
		splits[i].Index = i
	}
	return splits, nil
}

// NewReader implements [Table].
func (t *MemoryTable) NewReader(options ReadOptions) Reader {
	return &memoryReader{table: t, options: options, views: make([]columnView, len(options.Columns))}
}

// memoryReader hands out views of a chunk, so it copies nothing.
type memoryReader struct {
	table    *MemoryTable
	options  ReadOptions
	chunk    vector.Batch
	from, to int
	views    []columnView
}

type columnView struct{ batch, selected vector.Vector }

func (r *memoryReader) Open(_ context.Context, split Split) error {
	r.chunk, r.to = r.table.chunks[split.Index], 0
	return nil
}

func (r *memoryReader) Next(context.Context) (int, error) {
	r.from, r.to = r.to, min(r.to+r.options.BatchRows, r.chunk.Rows)
	return r.to - r.from, nil
}

func (r *memoryReader) Column(i int, rows []int32) (*vector.Vector, error) {
	view := &r.views[i]
	view.batch.Slice(r.chunk.Columns[r.options.Columns[i]], r.from, r.to)
	if rows == nil {
		return &view.batch, nil
	}
	view.selected.Select(&view.batch, rows)
	return &view.selected, nil
}

func (*memoryReader) Close() error { return nil }
