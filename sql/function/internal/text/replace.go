package text

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
)

var replaceFunctions = []function.Function{
	{
		Name: "replace", Usage: "replace(str, old[, new])", Doc: "The string with new, or nothing, in place of each occurrence of old.",
		Examples: []function.Example{{SQL: "replace('a-b-c', '-', '+')", Want: "a+b+c"}},
		Scalar: builder(total, func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			replacement := ""
			if len(f.Args) > 2 {
				replacement = f.Args[2].Text(i)
			}
			return appendReplaced(buf, f.Args[0].Text(i), f.Args[1].Text(i), replacement)
		}, 2, types.String, types.String, types.String),
	},
	{
		Name: "quote", Usage: "quote(str)", Doc: "The string in single quotes, with a backslash before each single quote in it.",
		Examples: []function.Example{{SQL: `quote("it's")`, Want: `'it\'s'`}},
		Scalar: builder(total, func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			buf, err := appendReplaced(append(buf, '\''), f.Args[0].Text(i), `'`, `\'`)
			return append(buf, '\''), err
		}, 1, types.String),
	},
	{
		Name: "overlay", Usage: "overlay(str PLACING new FROM pos [FOR len])",
		Doc:      "The string or binary with new in place of the len characters or bytes from pos on. The default len is that of new.",
		Examples: []function.Example{{SQL: "overlay('2024-01-31' PLACING '12' FROM 6)", Want: "2024-12-31"}},
		Scalar:   bindOverlay,
	},
	{
		Name: "translate", Usage: "translate(str, from, to)",
		Doc:      "The string with each character of from changed to the one at the same place in to, or dropped if to is shorter.",
		Examples: []function.Example{{SQL: "translate('1,5 %', ', ', '.')", Want: "1.5%"}},
		Scalar:   function.Fixed(types.String, total, newTranslate, 3, types.String, types.String, types.String),
	},
	{
		Name: "mask", Usage: "mask(str[, upperChar[, lowerChar[, digitChar[, otherChar]]]])",
		Doc: "The string with its capitals, small letters, digits and other characters each changed to one constant character. " +
			"The defaults are 'X', 'x', 'n' and NULL, which leaves them as they are.",
		Examples: []function.Example{{SQL: "mask('Ab-12')", Want: "Xx-nn"}, {SQL: "mask('Ab-12', NULL, NULL, '*')", Want: "Ab-**"}},
		Scalar:   function.Strict(function.Variadic, bindMask),
	},
}

func appendReplaced(buf []byte, s, old, replacement string) ([]byte, error) {
	if growth := len(replacement) - len(old); old != "" && int64(len(s))*int64(growth) > chars.MaxValue {
		if err := chars.CheckSize(int64(len(s)) + int64(strings.Count(s, old))*int64(growth)); err != nil {
			return nil, err
		}
	}
	for old != "" {
		at := strings.Index(s, old)
		if at < 0 {
			break
		}
		buf, s = append(append(buf, s[:at]...), replacement...), s[at+len(old):]
	}
	return append(buf, s...), nil
}

func bindOverlay(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(3, 4); err != nil {
		return nil, err
	}
	t, first, second := types.String, c.Args[0].Type, c.Args[1].Type
	if first == types.Binary || second == types.Binary {
		if t = types.Binary; first != second && first != types.Null && second != types.Null {
			return nil, c.Mismatch("both values must be strings, or both binaries")
		}
	}
	return function.Fixed(t, total, chars.Build(overlay), 3, t, t, types.Int, types.Int)(c)
}

func overlay(buf []byte, f *function.Frame, i int) ([]byte, error) {
	s, replacement, pos := f.Args[0].Text(i), f.Args[1].Text(i), int(f.Args[2].Int64(i))
	bytewise, length := f.Args[0].Type() == types.Binary, len(replacement)
	if len(f.Args) > 3 && f.Args[3].Int64(i) >= 0 {
		length = int(f.Args[3].Int64(i))
	} else if !bytewise {
		length = chars.Count(replacement)
	}
	_, headEnd := unitRange(s, bytewise, 1, pos-1)
	tailStart, _ := unitRange(s, bytewise, pos+length, math.MaxInt32)
	return append(append(append(buf, s[:headEnd]...), replacement...), s[tailStart:]...), nil
}

// translation maps characters to others, or to zero for those that are dropped.
type translation struct {
	from, to string
	ascii    [utf8.RuneSelf]rune // -1 for a character that stays
	others   map[rune]rune
}

func newTranslation(from, to string) *translation {
	t := &translation{from: strings.Clone(from), to: strings.Clone(to), others: map[rune]rune{}}
	for r := range t.ascii {
		t.ascii[r] = -1
	}
	targets := []rune(to)
	for i, r := range slices.Backward([]rune(from)) { // so that the first mention of a character wins
		target := rune(0)
		if i < len(targets) {
			target = targets[i]
		}
		if r < utf8.RuneSelf {
			t.ascii[r] = target
		} else {
			t.others[r] = target
		}
	}
	return t
}

func (t *translation) append(buf []byte, s string) []byte {
	for _, r := range s {
		var target rune
		var changes bool
		if r < utf8.RuneSelf {
			target, changes = t.ascii[r], t.ascii[r] >= 0
		} else {
			target, changes = t.others[r]
		}
		if !changes {
			buf = utf8.AppendRune(buf, r)
		} else if target != 0 {
			buf = utf8.AppendRune(buf, target)
		}
	}
	return buf
}

func newTranslate() function.Kernel {
	t := newTranslation("", "")
	return chars.Builder(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
		if from, to := f.Args[1].Text(i), f.Args[2].Text(i); from != t.from || to != t.to {
			t = newTranslation(from, to)
		}
		return t.append(buf, f.Args[0].Text(i)), nil
	}).Kernel
}

// masks has what stands for capitals, small letters, digits and the rest; "" leaves them.
type masks [4]string

func bindMask(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(1, slices.Repeat([]types.Type{types.String}, 5)...)
	if err != nil {
		return nil, err
	}
	m := masks{"X", "x", "n", ""}
	for i, arg := range c.Args[1:] {
		m[i] = ""
		char := c.Constant(i+1, types.String)
		if arg.Const == nil || char != nil && chars.Count(char.Text(0)) != 1 {
			return nil, c.Mismatch("argument %d must be one constant character, or NULL", i+2)
		} else if char != nil {
			m[i] = char.Text(0)
		}
	}
	return builder(function.Traits{SeesNulls: true, Total: true}, m.row, 1, params...)(c)
}

func (m masks) row(buf []byte, f *function.Frame, i int) ([]byte, error) {
	if f.Args[0].IsNull(i) {
		return nil, function.ErrNull
	}
	for _, r := range f.Args[0].Text(i) {
		mask := m[3]
		switch {
		case utf16.RuneLen(r) == 2: // Spark masks each half of a surrogate pair, as one of the rest
			buf = append(buf, mask...)
		case unicode.IsUpper(r):
			mask = m[0]
		case unicode.IsLower(r):
			mask = m[1]
		case unicode.IsDigit(r):
			mask = m[2]
		}
		if buf = append(buf, mask...); mask == "" {
			buf = utf8.AppendRune(buf, r)
		}
	}
	return buf, nil
}
