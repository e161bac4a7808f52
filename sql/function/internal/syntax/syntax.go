// Package syntax lists the functions that have no kernel: those that the analyzer implements as
// forms of the language, and those that are defined by a SQL expression.
package syntax

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
)

// Family holds the functions.
var Family = function.Family{Name: "Conditionals and special forms", Functions: slices.Concat(forms, macros)}

func example(sql, want string) []function.Example { return []function.Example{{SQL: sql, Want: want}} }

var forms = []function.Function{
	{
		Name: "and", Usage: "a AND b",
		Doc:      "False if either operand is false; otherwise NULL if either is NULL; otherwise true.",
		Examples: example("NULL AND false", "false"),
	},
	{
		Name: "or", Usage: "a OR b",
		Doc:      "True if either operand is true; otherwise NULL if either is NULL; otherwise false.",
		Examples: example("NULL OR true", "true"),
	},
	{
		Name: "between", Usage: "value [NOT] BETWEEN low AND high",
		Doc:      "Whether value >= low and value <= high.",
		Examples: example("7 BETWEEN 1 AND 7", "true"),
	},
	{
		Name: "case", Usage: "CASE value WHEN candidate THEN result ... [ELSE otherwise] END",
		Doc:      "The result for the first candidate that equals the value. If none does, it is otherwise, or NULL.",
		Examples: example("CASE 2 WHEN 1 THEN 'one' WHEN 2 THEN 'two' END", "two"),
	},
	{
		Name: "when", Usage: "CASE WHEN condition THEN result ... [ELSE otherwise] END",
		Doc:      "The result for the first condition that is true. If none is, it is otherwise, or NULL. Only that result is evaluated.",
		Examples: example("CASE WHEN 0 > 1 THEN 1 / 0 ELSE 5 END", "5.0"),
	},
	{
		Name: "if", Usage: "if(condition, then, otherwise)",
		Doc:      "The second argument if the condition is true, and the third if it is false or NULL.",
		Examples: example("if(2 > 3, 'up', 'down')", "down"),
	},
	{
		Name: "coalesce", Usage: "coalesce(value, ...)",
		Doc:      "The first argument that is not NULL. Those after it are not evaluated.",
		Examples: example("coalesce(NULL, 4, 9)", "4"),
	},
	{
		Name: "struct", Usage: "struct(value [AS name], ...)",
		Doc:      "A struct of the values. A field is named after its alias or its column, or else col1, col2 and so on.",
		Examples: example("struct(3 AS x, 'y').col2", "y"),
	},
	{
		Name: "grouping", Usage: "grouping(key)",
		Doc:      "With ROLLUP, CUBE or GROUPING SETS: 1 in the rows that total over the key, and 0 in those grouped by it.",
		Examples: example("SELECT grouping(id) FROM range(2) GROUP BY ROLLUP (id) HAVING count(*) = 2", "1"),
	},
	{
		Name: "grouping_id", Usage: "grouping_id([key, ...])",
		Doc:      "The grouping of every key as the bits of one number, the first key highest. Arguments, if given, must be all the keys in order.",
		Examples: example("SELECT grouping_id() FROM range(2) GROUP BY CUBE (id, -id) HAVING count(*) = 2", "3"),
	},
	{
		Name: "range", Usage: "FROM range([start, ]end[, step[, partitions]])",
		Doc:      "A table whose bigint column id counts from start, by default 0, up to but not including end. The engine chooses the partitions itself.",
		Examples: example("SELECT sum(id) FROM range(10, 0, -4)", "18"),
	},
}

var macros = []function.Function{
	{
		Name: "nvl", Aliases: []string{"ifnull"}, Usage: "nvl(value, fallback)",
		Doc:      "The value, or the fallback if it is NULL.",
		Examples: example("nvl(NULL, 'none')", "none"),
		Macro:    &function.Macro{Params: []string{"value", "fallback"}, Body: "coalesce(value, fallback)"},
	},
	{
		Name: "nvl2", Usage: "nvl2(value, present, absent)",
		Doc:      "The second argument if the value is not NULL, and otherwise the third.",
		Examples: example("nvl2(0, 'known', 'unknown')", "known"),
		Macro:    &function.Macro{Params: []string{"value", "present", "absent"}, Body: "if(value IS NOT NULL, present, absent)"},
	},
	{
		Name: "nullif", Usage: "nullif(value, other)",
		Doc:      "NULL if the value equals the other, and otherwise the value.",
		Examples: example("nullif('n/a', 'n/a')", "NULL"),
		Macro:    &function.Macro{Params: []string{"value", "other"}, Body: "if(value = other, NULL, value)"},
	},
	{
		Name: "nullifzero", Usage: "nullifzero(value)",
		Doc:      "NULL if the value is zero, and otherwise the value.",
		Examples: example("6 / nullifzero(0)", "NULL"),
		Macro:    &function.Macro{Params: []string{"value"}, Body: "if(value = 0, NULL, value)"},
	},
	{
		Name: "zeroifnull", Usage: "zeroifnull(value)",
		Doc:      "Zero if the value is NULL, and otherwise the value.",
		Examples: example("zeroifnull(NULL) + 1", "1"),
		Macro:    &function.Macro{Params: []string{"value"}, Body: "coalesce(value, 0)"},
	},
}
