package text

import (
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var searchFunctions = []function.Function{
	{
		Name: "contains", Usage: "contains(str, part)", Doc: "Whether part occurs in the string or binary.",
		Examples: []function.Example{{SQL: "contains('harbour', 'arb')", Want: "true"}},
		Scalar: bindTest(strings.Contains, func(out []bool, v *vector.Vector, part string) {
			chars.MatchContaining(out, v, part, nil)
		}),
	},
	{
		Name: "startswith", Usage: "startswith(str, prefix)", Doc: "Whether the string or binary starts with prefix.",
		Examples: []function.Example{{SQL: "startswith('harbour', 'har')", Want: "true"}},
		Scalar: bindTest(strings.HasPrefix, func(out []bool, v *vector.Vector, prefix string) {
			chars.MatchEnds(out, v, prefix, "")
		}),
	},
	{
		Name: "endswith", Usage: "endswith(str, suffix)", Doc: "Whether the string or binary ends with suffix.",
		Examples: []function.Example{{SQL: "endswith('harbour', 'or')", Want: "false"}},
		Scalar: bindTest(strings.HasSuffix, func(out []bool, v *vector.Vector, suffix string) {
			chars.MatchEnds(out, v, "", suffix)
		}),
	},
	{
		Name: "instr", Usage: "instr(str, part)", Doc: "The position, from 1, at which part first occurs in the string, or 0.",
		Examples: []function.Example{{SQL: "instr('harbour', 'r')", Want: "3"}},
		Scalar: function.Overloads(function.Binary(types.String, types.String, types.Int, func(s, part string) int32 {
			return position(s, part, 1)
		})),
	},
	{
		Name: "locate", Aliases: []string{"position"}, Usage: "locate(part, str[, start])",
		Doc: "The position, from 1, at which part first occurs in the string at or after start, or 0. " +
			"Also written position(part IN str).",
		Examples: []function.Example{{SQL: "locate('r', 'harbour', 4)", Want: "7"}},
		Scalar: function.Fixed(types.Int, function.Traits{SeesNulls: true, Total: true}, function.Stateless(locate),
			2, types.String, types.String, types.Int),
	},
	{
		Name: "find_in_set", Usage: "find_in_set(item, list)",
		Doc:      "The place, from 1, of the item in a list whose items are separated by commas, or 0.",
		Examples: []function.Example{{SQL: "find_in_set('green', 'red,green,blue')", Want: "2"}},
		Scalar:   function.Overloads(function.Binary(types.String, types.String, types.Int, findInSet)),
	},
}

// bindTest binds a test of one row, or of a whole column if what is sought is constant and not empty.
func bindTest(row func(s, part string) bool, column func(out []bool, v *vector.Vector, part string)) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		t := textType(c.Args)
		if _, err := c.Expect(2, t, t); err != nil {
			return nil, err
		}
		s := function.Binary(t, t, types.Boolean, row)
		if part := c.Constant(1, t); part != nil && part.Text(0) != "" && c.Args[0].Const == nil {
			s.OmitConstants(c)
			s.New = function.Stateless(func(f *function.Frame) error {
				column(vector.Values[bool](f.Out), f.Args[0], part.Text(0))
				return nil
			})
		}
		return s, nil
	}
}

func locate(f *function.Frame) error {
	return function.Fill(f, func(i int) (int32, error) {
		start := 1
		if len(f.Args) > 2 {
			if f.Args[2].IsNull(i) {
				return 0, nil
			}
			start = int(f.Args[2].Int64(i))
		}
		if f.Args[0].IsNull(i) || f.Args[1].IsNull(i) {
			return 0, function.ErrNull
		}
		return position(f.Args[1].Text(i), f.Args[0].Text(i), start), nil
	})
}

func position(s, part string, start int) int32 {
	if start < 1 {
		return 0
	}
	if part == "" {
		return 1
	}
	s = s[chars.Skip(s, start-1):]
	at := strings.Index(s, part)
	if at < 0 {
		return 0
	}
	return int32(start + chars.Count(s[:at]))
}

func findInSet(item, list string) int32 {
	place := int32(0)
	for candidate := range strings.SplitSeq(list, ",") {
		if place++; candidate == item {
			return place
		}
	}
	return 0
}
