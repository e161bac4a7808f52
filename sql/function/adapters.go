package function

import (
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The adapters in this file make kernels from functions of single values. They cost an indirect
// call a row; the hottest functions write their own loops.

// Value is the Go type of a SQL value: that of its layout, Int128 for any decimal, and string for
// strings and binaries. A string argument borrows its vector's memory.
type Value interface {
	bool | int8 | int16 | int32 | int64 | float32 | float64 | decimal.Int128 | vector.Calendar | string
}

// Reader gives a kernel an argument's values as a slice. The zero value is ready for use.
type Reader[T Value] struct{ scratch []T }

// Read returns the values of a flat vector. They are valid until the next Read.
func (r *Reader[T]) Read(v *vector.Vector) []T {
	switch scratch := any(&r.scratch).(type) {
	case *[]string:
		*scratch = (*scratch)[:0]
		for i := range v.Len() {
			*scratch = append(*scratch, v.Text(i))
		}
	case *[]decimal.Int128:
		*scratch = (*scratch)[:0]
		for i := range v.Len() {
			*scratch = append(*scratch, v.Decimal(i))
		}
	default:
		return vector.Values[T](v)
	}
	return r.scratch
}

// Fill sets each row of f.Out that is not skipped to value(i). An error goes to [Frame.Fail].
func Fill[R Value](f *Frame, value func(i int) (R, error)) error {
	switch value := any(value).(type) {
	case func(int) (string, error):
		return fill(f, value, f.Out.SetText)
	case func(int) (decimal.Int128, error):
		return fill(f, value, f.Out.SetDecimal)
	}
	out := vector.Values[R](f.Out)
	return fill(f, value, func(i int, r R) { out[i] = r })
}

// FillBytes is Fill for text that is built piece by piece: value appends row i to an empty buf.
func FillBytes(f *Frame, value func(buf []byte, i int) ([]byte, error)) error {
	return fill(f, func(i int) ([]byte, error) {
		if err := f.CheckBulk(int64(len(f.Out.Heap()))); err != nil {
			return nil, err
		}
		row, err := value(f.scratch[:0], i)
		if cap(row) > cap(f.scratch) {
			f.scratch = make([]byte, 0, 2*len(row))
		}
		return row, err
	}, f.Out.SetBytes)
}

func fill[R any](f *Frame, value func(int) (R, error), set func(int, R)) error {
	for i := range f.Rows {
		if f.Skip(i) {
			continue
		}
		if r, err := value(i); err == nil {
			set(i, r)
		} else if err := f.Fail(i, err); err != nil {
			return err
		}
	}
	return nil
}

// Unary adapts a function that cannot fail.
func Unary[A, R Value](a, result types.Type, fn func(A) R) *Scalar {
	s := UnaryErr(a, result, func(x A) (R, error) { return fn(x), nil })
	s.Total = true
	return s
}

// Binary adapts a function of two arguments that cannot fail.
func Binary[A, B, R Value](a, b, result types.Type, fn func(A, B) R) *Scalar {
	s := BinaryErr(a, b, result, func(x A, y B) (R, error) { return fn(x, y), nil })
	s.Total = true
	return s
}

// UnaryErr adapts a function that may fail, or return [ErrNull].
func UnaryErr[A, R Value](a, result types.Type, fn func(A) (R, error)) *Scalar {
	return &Scalar{Signature: Signature{[]types.Type{a}, result}, New: func() Kernel {
		var first Reader[A]
		return func(f *Frame) error {
			x := first.Read(f.Args[0])
			return Fill(f, func(i int) (R, error) { return fn(x[i]) })
		}
	}}
}

// BinaryErr is UnaryErr for two arguments.
func BinaryErr[A, B, R Value](a, b, result types.Type, fn func(A, B) (R, error)) *Scalar {
	return &Scalar{Signature: Signature{[]types.Type{a, b}, result}, New: func() Kernel {
		var first Reader[A]
		var second Reader[B]
		return func(f *Frame) error {
			x, y := first.Read(f.Args[0]), second.Read(f.Args[1])
			return Fill(f, func(i int) (R, error) { return fn(x[i], y[i]) })
		}
	}}
}

// TernaryErr is UnaryErr for three arguments.
func TernaryErr[A, B, C, R Value](a, b, c, result types.Type, fn func(A, B, C) (R, error)) *Scalar {
	return &Scalar{Signature: Signature{[]types.Type{a, b, c}, result}, New: func() Kernel {
		var first Reader[A]
		var second Reader[B]
		var third Reader[C]
		return func(f *Frame) error {
			x, y, z := first.Read(f.Args[0]), second.Read(f.Args[1]), third.Read(f.Args[2])
			return Fill(f, func(i int) (R, error) { return fn(x[i], y[i], z[i]) })
		}
	}}
}
