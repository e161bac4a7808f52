package partition

import (
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// reader adds the constant columns of each file to what the format's reader gives.
type reader struct {
	table   *Table
	columns []column
	options catalog.ReadOptions // of the format's reader

	file     *File
	metadata *vector.Vector // of file; nil until it is asked for
	part     *part
	data     catalog.Reader
	rows     int
}

// column is where one of a reader's columns comes from. The hidden one comes from neither place.
type column struct {
	data, partition int // positions among the format reader's columns or the file's values, or -1
	constant        vector.Vector
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	r := &reader{table: t, options: options, columns: make([]column, len(options.Columns))}
	r.options.Columns = make([]int, 0, len(options.Columns))
	for i, position := range options.Columns {
		c := &r.columns[i]
		if c.data, c.partition = -1, slices.Index(t.source.Layout.Partition, position); t.dataColumn(position) >= 0 {
			c.data = len(r.options.Columns)
			r.options.Columns = append(r.options.Columns, t.dataColumn(position))
		}
	}
	return r
}

func (r *reader) Open(ctx context.Context, split catalog.Split) error {
	file, part, err := r.table.find(ctx, split)
	if err != nil {
		return err
	}
	if r.file, r.metadata = file, nil; part != r.part {
		if err := r.Close(); err != nil {
			return err
		}
		r.part, r.data = part, part.NewReader(r.options)
	}
	return r.data.Open(ctx, split)
}

func (r *reader) Next(ctx context.Context) (_ int, err error) {
	r.rows, err = r.data.Next(ctx)
	return r.rows, err
}

func (r *reader) Column(i int, rows []int32) (*vector.Vector, error) {
	c, n := &r.columns[i], r.rows
	if c.data >= 0 {
		return r.data.Column(c.data, rows)
	}
	if rows != nil {
		n = len(rows)
	}
	if c.partition >= 0 {
		c.constant.Repeat(r.file.Values[c.partition], 0, n)
		return &c.constant, nil
	}
	if r.metadata == nil {
		r.metadata = metadataOf(r.file.File)
	}
	c.constant.Repeat(r.metadata, 0, n)
	return &c.constant, nil
}

func (r *reader) Close() error {
	data := r.data
	if r.part, r.data = nil, nil; data == nil {
		return nil
	}
	return data.Close()
}
