// Package text holds the functions on strings and binaries that take no pattern.
package text

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
)

// Family is the string functions.
var Family = function.Family{Name: "String", Functions: slices.Concat(
	measureFunctions, caseFunctions, substringFunctions, trimFunctions, concatFunctions, searchFunctions,
	padFunctions, replaceFunctions, wordFunctions, charsetFunctions, base64Functions, formatFunctions,
)}

var total = function.Traits{Total: true}

// stringOrBinary binds a call on binaries if its first n arguments all are, and otherwise on strings.
func stringOrBinary(n int, bind func(t types.Type) function.Binder[function.Scalar]) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		return bind(textType(c.Args[:min(n, len(c.Args))]))(c)
	}
}

// textType is binary if there are arguments and all are binary, and otherwise string.
func textType(args []function.Arg) types.Type {
	if len(args) == 0 || slices.ContainsFunc(args, func(a function.Arg) bool { return a.Type != types.Binary }) {
		return types.String
	}
	return types.Binary
}

// builder binds a function whose string result is built a row at a time.
func builder(traits function.Traits, row chars.Builder, required int, params ...types.Type) function.Binder[function.Scalar] {
	return function.Fixed(types.String, traits, chars.Build(row), required, params...)
}
