package csv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// absent is the field of a column that a file lacks.
const absent = -1

// inferSchema gives the table the columns of all its files, matched by name.
func (t *Table) inferSchema() error {
	var (
		first    *file
		found    []evidence
		position = map[string]int{}
	)
	for _, f := range t.files {
		if f.width == 0 {
			continue
		}
		if first == nil {
			first = f
		}
		if (f.names == nil) != (first.names == nil) {
			return sqlerr.UnableToInferSchema.New("only one of %s and %s seems to have a header; state the option `header`", first.Path, f.Path)
		}
		for k, name := range t.columnNames(f, first) {
			column, known := position[strings.ToLower(name)]
			if !known {
				column, position[strings.ToLower(name)] = len(t.schema), len(t.schema)
				t.schema, found = append(t.schema, types.Field{Name: name}), append(found, evidence{})
			}
			for len(f.fields) <= column {
				f.fields = append(f.fields, absent)
			}
			if f.fields[column] = k; f.columns != nil {
				found[column].add(f.columns[k])
			}
		}
	}
	if first == nil {
		return sqlerr.UnableToInferSchema.New("there is no CSV text to take columns from; give a schema")
	}
	table := marksOf(found)
	for column, e := range found {
		t.formats = append(t.formats, e.conclude(table))
		t.schema[column].Type = t.formats[column].typ
	}
	return nil
}

// columnNames names a file's fields as Spark does: by position if blank, and with the position
// added if repeated. It leaves out the empty ones that trailing separators make.
func (t *Table) columnNames(f, first *file) []string {
	names := make([]string, f.width)
	if copy(names, f.names); t.enforceSchema == yes {
		copy(names, first.names)
	}
	for t.header == unstated && f.columns != nil && len(names) > 1 && names[len(names)-1] == "" && !f.columns[len(names)-1].hasValue {
		names = names[:len(names)-1]
	}
	uses := map[string]int{}
	for _, name := range names {
		uses[strings.ToLower(name)]++
	}
	for k, name := range names {
		if name == "" {
			name = "_c"
		} else if uses[strings.ToLower(name)] == 1 {
			continue
		}
		for name += strconv.Itoa(k); uses[strings.ToLower(name)] > 0; {
			name += "_"
		}
		names[k], uses[strings.ToLower(name)] = name, 1
	}
	return names
}

// declare checks a given schema, and returns the names of the columns that are fields.
func (t *Table) declare(schema types.Schema) ([]string, error) {
	t.schema, t.isDeclared, t.corrupt = schema, true, schema.Index(t.corruptColumn)
	names := []string{}
	for column, field := range schema {
		t.formats = append(t.formats, format{typ: field.Type})
		if column != t.corrupt {
			names = append(names, field.Name)
		} else if field.Type != types.String {
			return nil, sqlerr.InvalidSchema.New("`%s` holds malformed records, so it must be a string, not %s", field.Name, field.Type)
		}
	}
	return names, nil
}

// match finds a given schema's columns in a file: by name in a header that was detected, and otherwise by position.
func (t *Table) match(f *file, declared []string) error {
	for k, name := range declared {
		isNamed := func(cell string) bool { return isSameName(cell, name) }
		switch {
		case f.names == nil, k < len(f.names) && isNamed(f.names[k]):
		case t.header == unstated:
			k = slices.IndexFunc(f.names, isNamed)
		case k >= f.width:
			k = absent
		case t.enforceSchema == no:
			return sqlerr.FailedReadFile.New("cannot read %s: field %d of its header is not `%s`, and `enforceSchema` is false", f.Path, k+1, name)
		}
		f.fields = append(f.fields, k)
	}
	if t.corrupt != absent {
		f.fields = slices.Insert(f.fields, t.corrupt, absent)
	}
	return nil
}
