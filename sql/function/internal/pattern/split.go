package pattern

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/function/internal/regex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var splitFunctions = []function.Function{
	{
		Name: "split", Usage: "split(str, regexp[, limit])",
		Doc: "The parts of the string between the matches of a regular expression; an empty one splits it into characters. " +
			"A positive limit is the most parts, of which the last holds all the rest.",
		Examples: []function.Example{{SQL: "split('a, b,c', ', *')", Want: "[a, b, c]"}, {SQL: "split('a:b:c', ':', 2)", Want: "[a, b:c]"}},
		Scalar:   bindRegexp(types.Array(types.String), (*matcher).split, 2, types.Int),
	},
	{
		Name: "str_to_map", Usage: "str_to_map(str[, between[, within]])",
		Doc: "A map of the entries in the string. Two regular expressions match what is between entries, ',' by default, " +
			"and what is between a key and its value, ':' by default.",
		Examples: []function.Example{{SQL: "str_to_map('a=1&b', '&', '=')", Want: "{a -> 1, b -> null}"}},
		Scalar:   function.Strict(3, bindRegexp(types.Map(types.String, types.String), (*matcher).toMap, 1, types.String)),
	},
}

// splitter cuts strings at the matches of a pattern or, if that is nil, after each character.
type splitter struct{ re *regex.Regexp }

// splitter returns that of an argument, or of a default pattern if the call has no such argument.
func (m *matcher) splitter(f *function.Frame, arg, i int, pattern string) (sp splitter, err error) {
	switch {
	case arg >= len(f.Args):
		sp.re, err = m.compiled.get(pattern)
	case f.Args[arg].Text(i) != "":
		sp.re, err = m.pattern(f, arg, i)
	}
	return sp, err
}

// split calls add with the bounds of each part, of which there are at most limit if that is positive.
func (sp splitter) split(s string, limit int, add func(from, to int)) (err error) {
	from := 0
	if sp.re == nil {
		for ; s != "" && from+chars.Width(s[from:]) < len(s) && limit != 1; limit-- {
			to := from + chars.Width(s[from:])
			add(from, to)
			from = to
		}
	} else if limit != 1 {
		err = sp.re.Each(s, func(m regex.Match) bool {
			if m[1] > 0 { // an empty match at the start cuts nothing off
				add(from, m[0])
				from, limit = m[1], limit-1
			}
			return limit != 1
		})
	}
	add(from, len(s))
	return err
}

func (m *matcher) split(f *function.Frame) error {
	return m.parts.Fill(f, f.Args[0], func(s string, i int) error {
		sp, err := m.splitter(f, 1, i, "")
		if err != nil {
			return err
		}
		limit := 0
		if len(f.Args) > 2 {
			limit = int(f.Args[2].Int64(i))
		}
		return sp.split(s, limit, m.parts.Add)
	})
}

func (m *matcher) toMap(f *function.Frame) error {
	var entries, sides []string
	seen := map[string]bool{}
	return function.FillLists(f, func(out *vector.Vector, i int) error {
		between, err := m.splitter(f, 1, i, ",")
		if err != nil {
			return err
		}
		within, err := m.splitter(f, 2, i, ":")
		if err != nil {
			return err
		}
		if entries, err = between.appendParts(entries[:0], f.Args[0].Text(i), 0); err != nil {
			return err
		}
		clear(seen)
		for _, entry := range entries {
			if sides, err = within.appendParts(sides[:0], entry, 2); err != nil {
				return err
			}
			if seen[sides[0]] {
				return sqlerr.DuplicatedMapKey.New("the key %.100q occurs twice", sides[0])
			}
			seen[sides[0]] = true
			appendEntry(out, sides)
		}
		return nil
	})
}

func (sp splitter) appendParts(parts []string, s string, limit int) ([]string, error) {
	err := sp.split(s, limit, func(from, to int) { parts = append(parts, s[from:to]) })
	return parts, err
}

// appendEntry takes a key and, unless it is NULL, its value.
func appendEntry(entries *vector.Vector, sides []string) {
	row := entries.Len()
	entries.Resize(row + 1)
	for i, field := range entries.Fields() {
		if i < len(sides) {
			field.SetText(row, sides[i])
		} else {
			field.SetNull(row)
		}
	}
}
