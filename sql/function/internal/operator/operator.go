// Package operator implements the comparisons, arithmetic and bitwise operators. They are the
// engine's hottest functions, so their kernels loop over slices and look for failures a batch at a time.
package operator

import (
	"slices"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The families.
var (
	Comparison = function.Family{Name: "Comparison", Functions: slices.Concat(comparisons, predicates, extremes)}
	Arithmetic = function.Family{Name: "Arithmetic", Functions: slices.Concat(binaryArithmetic, unaryArithmetic, means)}
	Bitwise    = function.Family{Name: "Bitwise", Functions: bitwiseFunctions}
)

// total returns a scalar that cannot fail and keeps no state.
func total(k function.Kernel, result types.Type, params ...types.Type) *function.Scalar {
	return &function.Scalar{
		Signature: function.Signature{Params: params, Result: result},
		Traits:    function.Traits{Total: true},
		New:       function.Stateless(k),
	}
}

// operands finds the two arguments of an operator, of which one may be a constant that frames omit.
type operands struct{ left, right *vector.Vector }

// omitConstant leaves the constant out of s's frames, if c has just one and it is not NULL.
func omitConstant(c *function.Call, s *function.Scalar) operands {
	o := operands{c.Constant(0, s.Params[0]), c.Constant(1, s.Params[1])}
	if o == (operands{}) || c.Args[0].Const != nil && c.Args[1].Const != nil {
		return operands{}
	}
	s.OmitConstants(c)
	return o
}

func (o operands) of(f *function.Frame) (left, right side) {
	switch {
	case o.left != nil:
		return side{o.left, 0}, side{f.Args[0], 1}
	case o.right != nil:
		return side{f.Args[0], 1}, side{o.right, 0}
	default:
		return side{f.Args[0], 1}, side{f.Args[1], 1}
	}
}

// side is a column or a constant: the value for row i is at i*step.
type side struct {
	*vector.Vector
	step int
}

func (s side) isConstant() bool { return s.step == 0 }

func (s side) isWide() bool { return s.Layout() == vector.Int128Layout }

// exact returns the value of an integer or a decimal for row i.
func (s side) exact(i int) decimal.Scaled {
	if s.Type().IsIntegral() {
		return decimal.Scaled{Value: decimal.FromInt64(s.Int64(i * s.step))}
	}
	return decimal.Scaled{Value: s.Decimal(i * s.step), Scale: s.Type().Scale()}
}

func isExact(t types.Type) bool { return t.IsIntegral() || t.Kind() == types.DecimalKind }

// byWidth picks, from the instances of a generic function, the one for an integer layout.
func byWidth[F any](t types.Type, int8s, int16s, int32s, int64s F) F {
	return [...]F{int8s, int16s, int32s, int64s}[vector.LayoutOf(t)-vector.Int8Layout]
}

// bit is 1 for true. It compiles to no branch, unlike && and ||.
func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
