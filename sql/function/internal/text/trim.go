package text

import (
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
)

var trimFunctions = []function.Function{
	{
		Name: "trim", Usage: "trim([chars, ]str)",
		Doc: "The string without the spaces, or any of chars, at its ends. " +
			"Also written trim([BOTH | LEADING | TRAILING] [chars] FROM str).",
		Examples: []function.Example{{SQL: "trim('  tidy ')", Want: "tidy"}, {SQL: "trim(BOTH '<>' FROM '<<tag>')", Want: "tag"}},
		Scalar:   trimmer{leading: true, trailing: true}.binder(),
	},
	{
		Name: "btrim", Usage: "btrim(str[, chars])", Doc: "The string without the spaces, or any of chars, at its ends.",
		Examples: []function.Example{{SQL: "btrim('<<tag>', '<>')", Want: "tag"}},
		Scalar:   trimmer{leading: true, trailing: true, textFirst: true}.binder(),
	},
	{
		Name: "ltrim", Usage: "ltrim([chars, ]str)", Doc: "The string without the spaces, or any of chars, at its start.",
		Examples: []function.Example{{SQL: "ltrim('0', '00120')", Want: "120"}},
		Scalar:   trimmer{leading: true}.binder(),
	},
	{
		Name: "rtrim", Usage: "rtrim([chars, ]str)", Doc: "The string without the spaces, or any of chars, at its end.",
		Examples: []function.Example{{SQL: "rtrim('0', '00120')", Want: "0012"}},
		Scalar:   trimmer{trailing: true}.binder(),
	},
}

type trimmer struct{ leading, trailing, textFirst bool }

func (t trimmer) binder() function.Binder[function.Scalar] {
	return function.Fixed(types.String, total, function.Stateless(t.kernel), 1, types.String, types.String)
}

func (t trimmer) kernel(f *function.Frame) error {
	if len(f.Args) == 1 {
		t.trimSpaces(f)
		return nil
	}
	cutsets, in := f.Args[0], f.Args[1]
	if t.textFirst {
		cutsets, in = in, cutsets
	}
	return chars.FillParts(f, in, func(s string, i int) (from, to int, err error) {
		if t.trailing {
			s = strings.TrimRight(s, cutsets.Text(i))
		}
		if t.leading {
			from = len(s) - len(strings.TrimLeft(s, cutsets.Text(i)))
		}
		return from, len(s), nil
	})
}

func (t trimmer) trimSpaces(f *function.Frame) {
	heap, out := f.Args[0].Heap(), f.Out.Spans()
	f.Out.BorrowHeap(heap)
	for i, s := range f.Args[0].Spans() {
		for t.trailing && s.Len > 0 && heap[s.End()-1] == ' ' {
			s.Len--
		}
		for t.leading && s.Len > 0 && heap[s.Start] == ' ' {
			s.Start, s.Len = s.Start+1, s.Len-1
		}
		out[i] = s
	}
}
