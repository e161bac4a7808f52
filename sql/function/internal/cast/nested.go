package cast

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// nested casts an array, a map or a struct part by part. Fields pair up by position.
func (c conversion) nested() *function.Scalar {
	from, to := c.from.Fields(), c.to.Fields()
	if c.from.Kind() != c.to.Kind() || len(from) != len(to) || c.losesKeys() {
		return nil
	}
	parts, safe := make([]*function.Scalar, len(from)), true
	for i := range parts {
		parts[i] = conversion{from: from[i].Type, to: to[i].Type, env: c.env, lenient: c.lenient}.scalar()
		if parts[i] == nil {
			return nil
		}
		safe = safe && parts[i].Total
	}
	if c.to.Kind() == types.StructKind {
		return c.with(safe, func() function.Kernel { return castFields(parts) })
	}
	return c.with(safe, func() function.Kernel { return castElements(parts[0]) })
}

// losesKeys reports whether the cast of a map could make a key NULL.
func (c conversion) losesKeys() bool {
	if c.from.Kind() != types.MapKind {
		return false
	}
	key := conversion{from: c.from.Key(), to: c.to.Key(), env: c.env}
	s := key.scalar()
	return s == nil || c.lenient && !s.Total ||
		key.from.IsFloating() && key.to.Kind() == types.DecimalKind || key.from == types.String && key.to == types.Calendar
}

func castFields(casts []*function.Scalar) function.Kernel {
	instances, fields := make([]*function.Instance, len(casts)), make([]vector.Vector, len(casts))
	for i, s := range casts {
		instances[i] = s.Instantiate(nil)
	}
	return func(f *function.Frame) error {
		for i, instance := range instances {
			fields[i].Alias(f.Args[0].Fields()[i])
			fields[i].AddNulls(f.Args[0].Nulls()) // what lies under a NULL struct must not fail
			field, err := instance.Call(f.Rows, &fields[i])
			if err != nil {
				return err
			}
			f.Out.BorrowField(i, field)
		}
		return nil
	}
}

// castElements casts only the elements that the rows refer to: the others may be many, and may fail.
func castElements(cast *function.Scalar) function.Kernel {
	instance := cast.Instantiate(nil)
	var used []int32
	var elements vector.Vector
	return func(f *function.Frame) error {
		used = used[:0]
		spans := f.Out.Spans()
		for i, span := range f.Args[0].Spans() {
			if f.Skip(i) {
				continue
			}
			spans[i] = vector.Span{Start: uint32(len(used)), Len: span.Len}
			for k := span.Start; k < span.End(); k++ {
				used = append(used, int32(k))
			}
		}
		elements.Gather(f.Args[0].Elements(), used)
		result, err := instance.Call(len(used), &elements)
		if err == nil {
			f.Out.BorrowElements(result)
		}
		return err
	}
}
