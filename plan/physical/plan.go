// Package physical turns an optimized logical plan into stages that can be run.
//
// A stage is a tree of streaming operators under one sink. Whatever must see all of its input
// before it gives any output (a sort, a join's table, a shuffle) is a sink, and so ends a stage.
// Plans are immutable data with no run state, and can be encoded and run elsewhere.
package physical

import (
	"slices"
	"time"

	"github.com/glintsql/glint/plan"
)

// Plan is the stages of one query. A stage needs only earlier ones, and the last gives the result.
type Plan struct {
	Stages []*Stage
	Session
}

// Session is what functions know of the session that planned the query.
type Session struct {
	TimeZone                string
	Now                     time.Time
	Catalog, Database, User string
}

// Root returns the sink of the last stage, whose output is the result's columns.
func (p *Plan) Root() *Node { return p.Stages[len(p.Stages)-1].Root }

// StageID is a position in [Plan.Stages].
type StageID int

// Stage is a sink, its Root, and the operators that feed it.
type Stage struct {
	Root *Node
	// Looped is set if a [Recursive] runs the stage, once in each round.
	Looped bool
}

// Needs returns the stages that must finish before s starts.
func (s *Stage) Needs() []StageID {
	var needs []StageID
	s.Root.Walk(func(n *Node) { needs = append(needs, n.Needs...) })
	slices.Sort(needs)
	return slices.Compact(needs)
}

// Node is an operator at its place in a stage.
type Node struct {
	ID     int // unique in the plan
	Op     Operator
	Inputs []*Node
	Output []plan.Column
	Needs  []StageID
	// Estimate is the number of rows that the optimizer expects, or zero if it has no figure.
	Estimate float64
}

// Walk visits n and the nodes below it in its stage, n first.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, input := range n.Inputs {
		input.Walk(visit)
	}
}

func position(columns []plan.Column, id plan.ColumnID) int {
	return slices.IndexFunc(columns, func(c plan.Column) bool { return c.ID == id })
}
