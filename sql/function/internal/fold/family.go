// Package fold has the aggregates that most queries spend their time in: counts, sums and extremes.
package fold

import (
	"github.com/glintsql/glint/sql/function"
)

const over = " FROM VALUES (1), (2), (6), (NULL) AS t(n)"

// Family is the basic aggregate functions.
var Family = function.Family{Name: "Basic aggregates", Functions: []function.Function{
	{
		Name: "count", Usage: "count(*) or count(value[, ...])",
		Doc:       "The number of rows, or of those in which no given value is NULL.",
		Examples:  []function.Example{{SQL: "SELECT count(*)" + over, Want: "4"}, {SQL: "SELECT count(n)" + over, Want: "3"}},
		Aggregate: bindCount,
	},
	{
		Name: "sum", Usage: "sum(value)",
		Doc: "The sum of the numbers or intervals, or NULL if there are none. Integers give a bigint, and decimals gain ten digits. " +
			"A sum that its type cannot hold is an error.",
		Examples:  []function.Example{{SQL: "SELECT sum(n)" + over, Want: "9"}},
		Aggregate: summary{}.bind,
	},
	{
		Name: "try_sum", Usage: "try_sum(value)", Doc: "Like `sum`, but NULL on overflow.",
		Examples:  []function.Example{{SQL: "SELECT try_sum(n + 9223372036854775800)" + over, Want: "NULL"}},
		Aggregate: summary{lenient: true}.bind,
	},
	{
		Name: "avg", Aliases: []string{"mean"}, Usage: "avg(value)",
		Doc:       "The mean of the numbers or intervals, or NULL if there are none. Decimals gain four digits after the point; other numbers give a double.",
		Examples:  []function.Example{{SQL: "SELECT avg(n)" + over, Want: "3.0"}},
		Aggregate: BindMean,
	},
	{
		Name: "try_avg", Usage: "try_avg(value)", Doc: "Like `avg`, but NULL on overflow.",
		Examples:  []function.Example{{SQL: "SELECT try_avg(n * 1.0)" + over, Want: "3.00000"}},
		Aggregate: summary{mean: true, lenient: true}.bind,
	},
	{
		Name: "min", Usage: "min(value)", Doc: "The least value that is not NULL.",
		Examples:  []function.Example{{SQL: "SELECT min(n)" + over, Want: "1"}},
		Aggregate: extreme(-1).bind,
	},
	{
		Name: "max", Usage: "max(value)", Doc: "The greatest value that is not NULL. NaN is greater than any other number.",
		Examples:  []function.Example{{SQL: "SELECT max(n)" + over, Want: "6"}},
		Aggregate: extreme(1).bind,
	},
}}
