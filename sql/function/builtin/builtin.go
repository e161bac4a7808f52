// Package builtin gathers the functions that come with Glint.
package builtin

import (
	"sync"

	"github.com/glintsql/glint/sql/function"
)

// Registry returns the built-in functions. It is immutable, so all engines share it.
var Registry = sync.OnceValue(func() *function.Registry {
	var families []function.Family
	return function.NewRegistry(families...)
})
