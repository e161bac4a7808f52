package statistic

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
)

// Family is the further aggregate functions.
var Family = function.Family{
	Name:      "Further aggregates",
	Functions: slices.Concat(logical, picking, collecting, momentFunctions, percentiles, []function.Function{approxDistinct, histogram}),
}
