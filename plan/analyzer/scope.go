package analyzer

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// clause is the part of a query that an expression is in. It decides what names mean and which
// kinds of call are allowed.
type clause uint8

const (
	otherClause clause = iota
	whereClause
	groupByClause
	selectClause
	havingClause
	orderByClause
	aggregateFilter
)

// scope is what the names at some place in a query refer to. Every field may be empty, and a nil
// scope is that of a whole statement.
type scope struct {
	outer *scope
	// input has the columns of the FROM clause.
	input *relation
	// block is the SELECT whose list, aggregates and windows the expression may use.
	block  *block
	clause clause
	// variables are the parameters of enclosing lambdas or of a function, innermost last.
	variables []variable
	ctes      map[string]*cte
	// hinted names the relations that hints ask to hold in memory.
	hinted []string
	// timeWindow is the call of window or session_window that input has a column for.
	timeWindow *timeWindow

	inAggregate, inWindow, inLambda bool
}

// variable is a parameter. Its owner, if any, is the function whose name may qualify it.
type variable struct {
	owner, name string
	value       *plan.Expr
}

// with returns a copy of s that change has been applied to.
func (s *scope) with(change func(*scope)) *scope {
	changed := *s
	change(&changed)
	return &changed
}

// in returns s for another clause of the same query.
func (s *scope) in(c clause) *scope { return s.with(func(s *scope) { s.clause = c }) }

// column resolves a dotted name, in the innermost scope that knows its start.
func (a *analyzer) column(c *ast.Column, s *scope) *plan.Expr {
	for level := s; level != nil; level = level.outer {
		if e, fields := a.lookup(c, level, level == s); e != nil {
			for _, field := range fields {
				e = a.field(e, field, c.Pos)
			}
			return e
		}
	}
	if name := strings.ToLower(c.Parts[0]); len(c.Parts) == 1 && bareFunctions[name] != "" {
		return a.expr(&ast.Call{Pos: c.Pos, Name: bareFunctions[name]}, s)
	}
	fail(sqlerr.UnresolvedColumn, c.Pos, "no column named %s%s", quote(c.Parts...), s.suggest(c.Parts))
	return nil
}

// bareFunctions are the names that call a function without brackets, where no column has them.
var bareFunctions = map[string]string{
	"current_date": "current_date", "current_timestamp": "current_timestamp", "current_user": "current_user",
	"user": "current_user", "session_user": "current_user", "grouping__id": "grouping_id",
}

// lookup resolves the start of a name in one scope, and returns the parts that are left.
func (a *analyzer) lookup(c *ast.Column, s *scope, innermost bool) (e *plan.Expr, fields []string) {
	if e, fields = s.variable(c.Parts); e != nil {
		return e, fields
	}
	if s.input == nil {
		return nil, nil
	}
	b := s.block
	switch {
	case s.inAggregate: // reads the input's rows, whatever the select list calls its own columns
	case s.clause == havingClause:
		if found, fields := s.input.find(c.Parts); len(found) == 1 && b.grouping.isKey(found[0].ID) {
			return reference(found, fields, c)
		}
		if e, fields = b.outputs.resolve(c); e != nil {
			return b.beforeWindows(e, c), fields
		}
	case s.clause == orderByClause && b != nil:
		if found, fields := b.outputs.find(c.Parts); len(found) == 1 && (len(fields) == 0 || found[0].Type.IsNested()) {
			return reference(found, fields, c)
		}
	}
	if e, fields = s.input.resolve(c); e != nil || b == nil || !innermost {
		return e, fields
	}
	return b.alias(c, s)
}

func (s *scope) variable(parts []string) (e *plan.Expr, fields []string) {
	for _, v := range slices.Backward(s.variables) {
		switch {
		case len(parts) > 1 && strings.EqualFold(v.owner, parts[0]) && strings.EqualFold(v.name, parts[1]):
			return v.value, parts[2:]
		case strings.EqualFold(v.name, parts[0]):
			return v.value, parts[1:]
		}
	}
	return nil, nil
}

// resolve returns the column that a name starts with, or nil if there is none.
func (n *namespace) resolve(c *ast.Column) (e *plan.Expr, fields []string) {
	found, fields := n.find(c.Parts)
	if len(found) == 0 {
		return nil, nil
	}
	return reference(found, fields, c)
}

func reference(found []attribute, fields []string, c *ast.Column) (*plan.Expr, []string) {
	if len(found) > 1 {
		fail(sqlerr.AmbiguousReference, c.Pos, "%s could be %s or %s", quote(c.Parts...), found[0], found[1])
	}
	e := found[0].Ref()
	e.Name, e.Pos = c.Parts[len(c.Parts)-len(fields)-1], c.Pos
	return e, fields
}

// suggest ends a message with the names in reach that are nearest to an unknown one.
func (s *scope) suggest(parts []string) string {
	var names []string
	for ; s != nil; s = s.outer {
		for _, v := range s.variables {
			names = append(names, v.name)
		}
		var attrs []attribute
		if s.input != nil {
			attrs = s.input.attrs
		}
		if s.block != nil {
			attrs = slices.Concat(attrs, s.block.outputs.attrs)
		}
		for _, at := range attrs {
			if len(parts) > 1 && len(at.qualifier) > 0 {
				at.Name = at.qualifier[len(at.qualifier)-1] + "." + at.Name
			}
			names = append(names, at.Name)
		}
	}
	unknown := strings.Join(parts, ".")
	return sqlerr.Suggest(unknown, slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(name, unknown) }))
}

// outerColumns returns the columns of the enclosing queries that a subquery in s could read.
func (s *scope) outerColumns() columnSet {
	set := columnSet{}
	for ; s != nil; s = s.outer {
		if s.input != nil {
			maps.Copy(set, setOf(s.input.node.Output()))
		}
		if s.block != nil {
			for id := range s.block.origins {
				set[id] = true
			}
		}
		for _, v := range s.variables {
			eachColumn(v.value, func(c *plan.Expr) { set[c.ID] = true })
		}
	}
	return set
}
