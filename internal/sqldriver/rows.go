package sqldriver

import (
	"cmp"
	"database/sql/driver"
	"io"
	"reflect"
	"strings"

	"github.com/glintsql/glint/internal/govalue"
	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

type rows struct {
	cursor  *session.Cursor
	getters []govalue.Getter[any]
	// values holds the current batch, row after row. Of its count rows, next is the first not yet read.
	values      []driver.Value
	next, count int
}

func newRows(cursor *session.Cursor) (driver.Rows, error) {
	r := &rows{cursor: cursor, getters: make([]govalue.Getter[any], len(cursor.Schema))}
	for i, f := range cursor.Schema {
		var err error
		if r.getters[i], err = govalue.Plain(cursor.Context, f.Type); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *rows) Columns() []string { return r.cursor.Schema.Names() }

func (r *rows) Close() error {
	r.cursor.Close()
	return nil
}

func (r *rows) Next(dest []driver.Value) error {
	if r.next == r.count {
		if more, err := r.cursor.Next(r.load); !more {
			return cmp.Or(err, io.EOF)
		}
	}
	copy(dest, r.values[r.next*len(r.getters):])
	r.next++
	return nil
}

func (r *rows) load(batch *vector.Batch) error {
	r.values = r.values[:0]
	for row := range batch.Rows {
		for i, get := range r.getters {
			value, err := get(batch.Columns[i], row)
			if err != nil {
				return err
			}
			r.values = append(r.values, value)
		}
	}
	r.next, r.count = 0, batch.Rows
	return nil
}

// ColumnTypeDatabaseTypeName leaves out a decimal's precision and scale, as database/sql asks.
func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	if t := r.cursor.Schema[i].Type; t.Kind() != types.DecimalKind {
		return strings.ToUpper(t.String())
	}
	return "DECIMAL"
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	if t := r.cursor.Schema[i].Type; t.Kind() == types.DecimalKind {
		return int64(t.Precision()), int64(t.Scale()), true
	}
	return 0, 0, false
}

func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	return govalue.PlainType(r.cursor.Schema[i].Type)
}
