// Package text reads and writes text files as a table of one string column, with a row for each line.
package text

import (
	"cmp"
	"context"

	"golang.org/x/text/encoding"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/textfile"
)

type options struct {
	*textfile.Options
	framing textfile.Framing
}

func readOptions(given map[string]string) options {
	r := textfile.NewOptions("text", given, []string{"wholetext", "lineSep", "encoding", "compression"}, nil)
	framing := r.Framing()
	framing.Whole = r.Flag("wholetext", false)
	return options{r, framing}
}

func checkSchema(schema types.Schema) error {
	if len(schema) != 1 || schema[0].Type != types.String {
		return sqlerr.UnsupportedDataTypeForDatasource.New("text files hold one string column, not %s", types.Struct(schema...))
	}
	return nil
}

// Table is the lines of a list of files. It is a [catalog.Table] and is [catalog.Measured].
type Table struct {
	files.Unmeasured
	schema  types.Schema
	framing textfile.Framing
	charset encoding.Encoding
	files   []files.File
}

// Open returns the table of some files, with a descriptor's options and schema.
func Open(_ context.Context, list []files.File, d catalog.Descriptor) (*Table, error) {
	o := readOptions(d.Options)
	t := &Table{schema: d.Schema, framing: o.framing, charset: o.Encoding(), files: list}
	if t.schema == nil {
		t.schema = types.Schema{{Name: "value", Type: types.String}}
	}
	return t, cmp.Or(o.Err, checkSchema(t.schema))
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.schema }

// RowCount implements [catalog.Measured]. It goes by the size of the files.
func (t *Table) RowCount() (rows int64) {
	const usualLine = 80
	for _, f := range t.files {
		if rows++; !t.framing.Whole {
			rows += f.Size / usualLine
		}
	}
	return rows
}

// Splits implements [catalog.Table]. A split's index is that of its file.
func (t *Table) Splits(ctx context.Context, _ []catalog.Predicate) (splits []catalog.Split, _ error) {
	for i, f := range t.files {
		src, err := textfile.NewSource(ctx, f, t.charset)
		if err != nil {
			return nil, err
		}
		for _, split := range t.framing.Splits(src, 0) {
			split.Index = i
			splits = append(splits, split)
		}
	}
	return splits, nil
}

type reader struct {
	table     *Table
	batchRows int
	source    *textfile.Source
	lines     textfile.Lines
	batch     vector.Vector
	selected  vector.Vector
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	r := &reader{table: t, batchRows: options.BatchRows}
	r.lines.Framing, r.lines.Allocator = t.framing, options.Allocator
	return r
}

// Open implements [catalog.Reader].
func (r *reader) Open(ctx context.Context, split catalog.Split) (err error) {
	if r.source, err = textfile.NewSource(ctx, r.table.files[split.Index], r.table.charset); err != nil {
		return err
	}
	if err := r.lines.Open(ctx, r.source, split); err != nil {
		return r.source.Fail(err)
	}
	return nil
}

// Next implements [catalog.Reader].
func (r *reader) Next(ctx context.Context) (int, error) {
	line, ok := r.lines.Next()
	if !ok {
		if more, err := r.lines.Fill(ctx); err != nil {
			return 0, r.source.Report(ctx, err)
		} else if !more {
			return 0, nil
		}
		line, _ = r.lines.Next()
	}
	r.batch.Reset(types.String, r.batchRows)
	spans := r.batch.Spans()[:1]
	spans[0] = line
	for len(spans) < r.batchRows {
		if line, ok = r.lines.Next(); !ok {
			break
		}
		spans = append(spans, line)
	}
	r.batch.Resize(len(spans))
	r.batch.BorrowHeap(r.lines.Bytes)
	return len(spans), nil
}

// Column implements [catalog.Reader].
func (r *reader) Column(_ int, rows []int32) (*vector.Vector, error) {
	return files.Select(&r.selected, &r.batch, rows), nil
}

// Close implements [catalog.Reader].
func (r *reader) Close() error {
	r.lines.Close()
	return nil
}

// NewEncoding returns the encoding of files of a schema. As in Spark, NULL is an empty line.
func NewEncoding(d catalog.Descriptor) (files.Encoding, error) {
	o := readOptions(d.Options)
	lineEnd := cmp.Or(o.framing.Separator, "\n")
	return o.Output(".txt", nil, func() (textfile.RowsAppender, error) {
		return func(buf []byte, columns []*vector.Vector, from, to int) ([]byte, error) {
			for i := from; i < to; i++ {
				if !columns[0].IsNull(i) {
					buf = append(buf, columns[0].Bytes(i)...)
				}
				buf = append(buf, lineEnd...)
			}
			return buf, nil
		}, checkSchema(d.Schema)
	})
}
