package cast

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// storeFunctions make a value fit a table's column, whose name is their second argument.
var storeFunctions = []function.Function{
	{Name: "$store", Usage: "$store(value, column)", Internal: true, Scalar: bindStore},
	{Name: "$not_null", Usage: "$not_null(value, column)", Internal: true, Scalar: bindNotNull},
	{
		Name: "$limit_length", Usage: "$limit_length(str, column, length)", Internal: true,
		Scalar: function.Fixed(types.String, function.Traits{}, function.Stateless(limitLength), 3, types.String, types.String, types.Int),
	},
	{
		Name: "$pad", Usage: "$pad(str, length)", Internal: true,
		Scalar: function.Fixed(types.String, function.Traits{Total: true}, function.Stateless(pad), 2, types.String, types.Int),
	},
}

// bindStore is a cast to the call's target that blames the column for an overflow.
func bindStore(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	cast, err := Bind(c.Args[0].Type, c.Target, c.Env)
	if err != nil {
		return nil, err
	}
	return c.Bind(c.Target, func() function.Kernel {
		instance := cast.Instantiate(nil)
		return func(f *function.Frame) error {
			out, err := instance.Call(f.Rows, f.Args[0])
			if errors.Is(err, sqlerr.CastOverflow) || errors.Is(err, sqlerr.NumericValueOutOfRange) {
				return sqlerr.CastOverflowInTableInsert.New("a value of type %s does not fit column `%s`, which is %s; try_cast gives NULL instead",
					f.Args[0].Type(), f.Args[1].Text(0), f.Out.Type())
			} else if err == nil {
				f.Out.Alias(out)
			}
			return err
		}
	}, 2, c.Args[0].Type, types.String)
}

func bindNotNull(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	return function.Fixed(c.Args[0].Type, function.Traits{SeesNulls: true}, function.Stateless(func(f *function.Frame) error {
		for i, null := range f.Args[0].Nulls() {
			if null {
				return sqlerr.NotNullAssertViolation.New("column `%s` is NOT NULL, but a row has no value for it", f.Args[1].Text(i))
			}
		}
		return view(f)
	}), 2, c.Args[0].Type, types.String)(c)
}

// limitLength cuts the spaces that are past a length, and refuses anything else there.
func limitLength(f *function.Frame) error {
	spans := f.Args[0].Spans()
	f.Out.BorrowHeap(f.Args[0].Heap())
	return function.FillSpans(f, func(i int) (vector.Span, error) {
		text, span, limit := f.Args[0].Bytes(i), spans[i], int(f.Args[2].Int64(i))
		excess := utf8.RuneCount(text) - limit
		if excess > len(text)-len(bytes.TrimRight(text, " ")) {
			return span, sqlerr.ExceedLimitLength.New("column `%s` holds at most %d characters, but a value has %d", f.Args[1].Text(i), limit, limit+excess)
		}
		span.Len -= uint32(max(excess, 0))
		return span, nil
	})
}

// pad adds spaces up to a length. Unlike rpad, it never cuts.
func pad(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		buf = append(buf, f.Args[0].Bytes(i)...)
		for range int(f.Args[1].Int64(i)) - utf8.RuneCount(buf) {
			buf = append(buf, ' ')
		}
		return buf, nil
	})
}
