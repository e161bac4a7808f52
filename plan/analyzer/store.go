package analyzer

import (
	"slices"
	"unicode/utf8"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// store converts a value for a table's column, by the rules of ANSI store assignment.
func (a *analyzer) store(e *plan.Expr, c catalog.Column, pos sqlerr.Pos) *plan.Expr {
	if !types.Assignable(e.Type, c.Type) {
		fail(sqlerr.IncompatibleDataForTable, pos, "column %s is %s, and cannot take a value of type %s without a cast", quote(c.Name), c.Declared, e.Type)
	}
	if cast := a.cast(e, c.Type, pos); cast == e || cast.Kind == plan.LiteralExpr || cast.Traits.Total {
		e = cast
	} else {
		args := []*plan.Expr{e, text(c.Name)}
		e = a.bind(&function.Call{Name: "$store", Args: plan.FunctionArgs(args), Target: c.Type}, args, pos)
	}
	if e = a.fitLengths(e, c.Declared, c.Name); c.NotNull {
		e = a.call("$not_null", pos, e, text(c.Name))
	}
	return e
}

// fitLengths pads the CHAR values in e. Given a column's name, it also enforces all lengths.
func (a *analyzer) fitLengths(e *plan.Expr, d types.Declared, column string) *plan.Expr {
	if !slices.ContainsFunc(d.Lengths, func(l types.Length) bool { return l.Padded || l.Limited && column != "" }) {
		return e
	}
	if d.Type.IsNested() {
		parts := d.Parts()
		return a.rebuild(e, d.Type.Fields().Names(), func(i int, part func(int) *plan.Expr) *plan.Expr {
			return a.fitLengths(part(i), parts[i], column)
		})
	}
	length := integer(types.Int, int64(d.Length().Max))
	if column != "" {
		e = a.call("$limit_length", 0, e, text(column), length)
	}
	if d.Length().Padded {
		e = a.call("$pad", 0, e, length)
	}
	return e
}

// rebuild returns a nested value like e, with each of its parts given by change, which may read those of e.
// The parts are those of [types.Type.Fields], and a struct's take the given names.
func (a *analyzer) rebuild(e *plan.Expr, names []string, change func(i int, part func(int) *plan.Expr) *plan.Expr) *plan.Expr {
	switch e.Type.Kind() {
	case types.MapKind:
		return a.call("map_from_entries", 0, a.rebuild(a.call("map_entries", 0, e), nil, change))
	case types.ArrayKind:
		element := a.newColumn("element", e.Type.Elem()).Ref()
		body := change(0, func(int) *plan.Expr { return element })
		return a.call("transform", 0, e, &plan.Expr{Kind: plan.LambdaExpr, Type: body.Type, Args: []*plan.Expr{body, element}})
	}
	return a.let(e, 0, func(e *plan.Expr) *plan.Expr {
		members := make([]member, len(names))
		for i, name := range names {
			members[i] = member{name: name, value: change(i, func(j int) *plan.Expr { return a.fieldAt(e, j, 0) })}
		}
		return a.ifExpr([]*plan.Expr{a.call("isnull", 0, e), plan.Null(types.Null), a.structOf(members, 0)}, 0)
	})
}

// fieldsByName puts the fields of the structs in e in the order that another type has them in.
func (a *analyzer) fieldsByName(e *plan.Expr, to types.Type, column string, pos sqlerr.Pos) *plan.Expr {
	if e.Type == to || e.Type.Kind() != to.Kind() || !to.Contains(types.StructKind) {
		return e
	}
	have, want := e.Type.Fields(), to.Fields()
	return a.rebuild(e, want.Names(), func(i int, part func(int) *plan.Expr) *plan.Expr {
		from := i
		if to.Kind() == types.StructKind {
			from = have.Index(want[i].Name)
		}
		if from < 0 || len(have) != len(want) {
			fail(sqlerr.IncompatibleDataForTable, pos, "column %s needs the fields of %s, but the query has %s", quote(column), to, e.Type)
		}
		return a.fieldsByName(part(from), want[i].Type, column, pos)
	})
}

var paddedComparisons = []string{"=", "<", "<=", ">", ">=", "<=>", "in"}

// unpadded turns [analyzer.padChars] off until restore is called. Spark does not pad the comparisons
// that BETWEEN and functions such as nullif stand for.
func (a *analyzer) unpadded() (restore func()) {
	declared := a.declared
	a.declared = map[plan.ColumnID]catalog.Column{}
	return func() { a.declared = declared }
}

// padChars makes trailing spaces count for nothing where a CHAR column is compared with constants or another
// such column, by padding all to the same length.
func (a *analyzer) padChars(name string, args []*plan.Expr) []*plan.Expr {
	if len(a.declared) == 0 || !slices.Contains(paddedComparisons, name) {
		return args
	}
	lengths, columns := make([]int, len(args)), 0
	for i, arg := range args {
		switch length := a.declared[arg.ID].Length(); {
		case arg.Kind == plan.ColumnExpr && length.Padded:
			lengths[i] = length.Max
			columns++
		case arg.Kind != plan.LiteralExpr || arg.Type != types.String && arg.Type != types.Null:
			return args
		case !arg.Value.IsNull(0):
			lengths[i] = utf8.RuneCount(arg.Value.Bytes(0))
		}
	}
	if columns == 0 {
		return args
	}
	padded, longest := slices.Clone(args), slices.Max(lengths)
	for i, length := range lengths {
		if length < longest {
			padded[i] = a.call("$pad", 0, args[i], integer(types.Int, int64(longest)))
		}
	}
	return padded
}
