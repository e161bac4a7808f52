package text

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var padFunctions = []function.Function{
	{
		Name: "lpad", Usage: "lpad(str, len[, pad])",
		Doc: "The string or binary, cut to len or filled up to it on the left with copies of pad. " +
			"The default pad is a space, or a zero byte for a binary.",
		Examples: []function.Example{{SQL: "lpad('7', 3, '0')", Want: "007"}},
		Scalar:   bindPad(true),
	},
	{
		Name: "rpad", Usage: "rpad(str, len[, pad])", Doc: "Like `lpad`, but fills on the right.",
		Examples: []function.Example{{SQL: "rpad('ab', 5, '.-')", Want: "ab.-."}},
		Scalar:   bindPad(false),
	},
	{
		Name: "repeat", Usage: "repeat(str, n)", Doc: "The string n times over.",
		Examples: []function.Example{{SQL: "repeat('ab', 3)", Want: "ababab"}},
		Scalar:   bindRepeat(func(f *function.Frame, i int) string { return f.Args[0].Text(i) }, types.String, types.Int),
	},
	{
		Name: "space", Usage: "space(n)", Doc: "A string of n spaces.",
		Examples: []function.Example{{SQL: "'a' || space(2) || 'b'", Want: "a  b"}},
		Scalar:   bindRepeat(func(*function.Frame, int) string { return " " }, types.Int),
	},
}

// sized refuses a batch whose rows, of at least size bytes each, are too much together, before it builds any.
func sized(size func(f *function.Frame, i int) int64, row chars.Builder) func() function.Kernel {
	return function.Stateless(func(f *function.Frame) error {
		sum := int64(0)
		for i := 0; i < f.Rows && sum <= vector.MaxHeap; i++ {
			if !f.Skip(i) {
				sum += max(0, size(f, i))
			}
		}
		if err := chars.CheckBatch(f, sum); err != nil {
			return err
		}
		return row.Kernel(f)
	})
}

// bindRepeat binds a function whose last argument says how often to repeat a unit.
func bindRepeat(unit func(f *function.Frame, i int) string, params ...types.Type) function.Binder[function.Scalar] {
	last := len(params) - 1
	size := func(f *function.Frame, i int) int64 { return int64(len(unit(f, i))) * f.Args[last].Int64(i) }
	return function.Fixed(types.String, function.Traits{}, sized(size, func(buf []byte, f *function.Frame, i int) ([]byte, error) {
		return appendRepeated(buf, unit(f, i), f.Args[last].Int64(i))
	}), len(params), params...)
}

func bindPad(left bool) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(2, 3); err != nil {
			return nil, err
		}
		t := textType(slices.Delete(slices.Clone(c.Args), 1, 2))
		p := padder{left: left, pad: " ", count: chars.Count, skip: chars.Skip}
		if t == types.Binary {
			p.pad, p.count, p.skip = "\x00", func(s string) int { return len(s) }, func(s string, n int) int { return min(len(s), n) }
		}
		return c.Bind(t, sized(paddedSize, p.row), 2, t, types.Int, t)
	}
}

func paddedSize(f *function.Frame, i int) int64 {
	if len(f.Args) > 2 && f.Args[2].Text(i) == "" {
		return 0
	}
	return f.Args[1].Int64(i)
}

// padder counts in characters or in bytes.
type padder struct {
	left  bool
	pad   string
	count func(s string) int
	skip  func(s string, n int) int
}

func (p padder) row(buf []byte, f *function.Frame, i int) ([]byte, error) {
	s, size := f.Args[0].Text(i), max(0, int(f.Args[1].Int64(i)))
	if len(f.Args) > 2 {
		p.pad = f.Args[2].Text(i)
	}
	missing, padSize := size-p.count(s), p.count(p.pad)
	if missing <= 0 || padSize == 0 {
		return append(buf, s[:p.skip(s, size)]...), nil
	}
	if !p.left {
		buf, s = append(buf, s...), ""
	}
	buf, err := appendRepeated(buf, p.pad, int64(missing/padSize))
	return append(append(buf, p.pad[:p.skip(p.pad, missing%padSize)]...), s...), err
}

func appendRepeated(buf []byte, s string, times int64) ([]byte, error) {
	size := int64(len(s)) * times
	if err := chars.CheckSize(int64(len(buf)) + size); err != nil || size <= 0 {
		return buf, err
	}
	buf = slices.Grow(buf, int(size))
	run := buf[len(buf):][:size]
	for done := copy(run, s); done < len(run); {
		done += copy(run[done:], run[:done])
	}
	return buf[:len(buf)+len(run)], nil
}
