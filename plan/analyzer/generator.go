package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/series"
)

// generator returns the node for a call of a generator, still without its input, or nil for any other call.
func (a *analyzer) generator(c *ast.Call, s *scope) *plan.Generate {
	f := a.generatorFunction(c)
	if f == nil {
		return nil
	}
	refuseClauses(c)
	array := a.scalarCall(f, a.withName(c), s)
	return &plan.Generate{Array: array, Columns: a.newColumns(array.Type.Elem().Fields()), Outer: f.Generator == function.OuterGenerator}
}

func (a *analyzer) generatorFunction(c *ast.Call) *function.Function {
	name := a.withName(c).Name
	if a.Functions[name] != nil {
		return nil
	}
	if f, err := a.Context.Functions.Lookup(name); err == nil && f.Generator != function.NoGenerator {
		return f
	}
	return nil
}

func nameGenerated(g *plan.Generate, names []string, pos sqlerr.Pos) {
	if len(names) > 0 && len(names) != len(g.Columns) {
		fail(sqlerr.UDTFAliasNumberMismatch, pos, "the generator makes %d column(s) but has %d name(s)", len(g.Columns), len(names))
	}
	for i, name := range names {
		g.Columns[i].Name = name
	}
}

func (a *analyzer) lateralView(v *ast.LateralView, outer *scope) *relation {
	input := a.source(v.Input, outer)
	g := a.generator(v.Generator, &scope{outer: outer, input: input})
	if g == nil {
		a.lookupFunction(a.withName(v.Generator))
		fail(sqlerr.UnsupportedGenerator, v.Generator.Pos, "%s is not a generator", quote(v.Generator.Name))
	}
	nameGenerated(g, v.Columns, v.Pos)
	g.Input, g.Outer = input.node, g.Outer || v.Outer
	return newRelation(g, slices.Concat(input.attrs, attributes(g.Columns, v.Name)))
}

func (a *analyzer) tableFunction(c *ast.Call, outer *scope) *relation {
	c = a.withName(c)
	s := &scope{outer: outer}
	if f := a.Functions[c.Name]; f != nil && f.Definition.Query != nil {
		return useFunction(a, f, c, s, a.tableBody)
	}
	if c.Name == "range" {
		return a.rangeTable(c, s)
	}
	g := a.generator(c, s)
	if g == nil {
		fail(sqlerr.UnresolvableTableValuedFunction, c.Pos, "no table function named %s", quote(c.Name))
	}
	g.Input = oneRow().node
	return relationOf(g)
}

// rangeTable analyzes range([start, ]end[, step[, partitions]]).
func (a *analyzer) rangeTable(c *ast.Call, s *scope) *relation {
	checkArity(c, len(c.Args), 1, 4)
	args := []int64{0, 0, 1, 1}
	first := 0
	if len(c.Args) == 1 {
		first = 1
	}
	for i, arg := range c.Args {
		e := a.expr(arg, s)
		if !types.Coercible(e.Type, types.BigInt) {
			fail(sqlerr.UnexpectedInputType, arg.Position(), "the arguments of `range` must be bigint, not %s", e.Type)
		}
		value := a.constant(a.cast(e, types.BigInt, arg.Position()))
		if value == nil {
			fail(sqlerr.NonFoldableArgument, arg.Position(), "the arguments of `range` must be constants")
		}
		if value.IsNull(0) {
			fail(sqlerr.UnexpectedInputType, arg.Position(), "the arguments of `range` cannot be NULL")
		}
		args[first+i] = value.Int64(0)
	}
	if args[3] <= 0 {
		fail(sqlerr.FailedFunctionCall, c.Pos, "the partitions of `range` must be positive")
	}
	table, err := series.New(args[0], args[1], args[2])
	check(err, c.Pos)
	r := a.scan(table, "range")
	return relationOf(r.node)
}
