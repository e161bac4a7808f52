package analyzer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Function is a function written in SQL that [DefineFunction] has checked.
type Function struct {
	Definition *ast.CreateFunction
	settings   settings
}

// DefineFunction checks a CREATE FUNCTION, which may replace one of config.Functions.
func DefineFunction(ctx context.Context, config Config, create *ast.CreateFunction) (f *Function, err error) {
	defer catch(&err)
	a := newAnalyzer(ctx, config)
	f = &Function{Definition: create, settings: a.settings()}
	pos := create.Name.Pos
	if _, err := a.Context.Functions.Lookup(f.name()); err == nil && !create.Replace {
		fail(sqlerr.RoutineAlreadyExists, pos, "%s is a built-in function", quote(f.name()))
	}
	var params []variable
	for i, p := range create.Params {
		if slices.ContainsFunc(params, func(v variable) bool { return strings.EqualFold(v.name, p.Name) }) {
			fail(sqlerr.DuplicateRoutineParameterNames, pos, "there are two parameters named %s", quote(p.Name))
		}
		if p.Default != nil {
			a.cast(a.expr(p.Default, &scope{}), p.Type, p.Default.Position())
		} else if i > 0 && create.Params[i-1].Default != nil {
			fail(sqlerr.UserDefinedFunctions, pos, "parameter %s needs a default, since the one before it has one", quote(p.Name))
		}
		params = append(params, variable{f.name(), p.Name, a.newColumn(p.Name, p.Type).Ref()})
	}
	a.openFunctions = []string{f.name()}
	if create.Body == nil {
		a.tableBody(f, params)
		return f, nil
	}
	_, err = attempt(func() *plan.Expr { return a.scalarBody(f, params) })
	if errors.Is(err, sqlerr.UnsupportedExprForOperator) || errors.Is(err, sqlerr.UnsupportedGenerator) {
		fail(sqlerr.UserDefinedFunctions, pos, "a function's body cannot be an aggregate, a window function or a generator")
	}
	check(err, pos)
	return f, nil
}

func (f *Function) name() string { return strings.ToLower(f.Definition.Name.Parts[0]) }

func (a *analyzer) callDefined(f *Function, c *ast.Call, s *scope) *plan.Expr {
	return useFunction(a, f, c, s, a.scalarBody)
}

// useFunction analyzes a function's body with the arguments of a call in place of its parameters.
func useFunction[T any](a *analyzer, f *Function, c *ast.Call, s *scope, body func(*Function, []variable) T) T {
	if slices.Contains(a.openFunctions, f.name()) {
		fail(sqlerr.CyclicFunctionReference, c.Pos, "function %s would call itself", quote(c.Name))
	}
	a.refuseTemporary("function", quote(c.Name), c.Pos)
	a.countExpansion(c.Pos)
	var params []variable
	for i, arg := range arrange(c, f.Definition.Params) {
		p := f.Definition.Params[i]
		resolve := func() *plan.Expr { return a.cast(a.expr(arg, s), p.Type, c.Pos) }
		v := variable{owner: f.name(), name: p.Name}
		if arg == p.Default {
			v.value = expand(a, "function "+quote(c.Name), c.Pos, resolve)
		} else {
			v.value = resolve()
		}
		if v.value.Kind == plan.LiteralExpr {
			v.value = folded(v.value.Value) // it has the parameter's precision, not its own
		}
		params = append(params, v)
	}
	defer a.adopt(f.settings, c.Pos)()
	defer func(open []string) { a.openFunctions = open }(a.openFunctions)
	a.openFunctions = append(a.openFunctions, f.name())
	return expand(a, "function "+quote(c.Name), c.Pos, func() T { return body(f, params) })
}

func (a *analyzer) scalarBody(f *Function, params []variable) *plan.Expr {
	d := f.Definition
	e := a.inline(d.Body, params, 0)
	return a.cast(e, cmp.Or(d.Returns, e.Type), d.Body.Position())
}

func (a *analyzer) tableBody(f *Function, params []variable) *relation {
	d := f.Definition
	r := a.query(d.Query, &scope{variables: params})
	if d.Columns == nil {
		return r.renamed(f.name(), nil, d.Name.Pos)
	}
	if have := len(r.columns()); have != len(d.Columns) {
		fail(sqlerr.UserDefinedFunctions, d.Name.Pos, "the function declares %d column(s) but its query has %d", len(d.Columns), have)
	}
	declared := make([]types.Type, len(d.Columns))
	for i, c := range d.Columns {
		declared[i] = c.Type
	}
	return relationOf(a.conform(r, declared, d.Name.Pos)).renamed(f.name(), d.Columns.Names(), d.Name.Pos)
}
