package text

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var measureFunctions = []function.Function{
	{
		Name: "length", Aliases: []string{"len", "char_length", "character_length"}, Usage: "length(str)",
		Doc:      "The number of characters in a string, or of bytes in a binary.",
		Examples: []function.Example{{SQL: "length('naïve ')", Want: "6"}, {SQL: "length(X'00FF')", Want: "2"}},
		Scalar:   measure(charLength),
	},
	{
		Name: "octet_length", Usage: "octet_length(str)", Doc: "The number of bytes in a string or binary.",
		Examples: []function.Example{{SQL: "octet_length('naïve')", Want: "6"}},
		Scalar:   measure(byteLength(1)),
	},
	{
		Name: "bit_length", Usage: "bit_length(str)", Doc: "The number of bits in a string or binary.",
		Examples: []function.Example{{SQL: "bit_length('naïve')", Want: "48"}},
		Scalar:   measure(byteLength(8)),
	},
}

func measure(kernel function.Kernel) function.Binder[function.Scalar] {
	return stringOrBinary(1, func(t types.Type) function.Binder[function.Scalar] {
		return function.Fixed(types.Int, total, function.Stateless(kernel), 1, t)
	})
}

func byteLength(unitsInByte int32) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[int32](f.Out)
		for i, s := range f.Args[0].Spans() {
			out[i] = int32(s.Len) * unitsInByte
		}
		return nil
	}
}

func charLength(f *function.Frame) error {
	in := f.Args[0]
	if countsBytes(in) {
		return byteLength(1)(f)
	}
	heap, out := chars.View(in.Heap()), vector.Values[int32](f.Out)
	for i, s := range in.Spans() {
		out[i] = int32(chars.Count(heap[s.Start:s.End()]))
	}
	return nil
}

// countsBytes reports whether positions in v's rows are known to be byte offsets.
func countsBytes(v *vector.Vector) bool { return v.Type() == types.Binary || chars.AllASCII(v) }
