// Package builtin gathers the functions that come with Glint.
package builtin

import (
	"sync"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/function/internal/collection"
	"github.com/glintsql/glint/sql/function/internal/digest"
	"github.com/glintsql/glint/sql/function/internal/fold"
	"github.com/glintsql/glint/sql/function/internal/misc"
	"github.com/glintsql/glint/sql/function/internal/numeric"
	"github.com/glintsql/glint/sql/function/internal/operator"
	"github.com/glintsql/glint/sql/function/internal/pattern"
	"github.com/glintsql/glint/sql/function/internal/ranking"
	"github.com/glintsql/glint/sql/function/internal/statistic"
	"github.com/glintsql/glint/sql/function/internal/structured"
	"github.com/glintsql/glint/sql/function/internal/syntax"
	"github.com/glintsql/glint/sql/function/internal/temporal"
	"github.com/glintsql/glint/sql/function/internal/text"
	"github.com/glintsql/glint/sql/function/internal/web"
)

// Registry returns the built-in functions. It is immutable, so all engines share it.
var Registry = sync.OnceValue(func() *function.Registry {
	return function.NewRegistry(
		numeric.Math,
		numeric.Formatting,
		operator.Comparison,
		operator.Arithmetic,
		operator.Bitwise,
		cast.Family,
		fold.Family,
		statistic.Family,
		ranking.Family,
		collection.Arrays,
		collection.Maps,
		collection.Structs,
		collection.HigherOrder,
		collection.Generators,
		syntax.Family,
		temporal.Family,
		text.Family,
		pattern.Family,
		web.Family,
		structured.JSON,
		structured.CSV,
		digest.Family,
		misc.Family,
	)
})
