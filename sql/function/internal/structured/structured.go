// Package structured holds the functions that read and write JSON and CSV text.
package structured

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
)

// The families.
var (
	JSON = function.Family{Name: "JSON", Functions: slices.Concat(lookupFunctions, jsonFunctions)}
	CSV  = function.Family{Name: "CSV", Functions: csvFunctions}
)

var total = function.Traits{Total: true}

// prepared returns a Scalar.New from a constructor whose faults depend on the call alone, having tried it once.
func prepared(newKernel func() (function.Kernel, error)) (func() function.Kernel, error) {
	_, err := newKernel()
	return func() function.Kernel {
		kernel, _ := newKernel()
		return kernel
	}, err
}
