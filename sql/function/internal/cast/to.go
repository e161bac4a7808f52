package cast

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

// To returns the binder of a function that casts its one argument to type t.
func To(t types.Type) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) { return bindCall(c, t, false) }
}
