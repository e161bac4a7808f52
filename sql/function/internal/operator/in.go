package operator

import (
	"slices"
	"sync"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func bindIn(c *function.Call) (*function.Scalar, error) {
	t, err := listType(c)
	if err != nil {
		return nil, err
	}
	value, list := c.Args[0].Const, c.Args[1:]
	hasNull := slices.ContainsFunc(list, func(arg function.Arg) bool { return arg.Const != nil && arg.Const.IsNull(0) })
	varies := slices.ContainsFunc(list, func(arg function.Arg) bool { return arg.Const == nil })
	set := sync.OnceValue(func() *valueSet { return newValueSet(t, list) })
	s := &function.Scalar{
		Signature: function.Signature{Params: slices.Repeat([]types.Type{t}, len(c.Args)), Result: types.Boolean},
		Traits:    function.Traits{Total: true, SeesNulls: hasNull || varies || value != nil},
		New:       func() function.Kernel { return (&membership{set: set(), hasNull: hasNull, constant: value}).run },
	}
	s.OmitConstants(c)
	return s, nil
}

// listType returns the type that the value and all items of the list are cast to.
func listType(c *function.Call) (types.Type, error) {
	if err := c.CheckArity(1, function.Variadic); err != nil {
		return types.Type{}, err
	}
	t, ok := c.Args[0].Type, true
	if slices.ContainsFunc(c.Args[1:], func(arg function.Arg) bool { return !types.SameShape(t, arg.Type) && !holds(t, arg) }) {
		t, ok = types.Common(c.Types()...)
	}
	return t, checkOrderable(c, t, ok)
}

// membership is the kernel of IN. The constants of the list are in a set; the rest are compared in turn.
type membership struct {
	set      *valueSet
	hasNull  bool           // among the constants
	constant *vector.Vector // the value on the left, if it is one

	repeated vector.Vector
	equal    []bool
	hashes   []uint64
}

func (m *membership) run(f *function.Frame) error {
	var value *vector.Vector
	items := f.Args
	if m.constant == nil {
		value, items = items[0], items[1:]
	} else {
		m.repeated.Repeat(m.constant, 0, f.Rows)
		value = m.repeated.Flat()
	}
	out := vector.Values[bool](f.Out)
	m.set.contains(out, value, &m.hashes)
	m.equal = slices.Grow(m.equal[:0], f.Rows)[:f.Rows]
	for _, item := range items {
		relation{}.test(m.equal, side{value, 1}, side{item, 1})
		nulls := item.Nulls()
		for i, equal := range m.equal {
			out[i] = bit(out[i])|bit(equal)&^bit(nulls != nil && nulls[i]) != 0
		}
		f.Out.AddNulls(nulls)
	}
	if m.hasNull || f.Out.Nulls() != nil {
		unknown := f.Out.MutableNulls()
		for i, found := range out {
			unknown[i] = (bit(unknown[i])|bit(m.hasNull))&^bit(found) != 0
		}
	}
	if len(items) > 0 || m.hasNull || m.constant != nil {
		f.Out.AddNulls(value.Nulls())
	}
	return nil
}
