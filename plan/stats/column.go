package stats

import (
	"math"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Column describes the values of a column, or of an expression, in the rows of some node.
type Column struct {
	// Distinct counts the values in those rows. Domain counts the values that they are drawn from, which
	// only a filter on this column reduces.
	Distinct, Domain float64

	counted    bool    // whether Domain is a count, and not merely a bound
	aggregated bool    // whether it is the result of an aggregate or window call
	nulls      float64 // as a share of the rows
	span       span
	origin     origin
}

// origin is the table, or other node, that a column comes from. However many of its columns are
// combined, they have no more values than it has rows.
type origin struct {
	node      plan.Node
	rows      float64
	remaining float64 // how many of those rows are still represented
}

// span is the range of a column that has a numeric order. The zero value is unknown.
type span struct {
	known    bool
	min, max float64
	step     float64 // between neighbouring values, or zero if they are continuous
}

func (s span) width() float64 { return s.max - s.min + s.step }

func (s span) hull(other span) span {
	return span{s.known && other.known, min(s.min, other.min), max(s.max, other.max), s.step}
}

// opaque describes a column that n computes, of which nothing is known.
func opaque(n plan.Node, rows float64) Column {
	return Column{Distinct: rows, Domain: rows, origin: origin{n, rows, rows}}
}

// limited returns c with at most that many values.
func (c Column) limited(values float64) Column {
	values = max(values, 1)
	c.Distinct, c.Domain = min(c.Distinct, values), min(c.Domain, values)
	return c
}

// thinned returns c as it is in a random part of the rows that it describes.
func (c Column) thinned(from, to float64) Column {
	survivors := func(values float64) float64 {
		if to < from {
			values *= -math.Expm1(math.Log1p(-to/from) * max(from/values, 1))
		}
		return max(min(values, to), 1)
	}
	c.Distinct, c.origin.remaining = survivors(c.Distinct), survivors(c.origin.remaining)
	return c
}

// combinations estimates how many values the columns take together in so many rows.
func combinations(columns []Column, rows float64) float64 {
	var groups []Column // one for each origin
	for _, c := range columns {
		if i := slices.IndexFunc(groups, func(g Column) bool { return g.origin.node == c.origin.node }); i >= 0 {
			g := &groups[i]
			g.Distinct = max(min(g.Distinct*c.Distinct, c.origin.remaining), g.Distinct, c.Distinct)
		} else {
			groups = append(groups, c)
		}
	}
	possible, certain := 1.0, 1.0
	for _, g := range groups {
		possible, certain = min(possible*g.Distinct, 1e100), max(certain, g.Distinct)
	}
	return min(max(possible*-math.Expm1(-rows/possible), certain), rows)
}

// column describes a column of n, or returns nil if n does not have it.
func (e *Estimator) column(n plan.Node, id plan.ColumnID) *Column {
	known := e.estimate(n)
	c, ok := known.columns[id]
	if !ok {
		c = e.derive(n, known, id)
		if known.columns == nil {
			known.columns = map[plan.ColumnID]*Column{}
		}
		known.columns[id] = c
	}
	return c
}

func (e *Estimator) derive(n plan.Node, known *estimate, id plan.ColumnID) *Column {
	switch n := n.(type) {
	case *plan.Project:
		return e.item(n.Input, n.Items, id)
	case *plan.With:
		return e.column(n.Body, id)
	case *plan.Aggregate:
		if c := e.item(n.Input, n.Keys, id); c != nil {
			c.Distinct, c.origin.remaining = min(c.Distinct, known.rows), min(c.origin.remaining, known.rows)
			return c
		}
	case *plan.Filter, *plan.Join, *plan.Limit, *plan.Sort, *plan.Window, *plan.Generate:
		for _, input := range plan.Inputs(n) {
			if c := e.column(input, id); c != nil {
				return new(known.passed(id, *c, e.Rows(input)))
			}
		}
	}
	if known.defines == nil {
		known.defines = plan.Defines(n)
	}
	if i := position(known.defines, id); i >= 0 {
		return new(e.defined(n, i, known.rows))
	}
	return nil
}

// passed describes a column that the node takes from an input of so many rows.
func (known *estimate) passed(id plan.ColumnID, c Column, inputRows float64) Column {
	after := c.thinned(inputRows, known.rows)
	if narrowed, ok := known.narrowed[id]; ok {
		narrowed.origin = after.origin
		after = narrowed.thinned(inputRows*narrowed.Distinct/c.Distinct, known.rows)
		after.origin = narrowed.origin
	}
	return after
}

func (e *Estimator) item(input plan.Node, items []plan.Named, id plan.ColumnID) *Column {
	for i := range items {
		if items[i].Column.ID == id {
			return new(e.Values(input, items[i].Expr))
		}
	}
	return nil
}

// defined describes the i-th of the columns that n defines.
func (e *Estimator) defined(n plan.Node, i int, rows float64) Column {
	c := opaque(n, rows)
	var parts []Column
	switch n := n.(type) {
	case *plan.Scan:
		if m, ok := n.Table.(catalog.Measured); ok {
			return measured(c, m.ColumnStats(n.Ordinals[i]))
		}
	case *plan.Aggregate, *plan.Window:
		c.aggregated = true
	case *plan.Shared:
		if definition, ok := e.definitions[n.ID]; ok {
			parts = append(parts, e.scope(definition).column(n.Sources[i]))
		}
	case *plan.Union:
		for _, input := range n.Inputs {
			parts = append(parts, e.scope(input).column(input.Output()[i].ID))
		}
	case *plan.Expand:
		for _, row := range n.Rows {
			parts = append(parts, e.Values(n.Input, row[i]))
		}
	}
	if len(parts) == 0 {
		return c
	}
	return merged(parts, c.origin)
}

func measured(c Column, s catalog.ColumnStats) Column {
	if s.Nulls > 0 {
		c.nulls = min(float64(s.Nulls)/c.origin.rows, 1)
	}
	low, high := spanOf(s.Min), spanOf(s.Max)
	if low.known && high.known && low.min <= high.max {
		c.span = span{true, low.min, high.max, low.step}
		if low.step > 0 {
			c = c.limited(c.span.width() / low.step)
			c.counted = c.Domain*10 < c.origin.rows // so many rows will fill the range
		}
	}
	if distinct := float64(s.Distinct); distinct > 0 {
		// A table may have nothing better to report than the bounds above.
		c.counted = c.counted || distinct < 0.99*min(c.Domain, c.origin.rows*(1-c.nulls))
		c = c.limited(distinct)
	}
	return c
}

// merged describes a column that takes its values from all the parts. Constants are taken to differ,
// and other parts to overlap.
func merged(parts []Column, from origin) Column {
	c, constants := parts[0], 0.0
	for _, part := range parts {
		if part.Domain <= 1 {
			constants++
		}
		c.Distinct, c.Domain = max(c.Distinct, part.Distinct, constants), max(c.Domain, part.Domain, constants)
		c.counted = c.counted && part.counted
		c.span = c.span.hull(part.span)
	}
	c.origin = from
	return c
}

// spanOf returns the span of one value, which may be nil.
func spanOf(v *vector.Vector) span {
	if v == nil || v.IsNull(0) {
		return span{}
	}
	v = v.Flat()
	var x, step float64
	switch t := v.Type(); {
	case t.Kind() == types.DecimalKind:
		x, step = v.Decimal(0).Float64(t.Scale()), math.Pow10(-t.Scale())
	case v.Layout().IsInteger():
		x, step = float64(v.Int64(0)), 1
	case t == types.Double:
		x = vector.Values[float64](v)[0]
	case t == types.Float:
		x = float64(vector.Values[float32](v)[0])
	default:
		return span{}
	}
	return span{!math.IsNaN(x) && math.Abs(x) < 1e100, x, x, step}
}

func position(columns []plan.Column, id plan.ColumnID) int {
	return slices.IndexFunc(columns, func(c plan.Column) bool { return c.ID == id })
}
