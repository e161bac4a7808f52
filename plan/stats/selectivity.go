package stats

import (
	"math"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
)

// The shares of rows that are guessed to pass.
const (
	passesUnknownTest  = 0.2
	passesUnknownRange = 1.0 / 3
	passesThreshold    = 0.1 // on the result of an aggregate
	passesEquality     = 0.04
	passesPattern      = 0.08
	fewestNulls        = 0.01
)

// scope evaluates expressions over the columns of some inputs. Each condition that it estimates narrows
// the column that it tests, so that the next is estimated among the rows that are left.
type scope struct {
	*Estimator
	inputs   []plan.Node
	parent   *scope
	narrowed map[plan.ColumnID]Column
}

func (e *Estimator) scope(inputs ...plan.Node) *scope { return &scope{Estimator: e, inputs: inputs} }

// branch returns a scope whose narrowing leaves s as it is.
func (s *scope) branch() *scope { return &scope{Estimator: s.Estimator, inputs: s.inputs, parent: s} }

func (s *scope) column(id plan.ColumnID) Column {
	for level := s; level != nil; level = level.parent {
		if c, ok := level.narrowed[id]; ok {
			return c
		}
	}
	for _, input := range s.inputs {
		if c := s.Estimator.column(input, id); c != nil {
			return *c
		}
	}
	return opaque(nil, s.Rows(s.inputs[0]))
}

func (s *scope) narrow(id plan.ColumnID, c Column) {
	if s.narrowed == nil {
		s.narrowed = map[plan.ColumnID]Column{}
	}
	s.narrowed[id] = c
}

// bare strips the casts between numeric types, which leave values much as they are.
func bare(x *plan.Expr) *plan.Expr {
	for x.IsCall("cast") && x.Type.IsNumeric() && x.Args[0].Type.IsNumeric() {
		x = x.Args[0]
	}
	return x
}

func (s *scope) values(x *plan.Expr) Column {
	switch x = bare(x); x.Kind {
	case plan.ColumnExpr:
		return s.column(x.ID)
	case plan.LiteralExpr:
		c := opaque(nil, 1)
		c.counted, c.span = true, spanOf(x.Value)
		return c
	}
	var args []Column
	for _, id := range x.Columns() {
		args = append(args, s.column(id))
	}
	if len(args) == 0 {
		return opaque(nil, 1)
	}
	c := args[0]
	for _, arg := range args[1:] {
		c.Distinct, c.Domain = max(c.Distinct, arg.Distinct), max(c.Domain, arg.Domain)
	}
	c.span = span{}
	if x.IsCall("extract") && x.Args[1].Type == types.Date && args[0].span.known && strings.EqualFold(x.Args[0].String(), "'year'") {
		c.counted = true
		return c.limited(math.Ceil(args[0].span.width() / 365))
	}
	return c.limited(mostValues(x))
}

// mostValues bounds the number of values of x by its form alone.
func mostValues(x *plan.Expr) float64 {
	switch {
	case x.Kind == plan.LiteralExpr:
		return 1
	case x.Type == types.Boolean:
		return 2
	case x.Kind == plan.CaseExpr:
		values := mostValues(x.Args[len(x.Args)-1])
		for i := 1; i < len(x.Args); i += 2 {
			values += mostValues(x.Args[i])
		}
		return values
	case (x.IsCall("%") || x.IsCall("pmod")) && spanOf(x.Args[1].Value).known:
		return math.Abs(spanOf(x.Args[1].Value).max)
	case x.IsCall("substring") && len(x.Args) == 3 && spanOf(x.Args[2].Value).known:
		return math.Pow(8, spanOf(x.Args[2].Value).max)
	case x.IsCall("extract"):
		return 30
	default:
		return math.Inf(1)
	}
}

// selectivity estimates the share of rows for which x is true.
func (s *scope) selectivity(x *plan.Expr) float64 {
	if x.Kind == plan.AndExpr {
		share := 1.0
		for _, term := range x.Args {
			share *= s.selectivity(term)
		}
		return share
	}
	tested := s.branch()
	share := min(max(tested.test(x), 0), 1)
	if ids := x.Columns(); len(ids) == 1 {
		before, after := s.column(ids[0]), tested.column(ids[0])
		if !x.IsCall("isnull") {
			after.nulls = 0
		}
		kept := min(share/max(1-before.nulls, 1e-9), 1)
		after.Distinct, after.Domain = max(before.Distinct*kept, 1), max(before.Domain*kept, 1)
		s.narrow(ids[0], after)
	} else {
		s.narrowAll(tested.narrowed)
	}
	return share
}

func (s *scope) test(x *plan.Expr) float64 {
	if x.Kind == plan.OrExpr {
		return s.either(x.Args)
	}
	if x.Kind != plan.CallExpr {
		return 0.5
	}
	switch x.Name {
	case "not":
		return max(1-s.branch().selectivity(x.Args[0]), 0.01)
	case "isnull":
		return max(s.values(x.Args[0]).nulls, fewestNulls)
	case "isnotnull":
		return 1 - s.values(x.Args[0]).nulls
	case "=", "<=>":
		return s.equal(x.Args[0], x.Args[1])
	case "!=":
		return max(1-s.equal(x.Args[0], x.Args[1]), 0.1)
	case "in":
		return s.equal(x.Args[0], x.Args[len(x.Args)-1]) * float64(len(x.Args)-1)
	case "<", "<=":
		return s.less(x.Args[0], x.Args[1], x.Name == "<")
	case ">", ">=":
		return s.less(x.Args[1], x.Args[0], x.Name == ">")
	case "like":
		return passesPattern
	default:
		return passesUnknownTest
	}
}

// either estimates an OR. A column that every branch narrows is narrowed to what they have together.
func (s *scope) either(branches []*plan.Expr) float64 {
	fails := 1.0
	var together map[plan.ColumnID]Column
	for i, branch := range branches {
		tested := s.branch()
		if fails *= 1 - tested.selectivity(branch); i == 0 {
			together = tested.narrowed
			continue
		}
		for id, c := range together {
			if more, ok := tested.narrowed[id]; ok {
				c.Distinct, c.Domain, c.span = c.Distinct+more.Distinct, c.Domain+more.Domain, c.span.hull(more.span)
				together[id] = c.limited(s.column(id).Domain)
			} else {
				delete(together, id)
			}
		}
	}
	s.narrowAll(together)
	return 1 - fails
}

func (s *scope) narrowAll(columns map[plan.ColumnID]Column) {
	for id, c := range columns {
		s.narrow(id, c)
	}
}

func (s *scope) equal(a, b *plan.Expr) float64 {
	x, y := s.values(a), s.values(b)
	if x.Domain < y.Domain {
		x, y = y, x
	}
	if !x.counted && x.span.step == 0 && y.Domain <= 1 { // guessing too few rows does more harm than too many
		return max(1/x.Domain, passesEquality)
	}
	return (1 - x.nulls) / x.Domain
}

// less estimates a < b, or a <= b if it is not strict.
func (s *scope) less(a, b *plan.Expr, strict bool) float64 {
	a, b = bare(a), bare(b)
	column, bound := a, spanOf(b.Value)
	if a.Kind == plan.LiteralExpr {
		column, bound = b, spanOf(a.Value)
	}
	c := s.values(column)
	if c.aggregated && len(a.Columns())+len(b.Columns()) == 1 {
		return passesThreshold
	}
	before := c.span
	if column.Kind != plan.ColumnExpr || !before.known || !bound.known || before.width() <= 0 {
		return passesUnknownRange
	}
	gap := 0.0
	if strict {
		gap = before.step
	}
	if column == a {
		c.span.max = min(before.max, bound.max-gap)
	} else {
		c.span.min = max(before.min, bound.min+gap)
	}
	s.narrow(column.ID, c)
	return (1 - c.nulls) * max(c.span.width()/before.width(), 0.1/c.Domain)
}
