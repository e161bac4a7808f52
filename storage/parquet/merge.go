package parquet

import (
	"fmt"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// inferSchema returns the columns of the first file and, if merge is set, those of all the others.
func inferSchema(list []*file, merge bool) (types.Schema, error) {
	if len(list) == 0 {
		return nil, sqlerr.UnableToInferSchema.New("there is no Parquet file to take a schema from; state the columns")
	}
	if !merge {
		list = list[:1]
	}
	merged := list[0].root.typ
	for _, f := range list[1:] {
		var err error
		if merged, err = mergeTypes(merged, f.root.typ); err != nil {
			return nil, sqlerr.CannotMergeSchemas.New("%s does not fit the files before it: %w; state the columns to read the others", f.Path, err)
		}
	}
	schema := merged.Fields()
	for i, f := range schema {
		if f.Type == types.Null {
			schema[i].Type = types.Int // as in Spark
		}
	}
	return schema, nil
}

// mergeTypes returns the type that values of both a and b are read as.
func mergeTypes(a, b types.Type) (types.Type, error) {
	switch {
	case a == b, b == types.Null:
		return a, nil
	case a == types.Null:
		return b, nil
	case a.IsNumeric() && b.IsNumeric():
		common, _ := types.Common(a, b)
		if _, ok := widening(a, common); ok {
			if _, ok := widening(b, common); ok {
				return common, nil
			}
		}
	case a.Kind() != b.Kind():
	case a.Kind() == types.StructKind:
		return mergeStructs(a.Fields(), b.Fields())
	case a.Kind() == types.ArrayKind:
		element, err := mergeTypes(a.Elem(), b.Elem())
		return types.Array(element), err
	case a.Kind() == types.MapKind:
		entry, err := mergeTypes(a.Elem(), b.Elem())
		if err != nil {
			return a, err
		}
		return types.Map(entry.Fields()[0].Type, entry.Fields()[1].Type), nil
	}
	return a, fmt.Errorf("it is %s here and %s there", b, a)
}

func mergeStructs(merged, more types.Schema) (types.Type, error) {
	for i, f := range more {
		at := findField(merged, f.Name, i)
		if at < 0 {
			merged = append(merged, f)
			continue
		}
		var err error
		if merged[at].Type, err = mergeTypes(merged[at].Type, f.Type); err != nil {
			return types.Type{}, columnError(f.Name, err)
		}
	}
	return types.Struct(merged...), nil
}
