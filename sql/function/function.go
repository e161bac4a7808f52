// Package function defines how SQL functions are declared, bound and run.
//
// A [Function] is an entry of a [Registry]. Binding it to the types and constants of one [Call]
// settles the parameter types, the result type and the kernel. The analyzer then casts the arguments
// to the parameter types. A plan keeps only the name, so the call is bound again where it runs:
// binding with the parameter types must give the same signature once more.
package function

import (
	"github.com/glintsql/glint/sql/types"
)

// Function is a registry entry. It sets one of Scalar, Aggregate, Window and Macro, or none if the
// analyzer implements it as syntax. An aggregate may also set Window, as a faster way under OVER.
type Function struct {
	Name    string
	Aliases []string
	// Usage shows the arguments, as in "substring(str, pos[, len])".
	Usage    string
	Doc      string
	Examples []Example
	// Internal keeps an entry that only the analyzer and the optimizer call out of listings and docs.
	Internal bool

	Scalar    Binder[Scalar]
	Aggregate Binder[Aggregate]
	Window    Binder[Window]
	Macro     *Macro

	// Generator is set, beside Scalar, for a function that makes rows. The scalar returns an
	// array<struct<...>>: each element becomes a row, and each field a column of that name.
	Generator Generator
	// LambdaParams is set for a higher-order function. It returns the parameter types of the lambda
	// that comes after the given arguments and declares arity parameters.
	LambdaParams func(before []Arg, arity int) ([]types.Type, error)
}

// Example is an expression, or a whole query if it starts with SELECT, and its one value cast to
// a string ("NULL" for NULL). Examples run as tests. Want is empty where the value varies.
type Example struct{ SQL, Want string }

// Macro defines a function by a SQL expression over its parameters.
type Macro struct {
	Params []string
	Body   string
}

// Generator says whether a function makes rows, and what becomes of an input row that makes none.
type Generator uint8

// The kinds of generator.
const (
	NoGenerator    Generator = iota
	InnerGenerator           // the input row is dropped
	OuterGenerator           // the input row is kept, with NULLs
)

// Binder settles one call of a function, or says why its arguments do not fit.
type Binder[T any] func(*Call) (*T, error)

// Signature is what a bound call takes and gives. It has one parameter for each argument; that of a
// lambda is the type to which its body is cast.
type Signature struct {
	Params []types.Type
	Result types.Type
}
