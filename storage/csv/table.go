// Package csv reads CSV files as a table.
//
// Opening a file surveys it once, in parallel. The survey finds the separator and the header, checks
// the encoding, counts the rows, infers the types and proves where records start, so that splits
// never begin within quotes. A scan then divides a window of text into fields, and converts a column
// only at the rows that are asked for. Strings are spans of the window.
package csv

import (
	"context"
	"fmt"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/parallel"
)

// Table is the rows of a list of CSV files. It is a [catalog.Table] and is [catalog.Measured].
type Table struct {
	*options
	schema     types.Schema
	formats    []format // by column
	isDeclared bool     // the schema was given, so values may not fit it
	corrupt    int      // the column that holds malformed records, or absent
	files      []*file
	byPath     map[string]*file
}

// file is one of a table's files.
type file struct {
	*survey
	fields []int // by position in the table's schema; see field
}

// field returns the position of a column in the file's records, or absent.
func (f *file) field(column int) int {
	if column < len(f.fields) {
		return f.fields[column]
	}
	return absent
}

// Opener opens the CSV tables of one engine. The zero value is ready for use, and it is safe for concurrent use.
type Opener struct {
	// Threads is how many goroutines survey a table. Zero means GOMAXPROCS.
	Threads int

	surveys    files.Cache[*survey]
	splitBytes int64 // zero to go by each file's size
}

// Open returns the table of some files, with a descriptor's options, schema and time zone. With no
// schema, the table has the columns of all the files, with types that suit all their values.
func (o *Opener) Open(ctx context.Context, list []files.File, d catalog.Descriptor) (_ *Table, err error) {
	v := surveyor{splitBytes: o.splitBytes}
	if v.options, err = parseOptions(d.Options, d.TimeZone); err != nil {
		return nil, err
	}
	t := &Table{options: v.options, corrupt: absent, files: make([]*file, len(list)), byPath: map[string]*file{}}
	if d.Schema != nil {
		if v.declared, err = t.declare(d.Schema); err != nil {
			return nil, err
		}
	}
	surveys, err := parallel.Survey(ctx, o.Threads, list, &o.surveys, fmt.Sprintf("%q %#v", d.Options, v.declared),
		func(f files.File, threads int) (*survey, int64, error) {
			s, err := v.survey(ctx, f, threads)
			if err != nil {
				return nil, 0, err
			}
			return s, s.memory(), nil
		})
	if err != nil {
		return nil, err
	}
	for i, s := range surveys {
		t.files[i] = &file{survey: s}
	}
	for _, f := range t.files {
		if t.byPath[f.Path] = f; t.isDeclared && err == nil {
			err = t.match(f, v.declared)
		}
	}
	if !t.isDeclared {
		err = t.inferSchema()
	}
	for column := 0; column < len(t.formats) && err == nil; column++ {
		_, err = newConverter(t.formats[column], t.options)
	}
	return t, err
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.schema }

// Splits implements [catalog.Table].
func (t *Table) Splits(context.Context, []catalog.Predicate) ([]catalog.Split, error) {
	var splits []catalog.Split
	for _, f := range t.files {
		for i := 1; i < len(f.bounds); i++ {
			splits = append(splits, catalog.Split{Path: f.Path, Index: i - 1, Offset: f.bounds[i-1], Length: f.bounds[i] - f.bounds[i-1]})
		}
	}
	return splits, nil
}

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() (rows int64) {
	for _, f := range t.files {
		rows += f.rows
	}
	return rows
}

// ColumnStats implements [catalog.Measured].
func (t *Table) ColumnStats(int) catalog.ColumnStats {
	return catalog.ColumnStats{Nulls: catalog.Unknown, Distinct: catalog.Unknown}
}
