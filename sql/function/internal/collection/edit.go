package collection

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var editFunctions = []function.Function{
	{
		Name: "slice", Usage: "slice(array, start, length)", Scalar: onArrayOrNull(3, bindSlice),
		Doc:      "Up to `length` elements from `start`, which is counted from 1, or back from the end if negative.",
		Examples: []function.Example{{SQL: "slice(array(1, 2, 3, 4), -3, 2)", Want: "[2, 3]"}},
	},
	{
		Name: "array_append", Usage: "array_append(array, value)", Scalar: onArray(2, bindInsertAt(-1)),
		Doc:      "The array with `value`, which may be NULL, added at its end.",
		Examples: []function.Example{{SQL: "array_append(array(1, 2), 3)", Want: "[1, 2, 3]"}},
	},
	{
		Name: "array_prepend", Usage: "array_prepend(array, value)", Scalar: onArray(2, bindInsertAt(1)),
		Doc:      "The array with `value`, which may be NULL, added at its start.",
		Examples: []function.Example{{SQL: "array_prepend(array(1, 2), 0)", Want: "[0, 1, 2]"}},
	},
	{
		Name: "array_insert", Usage: "array_insert(array, index, value)", Scalar: onArray(3, bindInsert),
		Doc: "The array with `value` added so that it has the given index, counted from 1, or back from the end if negative. " +
			"NULLs fill the gap to an index past either end.",
		Examples: []function.Example{
			{SQL: "array_insert(array('a', 'c'), 2, 'b')", Want: "[a, b, c]"}, {SQL: "array_insert(array(1), -3, 9)", Want: "[9, null, 1]"},
		},
	},
	{
		Name: "array_remove", Usage: "array_remove(array, value)", Scalar: onArray(2, bindRemove),
		Doc:      "The array without the elements that equal `value`.",
		Examples: []function.Example{{SQL: "array_remove(array(1, NULL, 1, 2), 1)", Want: "[null, 2]"}},
	},
	{
		Name: "array_compact", Usage: "array_compact(array)", Scalar: onArrayOrNull(1, bindCompact),
		Doc:      "The array without its NULLs.",
		Examples: []function.Example{{SQL: "array_compact(array(1, NULL, 2))", Want: "[1, 2]"}},
	},
	{
		Name: "array_join", Usage: "array_join(array, separator[, null_text])", Scalar: nullAs(voidArray, 1, onList(types.ArrayKind, 2, 3, bindJoin)),
		Doc: "The elements as strings, with `separator` between them. A NULL is written as `null_text`, or else left out.",
		Examples: []function.Example{
			{SQL: "array_join(array('a', NULL, 'c'), '-')", Want: "a-c"}, {SQL: "array_join(array('a', NULL), '-', '?')", Want: "a-?"},
		},
	},
}

func bindSlice(c *function.Call, array types.Type) (*function.Scalar, error) {
	return expect(c, array, mayFail, function.Stateless(slice), array, types.Int, types.Int)
}

func slice(f *function.Frame) error {
	starts, lengths, out := vector.Values[int32](f.Args[1]), vector.Values[int32](f.Args[2]), f.Out.Spans()
	for i, s := range f.Args[0].Spans() {
		switch offset := offsetOf(starts[i], s.Len); {
		case f.Skip(i):
		case starts[i] == 0:
			return sqlerr.InvalidParameterValue.New("`slice` cannot start at 0: the first element is 1 and the last is -1")
		case lengths[i] < 0:
			return sqlerr.InvalidParameterValue.New("the length of a `slice` cannot be %d", lengths[i])
		case 0 <= offset && offset < int64(s.Len):
			out[i] = vector.Span{Start: s.Start + uint32(offset), Len: min(uint32(lengths[i]), s.Len-uint32(offset))}
		}
	}
	f.Out.BorrowElements(f.Args[0].Elements())
	return nil
}

func bindInsertAt(position int32) listBinder {
	kernel := func(f *function.Frame, n *inserter) error {
		return n.insert(f, f.Args[1], func(int) int32 { return position })
	}
	return func(c *function.Call, array types.Type) (*function.Scalar, error) {
		elem, err := meet(tightest).of(c, array.Elem(), c.Args[1].Type)
		if err != nil {
			return nil, err
		}
		return scalar(types.Array(elem), totalWithNulls, withScratch(kernel), types.Array(elem), elem), nil
	}
}

func bindInsert(c *function.Call, array types.Type) (*function.Scalar, error) {
	if err := checkIntIndex(c); err != nil {
		return nil, err
	}
	elem, err := meet(tightest).of(c, array.Elem(), c.Args[2].Type)
	if err != nil {
		return nil, err
	}
	kernel := func(f *function.Frame, n *inserter) error {
		f.Out.AddNulls(f.Args[1].Nulls())
		positions := vector.Values[int32](f.Args[1])
		return n.insert(f, f.Args[2], func(i int) int32 { return positions[i] })
	}
	return scalar(types.Array(elem), mayFailWithNulls, withScratch(kernel), types.Array(elem), types.Int, elem), nil
}

type inserter struct {
	picker
	arrays unnester
	pool   vector.Vector // the arrays' elements, then the values
}

func (n *inserter) insert(f *function.Frame, values *vector.Vector, position func(i int) int32) error {
	f.Out.AddNulls(f.Args[0].Nulls())
	arrays, err := n.arrays.unnest(f, listsOf(f.Args[0]))
	if err != nil {
		return err
	}
	n.pool.Reset(values.Type(), 0)
	n.pool.Append(arrays.elements)
	n.pool.Append(values)
	return n.build(f, &n.pool, func(i int) error {
		if position(i) == 0 {
			return errIndexOfZero()
		}
		s := arrays.spans[i]
		offset := offsetOf(position(i), s.Len+1)
		gapBefore, gapAfter := max(offset-int64(s.Len), 0), max(-offset, 0)
		if err := checkSize(f, gapBefore+gapAfter); err != nil {
			return err
		}
		before := uint32(offset - gapBefore + gapAfter)
		n.addSpan(vector.Span{Start: s.Start, Len: before})
		n.addRepeated(none, int(gapBefore))
		n.add(int32(arrays.elements.Len() + i))
		n.addRepeated(none, int(gapAfter))
		n.addSpan(vector.Span{Start: s.Start + before, Len: s.Len - before})
		return nil
	})
}

func bindRemove(c *function.Call, array types.Type) (*function.Scalar, error) {
	elem, err := meet(tightest).comparing(c, array.Elem(), c.Args[1].Type)
	if err != nil {
		return nil, err
	}
	return scalar(types.Array(elem), total, sifting(markEqual), types.Array(elem), elem), nil
}

func markEqual(f *function.Frame, rows *[]int32, packed lists, dropped []bool) {
	equal := equality(packed.elements, f.Args[1])
	*rows = owners(*rows, packed.spans)
	for e, i := range *rows {
		dropped[e] = equal(e, int(i)) && !packed.elements.IsNull(e)
	}
}

func bindCompact(_ *function.Call, array types.Type) (*function.Scalar, error) {
	return scalar(array, total, sifting(markNulls), array), nil
}

func markNulls(_ *function.Frame, _ *struct{}, packed lists, dropped []bool) {
	clear(dropped[copy(dropped, packed.elements.Nulls()):])
}

func bindJoin(c *function.Call, array types.Type) (*function.Scalar, error) {
	s, err := exactly(c, types.String, total, function.Stateless(joinText), 2, array, types.String, types.String)
	if err != nil {
		return nil, err
	}
	if s.Params[0] = types.Array(types.String); !types.Coercible(array, s.Params[0]) {
		return nil, c.Mismatch("the elements cannot be arrays, maps or structs")
	}
	return s, nil
}

func joinText(f *function.Frame) error {
	in := listsOf(f.Args[0])
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		var separator []byte
		for e := int(in.spans[i].Start); e < int(in.spans[i].End()); e++ {
			text := in.elements.Bytes(e)
			if in.elements.IsNull(e) {
				if len(f.Args) == 2 {
					continue
				}
				text = f.Args[2].Bytes(i)
			}
			buf, separator = append(append(buf, separator...), text...), f.Args[1].Bytes(i)
			if err := chars.CheckSize(int64(len(buf))); err != nil {
				return nil, err
			}
		}
		return buf, nil
	})
}
