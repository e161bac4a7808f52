// Package json reads and writes JSON files as a table.
//
// A scan first finds where the values of a batch of records are, which checks all of their syntax, and
// then converts a column at a time. Types are inferred by one parallel pass over each whole file, and are
// kept for as long as the file is unchanged.
package json

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/parallel"
	"github.com/glintsql/glint/storage/internal/textfile"
)

const absent = -1

// Table is the records of a list of JSON files. It is a [catalog.Table] and is [catalog.Measured].
type Table struct {
	files.Unmeasured
	options    *options
	schema     types.Schema
	isDeclared bool // the schema was given, so values may not fit it
	corrupt    int  // the column that holds malformed records, or absent
	files      []*survey
	byPath     map[string]*survey
}

// Opener opens the JSON tables of one engine. The zero value is ready for use, and it is safe for concurrent use.
type Opener struct {
	// Threads is how many goroutines infer types. Zero means GOMAXPROCS.
	Threads int

	surveys    files.Cache[*survey]
	splitBytes int64 // zero to go by each file's size
}

// Open returns the table of some files, with a descriptor's options, schema and time zone. With no
// schema, the table has the fields of all the records, in the order of their names.
func (o *Opener) Open(ctx context.Context, list []files.File, d catalog.Descriptor) (_ *Table, err error) {
	t := &Table{options: readOptions(d), schema: d.Schema, isDeclared: d.Schema != nil, corrupt: absent, byPath: map[string]*survey{}}
	if err := cmp.Or(t.options.Err, checkSchema(d.Schema)); err != nil {
		return nil, err
	}
	v := surveyor{t.options, !t.isDeclared, o.splitBytes}
	t.files, err = parallel.Survey(ctx, o.Threads, list, &o.surveys, fmt.Sprintf("%q %t", d.Options, v.infers),
		func(f files.File, threads int) (*survey, int64, error) { return v.survey(ctx, f, threads) })
	if err == nil && v.infers {
		err = t.inferSchema()
	}
	if err != nil {
		return nil, err
	}
	for _, f := range t.files {
		t.byPath[f.Path] = f
	}
	if t.options.mode == textfile.Permissive {
		t.corrupt = slices.Index(t.schema.Names(), t.options.corruptColumn)
	}
	if t.corrupt != absent && t.schema[t.corrupt].Type != types.String {
		return nil, sqlerr.InvalidCorruptRecordType.New("the column for corrupt records, `%s`, must be a string", t.options.corruptColumn)
	}
	_, err = t.newDecoder(types.Struct(t.schema...))
	return t, err
}

func (t *Table) newDecoder(of types.Type) (*jsonvalue.ColumnDecoder, error) {
	return jsonvalue.NewColumnDecoder(of, t.options.blank.Syntax, &t.options.times, !t.isDeclared)
}

func (t *Table) inferSchema() error {
	all, hasMalformed := t.options.blank, false
	for _, f := range t.files {
		if all.Merge(f.types); all.Err() != nil {
			return tooManyNames(f.Path, all.Err())
		}
		hasMalformed = hasMalformed || f.hasMalformed
	}
	t.schema = all.Type().Fields()
	if name := t.options.corruptColumn; hasMalformed && t.options.mode == textfile.Permissive && t.schema.Index(name) < 0 {
		at, _ := slices.BinarySearch(t.schema.Names(), name)
		t.schema = slices.Insert(t.schema, at, types.Field{Name: name, Type: types.String})
	}
	if len(t.schema) == 0 {
		return sqlerr.UnableToInferSchema.New("there is no JSON record with a field to take a schema from; state the columns")
	}
	seen := map[string]string{}
	for _, f := range t.schema {
		if other, twice := seen[strings.ToLower(f.Name)]; twice {
			return sqlerr.ColumnAlreadyExists.New("the JSON fields `%s` and `%s` differ only in case; state the columns to read one", other, f.Name)
		}
		seen[strings.ToLower(f.Name)] = f.Name
	}
	return nil
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.schema }

// Splits implements [catalog.Table].
func (t *Table) Splits(context.Context, []catalog.Predicate) (splits []catalog.Split, _ error) {
	for _, f := range t.files {
		for _, p := range f.parts {
			splits = append(splits, p.Split)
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
