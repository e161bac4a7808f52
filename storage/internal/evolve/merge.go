// Package evolve reads files whose schemas differ as one table: it merges types, and converts values to the merged ones.
package evolve

import (
	"fmt"
	"slices"

	"github.com/glintsql/glint/sql/types"
)

// Merge returns the type that values of both a and b are read as.
func Merge(a, b types.Type) (types.Type, error) {
	switch {
	case a == b, b == types.Null:
		return a, nil
	case a == types.Null:
		return b, nil
	case a.IsNumeric() && b.IsNumeric():
		common, _ := types.Common(a, b)
		if _, ok := Widening(a, common); ok {
			if _, ok := Widening(b, common); ok {
				return common, nil
			}
		}
	case a.Kind() != b.Kind():
	case a.Kind() == types.StructKind:
		return mergeStructs(a.Fields(), b.Fields())
	case a.Kind() == types.ArrayKind:
		element, err := Merge(a.Elem(), b.Elem())
		return types.Array(element), err
	case a.Kind() == types.MapKind:
		entry, err := Merge(a.Elem(), b.Elem())
		if err != nil {
			return a, err
		}
		return types.Map(entry.Fields()[0].Type, entry.Fields()[1].Type), nil
	}
	return a, fmt.Errorf("it is %s here and %s there", b, a)
}

func mergeStructs(merged, more types.Schema) (types.Type, error) {
	for i, f := range more {
		at := FindField(merged, f.Name, i)
		if at < 0 {
			merged = append(merged, f)
			continue
		}
		var err error
		if merged[at].Type, err = Merge(merged[at].Type, f.Type); err != nil {
			return types.Type{}, fmt.Errorf("column `%s`: %w", f.Name, err)
		}
	}
	return types.Struct(merged...), nil
}

// FindField returns the position of a name, which is likely to be at guess, or -1.
// Case matters only among names that differ in nothing else.
func FindField(fields types.Schema, name string, guess int) int {
	if guess < len(fields) && fields[guess].Name == name {
		return guess
	}
	if at := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name }); at >= 0 {
		return at
	}
	return fields.Index(name)
}
