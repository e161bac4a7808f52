package text

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/function/internal/collection"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var concatFunctions = []function.Function{
	{
		Name: "concat", Aliases: []string{"||"}, Usage: "concat(value, ...)",
		Doc:      "Strings, binaries or arrays joined end to end; NULL if any is NULL. Also written a || b.",
		Examples: []function.Example{{SQL: "concat('No. ', 9)", Want: "No. 9"}, {SQL: "array(1) || array(2, 3)", Want: "[1, 2, 3]"}},
		Scalar:   bindConcat,
	},
	{
		Name: "concat_ws", Usage: "concat_ws(separator, value, ...)",
		Doc:      "Strings, and the elements of arrays of strings, joined with a separator between them. NULLs are left out.",
		Examples: []function.Example{{SQL: "concat_ws('-', 'a', NULL, array('b', 'c'))", Want: "a-b-c"}},
		Scalar:   bindConcatWith,
	},
	{
		Name: "elt", Usage: "elt(n, str, ...)",
		Doc:      "The n-th of the strings or binaries, counting from 1. It is an error if there is none.",
		Examples: []function.Example{{SQL: "elt(2, 'red', 'green')", Want: "green"}},
		Scalar:   bindElt,
	},
	{
		Name: "reverse", Usage: "reverse(value)", Doc: "The characters of a string, or the elements of an array, in the opposite order.",
		Examples: []function.Example{{SQL: "reverse('stressed')", Want: "desserts"}, {SQL: "reverse(array(1, 2, 3))", Want: "[3, 2, 1]"}},
		Scalar:   bindReverse,
	},
}

func isArray(a function.Arg) bool { return a.Type.Kind() == types.ArrayKind }

func bindConcat(c *function.Call) (*function.Scalar, error) {
	if slices.ContainsFunc(c.Args, isArray) {
		t, ok := types.Common(c.Types()...)
		if !ok || slices.Contains(c.Types(), types.Null) {
			return nil, c.Mismatch("the arguments must all be arrays with a common type of element, or none be an array")
		}
		signature := function.Signature{Params: slices.Repeat([]types.Type{t}, len(c.Args)), Result: t}
		return &function.Scalar{Signature: signature, Traits: total, New: collection.Concat}, nil
	}
	t := textType(c.Args)
	return function.Fixed(t, total, newConcatText, 0, slices.Repeat([]types.Type{t}, len(c.Args))...)(c)
}

func newConcatText() function.Kernel {
	var heap []byte
	return func(f *function.Frame) error {
		out, size := f.Out.Spans(), int64(0)
		for _, arg := range f.Args {
			for _, s := range arg.Spans() {
				size += int64(s.Len)
			}
		}
		if err := chars.CheckBatch(f, size); err != nil {
			return err
		}
		heap = slices.Grow(heap[:0], int(size)+shortCopy)[:int(size)+shortCopy]
		at := uint32(0)
		for i := range out {
			start := at
			for _, arg := range f.Args {
				s := arg.Spans()[i]
				copyShort(heap[at:], arg.Heap()[s.Start:], s.Len)
				at += s.Len
			}
			if err := chars.CheckSize(int64(at - start)); err != nil && !f.Skip(i) {
				return err
			}
			out[i] = vector.Span{Start: start, Len: at - start}
		}
		f.Out.BorrowHeap(heap[:size])
		return nil
	}
}

const shortCopy = 16

// copyShort copies n bytes, and may overwrite up to shortCopy bytes of dst to save a call.
func copyShort(dst, src []byte, n uint32) {
	if n <= shortCopy && len(src) >= shortCopy {
		*(*[shortCopy]byte)(dst) = [shortCopy]byte(src)
	} else {
		copy(dst, src[:n])
	}
}

func bindConcatWith(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(1, function.Variadic); err != nil {
		return nil, err
	}
	params := slices.Repeat([]types.Type{types.String}, len(c.Args))
	for i, arg := range c.Args {
		if i > 0 && isArray(arg) {
			params[i] = types.Array(types.String)
		}
	}
	return function.Fixed(types.String, function.Traits{SeesNulls: true, Total: true}, function.Stateless(concatWith), 1, params...)(c)
}

func concatWith(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		if f.Args[0].IsNull(i) {
			return nil, function.ErrNull
		}
		separator := f.Args[0].Text(i)
		for _, arg := range f.Args[1:] {
			values, rows := arg, vector.Span{Start: uint32(i), Len: 1}
			if arg.IsNull(i) {
				continue
			} else if arg.Layout() == vector.ListLayout {
				values, rows = arg.Elements(), arg.Spans()[i]
			}
			for j := int(rows.Start); j < int(rows.End()); j++ {
				if !values.IsNull(j) {
					buf = append(append(buf, values.Text(j)...), separator...)
				}
				if err := chars.CheckSize(int64(len(buf))); err != nil {
					return nil, err
				}
			}
		}
		return buf[:max(0, len(buf)-len(separator))], nil
	})
}

func bindElt(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, function.Variadic); err != nil {
		return nil, err
	}
	t := textType(c.Args[1:])
	params := slices.Repeat([]types.Type{t}, len(c.Args))
	params[0] = types.Int
	return function.Fixed(t, function.Traits{SeesNulls: true}, function.Stateless(elt), 2, params...)(c)
}

func elt(f *function.Frame) error {
	choices := vector.Values[int32](f.Args[0])
	return function.Fill(f, func(i int) (string, error) {
		switch n := int(choices[i]); {
		case f.Args[0].IsNull(i):
			return "", function.ErrNull
		case n < 1 || n >= len(f.Args):
			return "", sqlerr.InvalidArrayIndex.New("`elt` has no value %d: it was given %d", n, len(f.Args)-1)
		case f.Args[n].IsNull(i):
			return "", function.ErrNull
		default:
			return f.Args[n].Text(i), nil
		}
	})
}

func bindReverse(c *function.Call) (*function.Scalar, error) {
	t, kernel := types.String, function.Stateless(reverseText)
	if len(c.Args) == 1 && isArray(c.Args[0]) {
		t, kernel = c.Args[0].Type, newReverseArrays
	}
	return function.Fixed(t, total, kernel, 1, t)(c)
}

func reverseText(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		s := f.Args[0].Text(i)
		buf = append(buf, s...)
		if chars.IsASCII(s) {
			slices.Reverse(buf)
			return buf, nil
		}
		for s != "" {
			width := chars.Width(s)
			copy(buf[len(s)-width:], s[:width])
			s = s[width:]
		}
		return buf, nil
	})
}

func newReverseArrays() function.Kernel {
	var rows []int32
	var elements vector.Vector
	return func(f *function.Frame) error {
		rows = rows[:0]
		out := f.Out.Spans()
		for i, s := range f.Args[0].Spans() {
			if f.Skip(i) {
				continue
			}
			out[i] = vector.Span{Start: uint32(len(rows)), Len: s.Len}
			for j := s.End(); j > s.Start; j-- {
				rows = append(rows, int32(j-1))
			}
		}
		elements.Gather(f.Args[0].Elements(), rows)
		f.Out.BorrowElements(&elements)
		return nil
	}
}
