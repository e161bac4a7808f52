// Package stats estimates how many rows the nodes of a plan give. No answer depends on an estimate.
//
// It starts from what tables know of themselves, which is often only row counts and value ranges. It
// assumes that values are spread evenly, that columns are independent, and that joins follow foreign keys.
package stats

import (
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
)

// Guesses for what cannot be derived.
const (
	unknownRows     = 100_000
	rowsPerGroup    = 3
	elementsPerRow  = 4
	recursionRounds = 10
)

// Estimator remembers its estimates. It serves one query on one goroutine.
type Estimator struct {
	nodes       map[plan.Node]*estimate
	definitions map[plan.SharedID]plan.Node
}

// estimate is what is known of one node. Columns are added as they are asked for.
type estimate struct {
	rows    float64
	defines []plan.Column
	columns map[plan.ColumnID]*Column // nil for a column that the node does not have
	// narrowed has the columns that the node's condition tests, as they are in the rows that pass.
	narrowed map[plan.ColumnID]Column
}

// NewEstimator returns an estimator that has seen no plan.
func NewEstimator() *Estimator {
	return &Estimator{nodes: map[plan.Node]*estimate{}, definitions: map[plan.SharedID]plan.Node{}}
}

// Define tells e what the [plan.Shared] nodes of an ID read. Estimating a [plan.With] does so too.
func (e *Estimator) Define(id plan.SharedID, definition plan.Node) { e.definitions[id] = definition }

// Rows estimates the number of rows that n gives. It is at least one.
func (e *Estimator) Rows(n plan.Node) float64 { return e.estimate(n).rows }

func (e *Estimator) estimate(n plan.Node) *estimate {
	known, ok := e.nodes[n]
	if !ok {
		known = &estimate{}
		known.rows = min(max(e.count(n, known), 1), 1e100)
		e.nodes[n] = known
	}
	return known
}

func (e *Estimator) count(n plan.Node, out *estimate) float64 {
	switch n := n.(type) {
	case *plan.Scan:
		if m, ok := n.Table.(catalog.Measured); ok && m.RowCount() != catalog.Unknown {
			return float64(m.RowCount())
		}
	case *plan.Values:
		return float64(n.Rows)
	case *plan.Filter:
		s := e.scope(n.Input)
		rows := e.Rows(n.Input) * s.selectivity(n.Condition)
		out.narrowed = s.narrowed
		return rows
	case *plan.Join:
		return e.countJoin(n, out)
	case *plan.Aggregate:
		keys := make([]*plan.Expr, len(n.Keys))
		for i, key := range n.Keys {
			keys[i] = key.Expr
		}
		if len(keys) == 1 && !e.Values(n.Input, keys[0]).counted { // few queries group by a unique column
			return min(e.Groups(n.Input, keys), e.Rows(n.Input)/rowsPerGroup)
		}
		return e.Groups(n.Input, keys)
	case *plan.Expand:
		return e.Rows(n.Input) * float64(len(n.Rows))
	case *plan.Generate:
		return e.Rows(n.Input) * elementsPerRow
	case *plan.Limit:
		if n.Count == plan.NoLimit {
			return e.Rows(n.Input) - float64(n.Offset)
		}
		return min(e.Rows(n.Input), float64(n.Count))
	case *plan.With:
		e.Define(n.ID, n.Definition)
		return e.Rows(n.Body)
	case *plan.Shared:
		if definition, ok := e.definitions[n.ID]; ok {
			return e.Rows(definition)
		}
	case *plan.Recursive:
		e.Define(n.ID, n.Anchor)
		return e.Rows(n.Anchor) * recursionRounds
	default:
		rows := 0.0
		for _, input := range plan.Inputs(n) {
			rows += e.Rows(input)
		}
		return rows
	}
	return unknownRows
}

// Selectivity estimates the share of rows for which a condition over the inputs' columns is true.
func (e *Estimator) Selectivity(condition *plan.Expr, inputs ...plan.Node) float64 {
	return e.scope(inputs...).selectivity(condition)
}

// Values describes the values of an expression over n's columns.
func (e *Estimator) Values(n plan.Node, x *plan.Expr) Column { return e.scope(n).values(x) }

// Groups estimates the number of different values that keys take together in n's rows.
func (e *Estimator) Groups(n plan.Node, keys []*plan.Expr) float64 {
	if expand, ok := n.(*plan.Expand); ok {
		return e.expandedGroups(expand, keys)
	}
	s := e.scope(n)
	columns := make([]Column, len(keys))
	for i, key := range keys {
		columns[i] = s.values(key)
	}
	return combinations(columns, e.Rows(n))
}

// expandedGroups counts each grouping set by itself.
func (e *Estimator) expandedGroups(n *plan.Expand, keys []*plan.Expr) float64 {
	groups := 0.0
	for _, row := range n.Rows {
		var set []*plan.Expr
		for _, key := range keys {
			for _, id := range key.Columns() {
				if i := position(n.Columns, id); i >= 0 {
					set = append(set, row[i])
				}
			}
		}
		groups += e.Groups(n.Input, set)
	}
	return groups
}
