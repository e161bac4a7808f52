package operator

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var means = []function.Function{{
	Name: "$mean", Usage: "$mean(sum, count)", Internal: true, Scalar: bindMean,
	Doc: "The average of decimals from their sum and count. Unlike a division and a cast, it rounds only once.",
}}

// bindMean takes the result type from the call's target.
func bindMean(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) != 2 || c.Args[0].Type.Kind() != types.DecimalKind || c.Target.Kind() != types.DecimalKind {
		return nil, c.Mismatch("it takes the sum and the count of decimals")
	}
	d := newDivision(c, sqlerr.DivideByZero, c.Args[0].Type, types.BigInt, c.Target)
	d.Total = d.Result.Precision() < types.MaxPrecision // a mean is no greater than the greatest value
	return d.with(divideDecimals), nil
}
