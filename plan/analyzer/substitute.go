package analyzer

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Substitute may replace the plan of a table or a view by another that has the same rows and columns.
// The name of a session's view has one part; any other is complete.
type Substitute func(c *plan.Context, name []string, n plan.Node) (plan.Node, error)

func (a *analyzer) substituted(r *relation, pos sqlerr.Pos, name ...string) *relation {
	if a.Substitute != nil {
		var err error
		r.node, err = a.Substitute(a.Context, name, r.node)
		check(err, pos)
	}
	return r
}
