// Package pattern holds the functions that match LIKE patterns and regular expressions.
package pattern

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
)

// Family is the pattern functions.
var Family = function.Family{Name: "Pattern", Functions: slices.Concat(likeFunctions, regexpFunctions, splitFunctions)}
