package delta

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/sparkschema"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// anyField reports whether test holds for a field at any depth.
func anyField(d *sparkschema.Type, test func(*sparkschema.Field) bool) bool {
	return d != nil && (anyField(d.Element, test) || anyField(d.Key, test) || anyField(d.Value, test) ||
		slices.ContainsFunc(d.Fields, func(f sparkschema.Field) bool { return test(&f) || anyField(&f.Type, test) }))
}

// hasMetadata reports whether a field at any depth has a metadata key that starts with prefix.
func hasMetadata(d *sparkschema.Type, prefix string) bool {
	return anyField(d, func(f *sparkschema.Field) bool {
		for key := range f.Metadata {
			if strings.HasPrefix(key, prefix) {
				return true
			}
		}
		return false
	})
}

// storedType returns t with its intervals, which Delta lacks, as the integers that count their months or microseconds.
func storedType(t types.Type) types.Type {
	switch t.Kind() {
	case types.YearMonthKind:
		return types.Int
	case types.DayTimeKind:
		return types.BigInt
	case types.ArrayKind:
		return types.Array(storedType(t.Elem()))
	case types.MapKind:
		return types.Map(storedType(t.Key()), storedType(t.Value()))
	case types.StructKind:
		fields := t.Fields()
		for i := range fields {
			fields[i].Type = storedType(fields[i].Type)
		}
		return types.Struct(fields...)
	default:
		return t
	}
}

// checkStorable refuses the types that no Delta table can hold.
func checkStorable(column string, t types.Type) error {
	fields := t.Fields
	switch {
	case t == types.Null, t == types.Calendar, t.Kind() == types.StructKind && len(fields()) == 0:
		return sqlerr.UnsupportedDataTypeForDatasource.New("a Delta table cannot hold the type %s of column `%s`", t, column)
	case !t.IsNested():
		return nil
	}
	for i, f := range fields() {
		if t.Kind() == types.StructKind && fields().Index(f.Name) != i {
			return sqlerr.ColumnAlreadyExists.New("column `%s` has two fields named `%s`", column, f.Name)
		}
		if err := checkStorable(column, f.Type); err != nil {
			return err
		}
	}
	return nil
}
