package text

import (
	"math"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The results of these functions are spans of their argument's heap.
var substringFunctions = []function.Function{
	{
		Name: "substring", Aliases: []string{"substr"}, Usage: "substring(str, pos[, len])",
		Doc: "The len characters of a string, or bytes of a binary, from position pos on; without len, all the rest. " +
			"Positions count from 1, or from the end if negative. Also written substring(str FROM pos [FOR len]).",
		Examples: []function.Example{{SQL: "substring('harbour', 2, 3)", Want: "arb"}, {SQL: "substring('harbour', -3)", Want: "our"}},
		Scalar: stringOrBinary(1, func(t types.Type) function.Binder[function.Scalar] {
			return function.Fixed(t, total, function.Stateless(substringKernel), 2, t, types.Int, types.Int)
		}),
	},
	{
		Name: "left", Usage: "left(str, len)", Doc: "The first len characters of a string, or bytes of a binary.",
		Examples: []function.Example{{SQL: "left('harbour', 3)", Want: "har"}},
		Scalar: stringOrBinary(1, func(t types.Type) function.Binder[function.Scalar] {
			return function.Fixed(t, total, edge(func(int) int { return 1 }), 2, t, types.Int)
		}),
	},
	{
		Name: "right", Usage: "right(str, len)", Doc: "The last len characters of a string.",
		Examples: []function.Example{{SQL: "right('harbour', 3)", Want: "our"}},
		Scalar:   function.Fixed(types.String, total, edge(func(n int) int { return -n }), 2, types.String, types.Int),
	},
	{
		Name: "substring_index", Usage: "substring_index(str, delimiter, count)",
		Doc: "What comes before the count-th delimiter or, if count is negative, after that one from the end. " +
			"With too few delimiters it is the whole string.",
		Examples: []function.Example{{SQL: "substring_index('a.b.c', '.', 2)", Want: "a.b"}, {SQL: "substring_index('a.b.c', '.', -1)", Want: "c"}},
		Scalar:   function.Fixed(types.String, total, delimited(substringIndex), 3, types.String, types.String, types.Int),
	},
	{
		Name: "split_part", Usage: "split_part(str, delimiter, n)",
		Doc: "Part n of the string when it is cut at each delimiter, or '' if there is none. " +
			"Parts count from 1, or from the end if n is negative; 0 is an error.",
		Examples: []function.Example{{SQL: "split_part('usr/local/bin', '/', 2)", Want: "local"}},
		Scalar:   function.Fixed(types.String, function.Traits{}, delimited(splitPart), 3, types.String, types.String, types.Int),
	},
}

func substringKernel(f *function.Frame) error {
	in, positions := f.Args[0], vector.Values[int32](f.Args[1])
	var lengths []int32
	if len(f.Args) > 2 {
		lengths = vector.Values[int32](f.Args[2])
	}
	heap, bytewise, out := chars.View(in.Heap()), countsBytes(in), f.Out.Spans()
	f.Out.BorrowHeap(in.Heap())
	for i, s := range in.Spans() {
		length := math.MaxInt32
		if lengths != nil {
			length = int(lengths[i])
		}
		var from, to int
		if bytewise {
			from, to = byteRange(int(s.Len), int(positions[i]), length)
		} else {
			from, to = charRange(heap[s.Start:s.End()], int(positions[i]), length)
		}
		out[i] = chars.Part(s, from, to)
	}
	return nil
}

// byteRange returns the offsets of the length units from pos on, within size units.
func byteRange(size, pos, length int) (from, to int) {
	start := max(pos-1, 0)
	if pos < 0 {
		start = size + pos
	}
	from = min(max(start, 0), size)
	return from, min(max(start+length, from), size)
}

// charRange returns the byte offsets of the length characters of s from pos on.
func charRange(s string, pos, length int) (from, to int) {
	size := len(s) // no fewer than its characters, which is all that a position from the start needs
	if pos < 0 {
		size = chars.Count(s)
	}
	first, last := byteRange(size, pos, length)
	from = chars.Skip(s, first)
	return from, from + chars.Skip(s[from:], last-first)
}

// edge takes n characters from the position that start gives for n.
func edge(start func(n int) int) func() function.Kernel {
	return function.Stateless(func(f *function.Frame) error {
		lengths, bytewise := vector.Values[int32](f.Args[1]), countsBytes(f.Args[0])
		return chars.FillParts(f, f.Args[0], func(s string, i int) (from, to int, err error) {
			n := int(lengths[i])
			from, to = unitRange(s, bytewise, start(n), n)
			return from, to, nil
		})
	})
}

func unitRange(s string, bytewise bool, pos, length int) (from, to int) {
	if bytewise {
		return byteRange(len(s), pos, length)
	}
	return charRange(s, pos, length)
}

func delimited(part func(s, delimiter string, n int) (from, to int, err error)) func() function.Kernel {
	return function.Stateless(func(f *function.Frame) error {
		numbers := vector.Values[int32](f.Args[2])
		return chars.FillParts(f, f.Args[0], func(s string, i int) (from, to int, err error) {
			return part(s, f.Args[1].Text(i), int(numbers[i]))
		})
	})
}

// substringIndex counts delimiters that overlap, as Spark does.
func substringIndex(s, delimiter string, count int) (from, to int, err error) {
	if delimiter == "" || count == 0 {
		return 0, 0, nil
	}
	if count > 0 {
		for to = -1; count > 0; count-- {
			next := strings.Index(s[to+1:], delimiter)
			if next < 0 {
				return 0, len(s), nil
			}
			to += next + 1
		}
		return 0, to, nil
	}
	for from = len(s) + 1; count < 0; count++ {
		at := strings.LastIndex(s[:from-1], delimiter)
		if at < 0 {
			return 0, len(s), nil
		}
		from = at + len(delimiter)
	}
	return from, len(s), nil
}

func splitPart(s, delimiter string, n int) (from, to int, err error) {
	switch {
	case n == 0:
		return 0, 0, sqlerr.InvalidIndexOfZero.New("`split_part` has no part 0: the first is 1 and the last is -1")
	case delimiter == "" && (n == 1 || n == -1):
		return 0, len(s), nil
	case delimiter == "":
		return 0, 0, nil
	case n < 0:
		if n += strings.Count(s, delimiter) + 2; n < 1 {
			return 0, 0, nil
		}
	}
	for ; n > 1; n-- {
		next := strings.Index(s[from:], delimiter)
		if next < 0 {
			return 0, 0, nil
		}
		from += next + len(delimiter)
	}
	part, _, _ := strings.Cut(s[from:], delimiter)
	return from, from + len(part), nil
}
