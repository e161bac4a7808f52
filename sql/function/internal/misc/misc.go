// Package misc holds the functions that tell of the session or the input, raise errors or make identifiers.
package misc

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Family is the miscellaneous functions.
var Family = function.Family{Name: "Miscellaneous", Functions: slices.Concat(sessionFunctions, errorFunctions, identifierFunctions)}

// dialectVersion is the release of Spark whose answers Glint gives, in the form of Spark's own: a
// release and a revision.
const dialectVersion = "4.1.2 glint"

var sessionFunctions = []function.Function{
	{
		Name: "current_catalog", Usage: "current_catalog()", Doc: "The name of the current catalog.",
		Examples: []function.Example{{SQL: "current_catalog()", Want: "spark_catalog"}},
		Scalar:   bindSetting(func(env *function.Env) string { return env.Catalog }),
	},
	{
		Name: "current_database", Aliases: []string{"current_schema"}, Usage: "current_database()", Doc: "The name of the current database.",
		Examples: []function.Example{{SQL: "current_database()", Want: "default"}},
		Scalar:   bindSetting(func(env *function.Env) string { return env.Database }),
	},
	{
		Name: "current_user", Aliases: []string{"user", "session_user"}, Usage: "current_user()", Doc: "The name of the session's user.",
		Examples: []function.Example{{SQL: "current_user()"}},
		Scalar:   bindSetting(func(env *function.Env) string { return env.User }),
	},
	{
		Name: "version", Usage: "version()", Doc: "The release of Spark whose dialect Glint speaks, and then the word glint.",
		Examples: []function.Example{{SQL: "version()", Want: dialectVersion}},
		Scalar:   bindSetting(func(*function.Env) string { return dialectVersion }),
	},
	{
		Name: "input_file_name", Usage: "input_file_name()", Doc: "The path of the file that the row is being read from, or ''.",
		Examples: []function.Example{{SQL: "length(input_file_name())", Want: "0"}},
		Scalar: function.Fixed(types.String, function.Traits{Total: true, Volatile: true}, function.Stateless(func(f *function.Frame) error {
			return fillWith(f, f.Task.File)
		}), 0),
	},
	{
		Name: "typeof", Usage: "typeof(expr)", Doc: "The name of the expression's type. The expression is not evaluated.",
		Examples: []function.Example{{SQL: "typeof(array(1.5))", Want: "array<decimal(2,1)>"}},
	},
}

func bindSetting(setting func(*function.Env) string) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		kernel := function.Stateless(func(f *function.Frame) error { return fillWith(f, setting(c.Env)) })
		return function.Fixed(types.String, function.Traits{Total: true}, kernel, 0)(c)
	}
}

// fillWith makes all rows share one copy of text.
func fillWith(f *function.Frame, text string) error {
	f.Out.BorrowHeap([]byte(text))
	return function.FillSpans(f, func(int) (vector.Span, error) { return vector.Span{Len: uint32(len(text))}, nil })
}

var errorFunctions = []function.Function{
	{
		Name: "raise_error", Usage: "raise_error(message)", Doc: "Fails the query with the message, if it is evaluated.",
		Examples: []function.Example{{SQL: "if(1 < 2, 'fine', raise_error('out of order'))", Want: "fine"}},
		Scalar: function.Fixed(types.Null, function.Traits{SeesNulls: true}, function.Stateless(func(f *function.Frame) error {
			if f.Rows == 0 {
				return nil
			}
			return raised(f.Args[0], 0)
		}), 1, types.String),
	},
	{
		Name: "assert_true", Usage: "assert_true(condition[, message])", Doc: "NULL if the condition is true; otherwise it fails the query.",
		Examples: []function.Example{{SQL: "assert_true(1 < 2, 'out of order')", Want: "NULL"}},
		Scalar: function.Strict(1, function.Fixed(types.Null, function.Traits{SeesNulls: true}, function.Stateless(assertTrue),
			1, types.Boolean, types.String)),
	},
}

func raised(messages *vector.Vector, i int) error {
	if messages.IsNull(i) {
		return sqlerr.UserRaisedException.New("null")
	}
	return sqlerr.UserRaisedException.New("%s", messages.Text(i))
}

func assertTrue(f *function.Frame) error {
	for i, holds := range vector.Values[bool](f.Args[0]) {
		switch {
		case holds && !f.Args[0].IsNull(i):
		case len(f.Args) > 1:
			return raised(f.Args[1], i)
		default:
			return sqlerr.UserRaisedException.New("the condition of `assert_true` is not true")
		}
	}
	return nil
}
