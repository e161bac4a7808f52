package pattern

import (
	"unicode/utf8"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var likeFunctions = []function.Function{
	{
		Name: "like", Usage: "str LIKE pattern [ESCAPE char]",
		Doc: "Whether the whole string fits the pattern, in which _ stands for one character and % for any number. " +
			"The escape character, a backslash by default, makes the _, % or escape character after it plain.",
		Examples: []function.Example{{SQL: "'report.csv' LIKE 'r%.c_v'", Want: "true"}, {SQL: "'50' LIKE '5!%' ESCAPE '!'", Want: "false"}},
		Scalar:   bindLike(false),
	},
	{
		Name: "ilike", Usage: "str ILIKE pattern [ESCAPE char]", Doc: "LIKE, ignoring case.",
		Examples: []function.Example{{SQL: "'Café' ILIKE 'CAFÉ%'", Want: "true"}},
		Scalar:   bindLike(true),
	},
}

func bindLike(ignoreCase bool) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		s, err := c.Bind(types.Boolean, nil, 2, types.String, types.String, types.String)
		if err != nil {
			return nil, err
		}
		escape, err := likeEscape(c)
		if err != nil {
			return nil, err
		}
		compile := func(text string) (*glob, error) {
			if ignoreCase {
				text = string(chars.Lower().Append(nil, text))
			}
			return compileGlob(text, escape)
		}
		s.New = func() function.Kernel { return likeEachRow(compile) }
		if text := c.Constant(1, types.String); text != nil {
			// A faulty pattern is left to fail on the first row that needs it.
			if g, err := compile(text.Text(0)); err == nil {
				s.New, s.Total = function.Stateless(g.kernel), true
				if c.Args[0].Const == nil {
					s.OmitConstants(c)
				}
			}
		}
		if ignoreCase {
			s.New = onLowerCase(s.New)
		}
		return s, nil
	}
}

func likeEscape(c *function.Call) (rune, error) {
	if len(c.Args) < 3 {
		return '\\', nil
	}
	text := c.Constant(2, types.String)
	if text == nil || utf8.RuneCountInString(text.Text(0)) != 1 {
		return 0, sqlerr.InvalidEsc.New("the escape of `%s` must be a constant string of one character", c.Name)
	}
	escape, _ := utf8.DecodeRuneInString(text.Text(0))
	return escape, nil
}

func likeEachRow(compile func(string) (*glob, error)) function.Kernel {
	globs := cache[glob]{compile: compile}
	return func(f *function.Frame) error {
		return function.Fill(f, func(i int) (bool, error) {
			g, err := globs.get(f.Args[1].Text(i))
			return err == nil && g.match(f.Args[0].Text(i)), err
		})
	}
}

// onLowerCase gives a kernel its first argument in lower case.
func onLowerCase(newKernel func() function.Kernel) func() function.Kernel {
	return func() function.Kernel {
		kernel, caser := newKernel(), chars.Lower()
		var lowered vector.Vector
		return func(f *function.Frame) error {
			lowered.Reset(types.String, f.Rows)
			caser.Column(&lowered, f.Args[0])
			f.Args[0] = &lowered
			return kernel(f)
		}
	}
}

func (g *glob) kernel(f *function.Frame) error {
	in, out := f.Args[0], vector.Values[bool](f.Out)
	heap, spans := chars.View(in.Heap()), in.Spans()
	switch {
	case g.exact && g.head.isPlain():
		for i, s := range spans {
			out[i] = heap[s.Start:s.End()] == g.head.text
		}
	case len(g.middle) == 0 && g.head.isPlain() && g.tail.isPlain():
		chars.MatchEnds(out, in, g.head.text, g.tail.text)
	case g.needle != "" && g.head.text == "":
		chars.MatchContaining(out, in, g.needle, g.match)
	default:
		for i, s := range spans {
			out[i] = g.match(heap[s.Start:s.End()])
		}
	}
	return nil
}
