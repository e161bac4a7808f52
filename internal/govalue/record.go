package govalue

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Decoder appends a batch's rows to a slice. It is for one goroutine.
type Decoder[T any] func(rows []T, batch *vector.Batch) ([]T, error)

// NewDecoder plans how rows of the schema become values of T.
func NewDecoder[T any](c *plan.Context, schema types.Schema) (Decoder[T], error) {
	set, err := planner{c}.row(schema, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return func(rows []T, batch *vector.Batch) ([]T, error) {
		start := len(rows)
		rows = append(rows, make([]T, batch.Rows)...)
		added := reflect.ValueOf(rows[start:])
		for i := range batch.Rows {
			if err := set(added.Index(i), batch.Columns, i); err != nil {
				return rows[:start+i], err
			}
		}
		return rows, nil
	}, nil
}

// recordSetter is a setter for a row of several columns, or for the fields of a struct.
type recordSetter func(dst reflect.Value, columns []*vector.Vector, row int) error

// isRecord reports whether a Go type takes columns by name or position, rather than as one value.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != timeType && !isScanner(t) ||
		t == reflect.TypeFor[map[string]any]() || t == reflect.TypeFor[[]any]()
}

func (p planner) row(schema types.Schema, to reflect.Type) (recordSetter, error) {
	switch {
	case isRecord(to):
		return p.record(schema, to)
	case to.Kind() == reflect.Pointer && isRecord(to.Elem()):
		set, err := p.record(schema, to.Elem())
		return func(dst reflect.Value, columns []*vector.Vector, row int) error {
			dst.Set(reflect.New(to.Elem()))
			return set(dst.Elem(), columns, row)
		}, err
	case len(schema) != 1:
		return nil, sqlerr.NumColumnsMismatch.New("a Go %s takes one column, not %d; use a struct", to, len(schema))
	default:
		return p.column(schema, 0, to)
	}
}

// column returns the setter of one column, whose errors name it.
func (p planner) column(schema types.Schema, i int, to reflect.Type) (recordSetter, error) {
	set, err := p.setter(schema[i].Type, to)
	if err != nil {
		return nil, inColumn(schema[i].Name, err)
	}
	return func(dst reflect.Value, columns []*vector.Vector, row int) error {
		if err := set(dst, columns[i], row); err != nil {
			return inColumn(schema[i].Name, err)
		}
		return nil
	}, nil
}

func inColumn(name string, err error) error {
	e, ok := errors.AsType[*sqlerr.Error](err)
	if !ok {
		return err
	}
	named := *e
	named.Message = fmt.Sprintf("column `%s`: %s", name, e.Message)
	return &named
}

func (p planner) record(schema types.Schema, to reflect.Type) (recordSetter, error) {
	if to.Kind() == reflect.Struct {
		return p.structure(schema, to)
	}
	values, err := p.positional(schema)
	if to.Kind() == reflect.Slice || err != nil {
		return values, err
	}
	names := schema.Names()
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return nil, sqlerr.AmbiguousReference.New("a Go map cannot hold %s, which repeats a name", types.Struct(schema...))
	}
	return func(dst reflect.Value, columns []*vector.Vector, row int) error {
		var list []any
		err := values(reflect.ValueOf(&list).Elem(), columns, row)
		named := make(map[string]any, len(list))
		for i, value := range list {
			named[names[i]] = value
		}
		return cmp.Or(err, assign(dst, named))
	}, nil
}

// positional returns the setter of a []any.
func (p planner) positional(schema types.Schema) (recordSetter, error) {
	setters := make([]recordSetter, len(schema))
	for i := range schema {
		var err error
		if setters[i], err = p.column(schema, i, reflect.TypeFor[any]()); err != nil {
			return nil, err
		}
	}
	return func(dst reflect.Value, columns []*vector.Vector, row int) error {
		dst.Set(reflect.MakeSlice(dst.Type(), len(setters), len(setters)))
		for i, set := range setters {
			if err := set(dst.Index(i), columns, row); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// structure fills each exported field, those of embedded structs included, from the column of its name.
func (p planner) structure(schema types.Schema, to reflect.Type) (recordSetter, error) {
	var setters []recordSetter
	var indexes []int
	for f := range to.Fields() {
		set, err := p.field(schema, f)
		if err != nil {
			return nil, err
		}
		if set != nil {
			setters, indexes = append(setters, set), append(indexes, f.Index[0])
		}
	}
	if len(setters) == 0 && len(schema) > 0 && to.NumField() > 0 {
		return nil, sqlerr.CannotUpCastDatatype.New("the Go struct %s has no exported field to fill", to)
	}
	return func(dst reflect.Value, columns []*vector.Vector, row int) error {
		for i, set := range setters {
			if err := set(dst.Field(indexes[i]), columns, row); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// field returns nil for a field that is not filled.
func (p planner) field(schema types.Schema, f reflect.StructField) (recordSetter, error) {
	tag := f.Tag.Get("glint")
	if f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct && isRecord(f.Type) {
		return p.structure(schema, f.Type)
	}
	if tag == "-" || !f.IsExported() {
		return nil, nil //nolint:nilnil // no setter is a valid answer
	}
	name := cmp.Or(tag, f.Name)
	matches := func(c types.Field) bool { return strings.EqualFold(c.Name, name) }
	if tag == "" && !slices.ContainsFunc(schema, matches) {
		matches = func(c types.Field) bool { return strings.EqualFold(strings.ReplaceAll(c.Name, "_", ""), name) }
	}
	switch i := slices.IndexFunc(schema, matches); {
	case i < 0:
		return nil, sqlerr.UnresolvedColumn.New("no column named `%s` for the Go field %s%s", name, f.Name, sqlerr.Suggest(name, schema.Names()))
	case slices.ContainsFunc(schema[i+1:], matches):
		return nil, sqlerr.AmbiguousReference.New("several columns are named `%s`, for the Go field %s", name, f.Name)
	default:
		return p.column(schema, i, f.Type)
	}
}
