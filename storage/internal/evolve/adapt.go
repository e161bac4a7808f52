package evolve

import (
	"fmt"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Adapter shows a vector under another type, on one goroutine. The result is valid until the next call, and as long as src is.
type Adapter func(src *vector.Vector) (*vector.Vector, error)

// NewAdapter returns the adapter between two types, or says that there is none that keeps every value.
// The fields of structs are matched by name, and one that from lacks is NULL.
func NewAdapter(from, to types.Type) (Adapter, error) {
	switch {
	case from == to:
		return func(src *vector.Vector) (*vector.Vector, error) { return src, nil }, nil
	case from == types.Null:
		var nulls vector.Vector
		null := vector.Null(to)
		return func(src *vector.Vector) (*vector.Vector, error) {
			nulls.Repeat(null, 0, src.Len())
			return &nulls, nil
		}, nil
	case from.IsNested() && from.Kind() == to.Kind():
		return newNestedAdapter(from, to)
	}
	convert, ok := Widening(from, to)
	switch {
	case from.IsInterval() && from.Kind() == to.Kind(): // which a file may not tell apart
	case !ok && from.IsIntegral() && to.IsIntegral():
		convert = narrowIntegers
	case !ok:
		return nil, fmt.Errorf("it is stored as %s, which cannot be read as %s", from, to)
	}
	var out vector.Vector
	return func(src *vector.Vector) (*vector.Vector, error) {
		if src = src.Flat(); convert == nil {
			out.Reinterpret(src, to)
			return &out, nil
		}
		out.Reset(to, src.Len())
		out.AddNulls(src.Nulls())
		return &out, convert(&out, src)
	}, nil
}

func narrowIntegers(dst, src *vector.Vector) error {
	for i := range src.Len() {
		if dst.SetInt64(i, src.Int64(i)); dst.Int64(i) != src.Int64(i) && !src.IsNull(i) {
			return fmt.Errorf("%d cannot be read as %s", src.Int64(i), dst.Type())
		}
	}
	return nil
}

func newNestedAdapter(from, to types.Type) (_ Adapter, err error) {
	stored, wanted := from.Fields(), to.Fields()
	sources, parts := make([]int, len(wanted)), make([]Adapter, len(wanted))
	for k, field := range wanted {
		t := types.Null
		if sources[k] = FindField(stored, field.Name, k); sources[k] >= 0 {
			t = stored[sources[k]].Type
		}
		if parts[k], err = NewAdapter(t, field.Type); err != nil {
			return nil, err
		}
	}
	var out, missing vector.Vector
	return func(src *vector.Vector) (*vector.Vector, error) {
		src = src.Flat()
		out.Reset(to, src.Len())
		out.AddNulls(src.Nulls())
		if to.Kind() != types.StructKind {
			copy(out.Spans(), src.Spans())
		}
		missing.Reset(types.Null, src.Len())
		for k, adapt := range parts {
			part := &missing
			if sources[k] >= 0 {
				part = src.Fields()[sources[k]]
			}
			part, err := adapt(part)
			if err != nil {
				return nil, err
			}
			out.BorrowField(k, part) // a list's one field is its elements
		}
		return &out, nil
	}, nil
}
