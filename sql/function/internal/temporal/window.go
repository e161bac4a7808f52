package temporal

import "github.com/glintsql/glint/sql/function"

var windowFunctions []function.Function
