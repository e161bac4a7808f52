package pattern

import (
	"cmp"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/function/internal/regex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var regexpFunctions = []function.Function{
	{
		Name: "rlike", Aliases: []string{"regexp", "regexp_like"}, Usage: "str RLIKE regexp",
		Doc:      "Whether a regular expression, in Java's syntax, matches anywhere in the string.",
		Examples: []function.Example{{SQL: `'order 66' RLIKE r'\d+$'`, Want: "true"}},
		Scalar:   bindRlike,
	},
	{
		Name: "regexp_extract", Usage: "regexp_extract(str, regexp[, group])",
		Doc:      "A group of the first match, or '' if there is none. The default group is 1; 0 is the whole match.",
		Examples: []function.Example{{SQL: `regexp_extract('10-25', r'(\d+)-(\d+)', 2)`, Want: "25"}},
		Scalar:   bindRegexp(types.String, (*matcher).extract, 2, types.Int),
	},
	{
		Name: "regexp_extract_all", Usage: "regexp_extract_all(str, regexp[, group])",
		Doc:      "An array with a group of each match. The default group is 1; 0 is the whole match.",
		Examples: []function.Example{{SQL: `regexp_extract_all('a=1, b=2', r'(\w)=')`, Want: "[a, b]"}},
		Scalar:   bindRegexp(types.Array(types.String), (*matcher).extractAll, 2, types.Int),
	},
	{
		Name: "regexp_substr", Usage: "regexp_substr(str, regexp)", Doc: "The first match, or NULL if there is none or it is empty.",
		Examples: []function.Example{{SQL: `regexp_substr('room 101', r'\d+')`, Want: "101"}},
		Scalar:   bindRegexp(types.String, (*matcher).substring, 2),
	},
	{
		Name: "regexp_instr", Usage: "regexp_instr(str, regexp)", Doc: "The position, from 1, of the first match, or 0.",
		Examples: []function.Example{{SQL: `regexp_instr('room 101', r'\d')`, Want: "6"}},
		Scalar:   bindRegexp(types.Int, (*matcher).position, 2, types.Int), // Spark takes a group too, and ignores it
	},
	{
		Name: "regexp_count", Usage: "regexp_count(str, regexp)", Doc: "The number of matches.",
		Examples: []function.Example{{SQL: "regexp_count('banana', 'an')", Want: "2"}},
		Scalar:   bindRegexp(types.Int, (*matcher).count, 2),
	},
	{
		Name: "regexp_replace", Usage: "regexp_replace(str, regexp, replacement[, start])",
		Doc: "The string with the replacement in place of each match from the constant position start on. " +
			"In the replacement, $n and ${name} stand for groups, and a backslash makes the next character plain.",
		Examples: []function.Example{{SQL: `regexp_replace('Ann Lee', r'(\w+) (\w+)', '$2, $1')`, Want: "Lee, Ann"}},
		Scalar:   bindReplace,
	},
}

// matcher is the state of one kernel. Its first argument is the text and its second the pattern.
type matcher struct {
	compiled cache[regex.Regexp]
	parts    chars.Parts
}

func bindRegexp(result types.Type, kernel func(*matcher, *function.Frame) error, required int, more ...types.Type) function.Binder[function.Scalar] {
	return function.Fixed(result, function.Traits{}, func() function.Kernel {
		m := &matcher{compiled: cache[regex.Regexp]{compile: regex.Compile}}
		return func(f *function.Frame) error { return kernel(m, f) }
	}, required, append([]types.Type{types.String, types.String}, more...)...)
}

// pattern returns row i of an argument, compiled. A pattern that can be slow is not run for a query that has ended.
func (m *matcher) pattern(f *function.Frame, arg, i int) (*regex.Regexp, error) {
	re, err := m.compiled.get(f.Args[arg].Text(i))
	if err == nil && re.MayFail() {
		err = f.Task.Context.Err()
	}
	return re, err
}

// each calls yield with the matches of row i's pattern in s, until it returns false.
func (m *matcher) each(f *function.Frame, i int, s string, yield func(regex.Match) bool) error {
	re, err := m.pattern(f, 1, i)
	if err != nil {
		return err
	}
	return re.Each(s, yield)
}

func bindRlike(c *function.Call) (*function.Scalar, error) {
	s, err := bindRegexp(types.Boolean, (*matcher).matches, 2)(c)
	text := c.Constant(1, types.String)
	if err != nil || text == nil {
		return s, err
	}
	// A faulty pattern is left to fail on the first row that needs it.
	if re, err := regex.Compile(text.Text(0)); err == nil && !re.MayFail() {
		if s.Total = true; len(re.Needle()) > 1 {
			s.New = func() function.Kernel { return searchNeedle(text.Text(0)) }
		}
	}
	return s, nil
}

func (m *matcher) matches(f *function.Frame) error {
	return function.Fill(f, func(i int) (bool, error) {
		re, err := m.pattern(f, 1, i)
		if err != nil {
			return false, err
		}
		return re.Matches(f.Args[0].Text(i))
	})
}

// searchNeedle tries a pattern, which is known to compile and never fail, only on the rows that hold its needle.
func searchNeedle(pattern string) function.Kernel {
	re, _ := regex.Compile(pattern)
	return func(f *function.Frame) error {
		chars.MatchContaining(vector.Values[bool](f.Out), f.Args[0], re.Needle(), func(s string) bool {
			found, _ := re.Matches(s)
			return found
		})
		return nil
	}
}

// eachGroup calls yield with the bounds, in each match, of the group that row i asks for.
func (m *matcher) eachGroup(f *function.Frame, i int, s string, yield func(from, to int) bool) (fault error) {
	group := 1
	if len(f.Args) > 2 {
		group = int(f.Args[2].Int64(i))
	}
	err := m.each(f, i, s, func(match regex.Match) bool {
		if groups := len(match)/2 - 1; group < 0 || group > groups {
			fault = sqlerr.InvalidParameterValue.New("the regular expression %.200q has no group %d: it has %d, and 0 is the whole match", f.Args[1].Text(i), group, groups)
			return false
		}
		return yield(match.Group(group))
	})
	return cmp.Or(err, fault)
}

func (m *matcher) extract(f *function.Frame) error {
	return chars.FillParts(f, f.Args[0], func(s string, i int) (from, to int, err error) {
		err = m.eachGroup(f, i, s, func(start, end int) bool {
			from, to = start, end
			return false
		})
		return from, to, err
	})
}

func (m *matcher) extractAll(f *function.Frame) error {
	return m.parts.Fill(f, f.Args[0], func(s string, i int) error {
		return m.eachGroup(f, i, s, func(from, to int) bool {
			m.parts.Add(from, to)
			return true
		})
	})
}

// first returns the bounds of the first match, or -1 twice.
func (m *matcher) first(f *function.Frame, i int) (from, to int, err error) {
	from, to = -1, -1
	err = m.each(f, i, f.Args[0].Text(i), func(match regex.Match) bool {
		from, to = match.Group(0)
		return false
	})
	return from, to, err
}

func (m *matcher) substring(f *function.Frame) error {
	return chars.FillParts(f, f.Args[0], func(_ string, i int) (from, to int, err error) {
		if from, to, err = m.first(f, i); err == nil && from == to {
			err = function.ErrNull
		}
		return from, to, err
	})
}

func (m *matcher) position(f *function.Frame) error {
	return function.Fill(f, func(i int) (int32, error) {
		from, _, err := m.first(f, i)
		if from < 0 {
			return 0, err
		}
		return int32(chars.CountUTF16(f.Args[0].Text(i)[:from]) + 1), err
	})
}

func (m *matcher) count(f *function.Frame) error {
	return function.Fill(f, func(i int) (n int32, err error) {
		err = m.each(f, i, f.Args[0].Text(i), func(regex.Match) bool {
			n++
			return true
		})
		return n, err
	})
}

func bindReplace(c *function.Call) (*function.Scalar, error) {
	if start := c.Constant(3, types.Int); len(c.Args) == 4 && (c.Args[3].Const == nil || start != nil && start.Int64(0) < 1) {
		return nil, c.Mismatch("the start must be a constant of at least 1")
	}
	return bindRegexp(types.String, (*matcher).replace, 3, types.String, types.Int)(c)
}

func (m *matcher) replace(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		re, err := m.pattern(f, 1, i)
		if err != nil {
			return nil, err
		}
		s, start := f.Args[0].Text(i), 0
		if len(f.Args) > 3 && f.Args[3].Int64(i) > 1 {
			if start = chars.SkipUTF16(s, int(f.Args[3].Int64(i)-1)); start == len(s) {
				return append(buf, s...), nil
			}
		}
		return appendReplaced(append(buf, s[:start]...), re, s[start:], f.Args[2].Text(i))
	})
}

func appendReplaced(buf []byte, re *regex.Regexp, s, template string) (_ []byte, fault error) {
	done := 0
	err := re.Each(s, func(match regex.Match) bool {
		buf, fault = re.Expand(append(buf, s[done:match[0]]...), template, s, match)
		done = match[1]
		return fault == nil
	})
	return append(buf, s[done:]...), cmp.Or(err, fault)
}
