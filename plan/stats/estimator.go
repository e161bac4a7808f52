// Package stats estimates how many rows the nodes of a plan give. No answer depends on an estimate.
package stats

import (
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
)

// Estimator remembers its estimates. It serves one query on one goroutine.
type Estimator struct{ rows map[plan.Node]float64 }

// NewEstimator returns an estimator that has seen no plan.
func NewEstimator() *Estimator { return &Estimator{map[plan.Node]float64{}} }

// Rows estimates the number of rows that n gives.
func (e *Estimator) Rows(n plan.Node) float64 {
	rows, ok := e.rows[n]
	if ok {
		return rows
	}
	if scan, ok := n.(*plan.Scan); ok {
		if m, ok := scan.Table.(catalog.Measured); ok {
			rows = float64(m.RowCount())
		}
	}
	for _, input := range plan.Inputs(n) {
		rows = max(rows, e.Rows(input))
	}
	e.rows[n] = max(rows, 1)
	return e.rows[n]
}
