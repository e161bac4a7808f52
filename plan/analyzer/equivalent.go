package analyzer

import (
	"reflect"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// mirrors gives, for a binary operator, the one that means the same with its operands exchanged.
var mirrors = map[string]string{
	"+": "+", "*": "*", "&": "&", "|": "|", "^": "^", "=": "=", "<=>": "<=>", "<": ">", ">": "<", "<=": ">=", ">=": "<=",
}

// equivalent is like Equal, but lets operands be exchanged and the parameters of lambdas be renamed.
// It decides whether an expression repeats a key of GROUP BY.
func equivalent(x, y *plan.Expr) bool {
	switch {
	case x.Kind != y.Kind || x.Type != y.Type || len(x.Args) != len(y.Args) || x.Seed != y.Seed || x.TimeZone != y.TimeZone || x.Query != y.Query:
		return false
	case x.Kind == plan.ColumnExpr, x.Kind == plan.LiteralExpr:
		return x.Equal(y)
	case x.Kind == plan.LambdaExpr:
		renamed := map[plan.ColumnID]*plan.Expr{}
		for i, param := range y.Args[1:] {
			renamed[param.ID] = x.Args[i+1]
		}
		return equivalent(x.Args[0], substitute(y.Args[0], renamed))
	case x.Name == y.Name && slices.EqualFunc(x.Args, y.Args, equivalent):
		return true
	default:
		mirror, ok := mirrors[x.Name]
		return ok && mirror == y.Name && x.Args[0].Equal(y.Args[1]) && x.Args[1].Equal(y.Args[0])
	}
}

// fingerprint returns a number that equivalent expressions share. It looks only depth levels deep, so
// that asking it of every part of an expression stays linear.
func fingerprint(e *plan.Expr, depth int) uint64 {
	if len(e.Args) == 0 {
		return e.Hash()
	}
	sum := uint64(e.Kind)
	if depth > 0 && e.Kind != plan.LambdaExpr {
		for _, arg := range e.Args {
			sum += fingerprint(arg, depth-1)
		}
	}
	return vector.HashInt64(int64(sum))
}

func isChain(e *plan.Expr) bool {
	return e.Kind == plan.AndExpr || e.Kind == plan.OrExpr || e.IsCall("concat")
}

// findRun returns where the operands of the chain part stand in a row among those of whole, or -1. That is
// how a chain such as a || b || c holds a || b, now that it is one flat call.
func findRun(whole, part *plan.Expr) int {
	if whole.Kind != part.Kind || whole.Name != part.Name || whole.Type != part.Type || len(part.Args) == 0 {
		return -1
	}
	for i := range len(whole.Args) - len(part.Args) + 1 {
		if slices.EqualFunc(whole.Args[i:i+len(part.Args)], part.Args, equivalent) {
			return i
		}
	}
	return -1
}

// sameSyntax reports whether two parts of syntax trees are written alike, wherever they are.
func sameSyntax(x, y reflect.Value) bool {
	if !x.IsValid() || !y.IsValid() {
		return x.IsValid() == y.IsValid()
	}
	switch t := x.Type(); {
	case t != y.Type():
		return false
	case t == reflect.TypeFor[sqlerr.Pos]():
		return true
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Interface:
		return sameSyntax(x.Elem(), y.Elem())
	case t.Kind() == reflect.Slice:
		return x.Len() == y.Len() && sameParts(x.Len(), x.Index, y.Index)
	case t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[ast.Query]().PkgPath():
		return sameParts(t.NumField(), x.Field, y.Field)
	default:
		return x.Comparable() && x.Equal(y)
	}
}

func sameParts(n int, x, y func(int) reflect.Value) bool {
	for i := range n {
		if !sameSyntax(x(i), y(i)) {
			return false
		}
	}
	return true
}
