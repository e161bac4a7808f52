// Package collection holds the functions on arrays, maps and structs, the higher-order functions
// and the generators.
//
// Kernels never handle values one at a time. They decide which elements the result holds, as a list
// of positions, and gather those once for the whole batch; where only the spans change, they borrow
// the elements instead. So one kernel serves every element type.
package collection

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
)

// The families of this package.
var (
	Arrays = function.Family{Name: "Array", Functions: slices.Concat(
		buildFunctions, sequenceFunctions, accessFunctions, searchFunctions, editFunctions, setFunctions, sortFunctions,
	)}
	Maps        = function.Family{Name: "Map", Functions: mapFunctions}
	Structs     = function.Family{Name: "Struct", Functions: structFunctions}
	HigherOrder = function.Family{Name: "Higher-order", Functions: slices.Concat(transformFunctions, reduceFunctions, comparatorFunctions)}
	Generators  = function.Family{Name: "Generator", Functions: generatorFunctions}
)
