package eval

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// branch is an expression that is evaluated for some of a scope's rows.
type branch struct {
	scope *scope
	node  node
	total bool // it may also be evaluated for the others
}

func (s *scope) compileBranch(e *plan.Expr) (branch, error) {
	b := branch{scope: s.newChild(), total: !e.CanFail()}
	var err error
	b.node, err = b.scope.compile(e)
	return b, err
}

func (b branch) eval(rows []int32) (*vector.Vector, error) {
	b.scope.narrow(rows)
	return b.node.eval()
}

// connective is AND or OR in three-valued logic.
type connective struct {
	scope    *scope
	decisive bool // the value of a term that settles the result: false for AND, true for OR
	terms    []branch
	open     []bool // the rows that no term has settled
	rows     []int32
	out      vector.Vector
}

func (s *scope) compileConnective(e *plan.Expr) (node, error) {
	n := &connective{scope: s, decisive: e.Kind == plan.OrExpr}
	for _, arg := range e.Args {
		term, err := s.compileBranch(arg)
		if err != nil {
			return nil, err
		}
		n.terms = append(n.terms, term)
	}
	return n, nil
}

func (n *connective) eval() (*vector.Vector, error) {
	size := n.scope.rows
	n.out.Reset(types.Boolean, size)
	n.open, n.rows = scratch.Fill(n.open, size, true), scratch.Resize(n.rows, size)
	for _, term := range n.terms {
		rows := simd.SelectTrue(n.rows, n.open)
		if len(rows) == 0 {
			break
		}
		if term.total && len(rows) > size/2 {
			rows = nil // narrowing would cost more than it saves
		}
		v, err := term.eval(rows)
		if err != nil {
			return nil, err
		}
		n.absorb(v.Flat(), rows)
	}
	values, nulls := vector.Values[bool](&n.out), n.out.Nulls()
	for i, open := range n.open {
		values[i] = open != n.decisive
	}
	for i := range nulls {
		nulls[i] = nulls[i] && n.open[i]
	}
	return &n.out, nil
}

// absorb closes the rows that a term settles, and marks those for which it is NULL.
func (n *connective) absorb(term *vector.Vector, rows []int32) {
	values, nulls := vector.Values[bool](term), term.Nulls()
	if rows == nil && nulls == nil {
		open, undecided := scratch.Bytes(n.open), scratch.Bytes(values)
		var flip byte
		if n.decisive {
			flip = 1
		}
		for i := range open {
			open[i] &= undecided[i] ^ flip
		}
		return
	}
	for i, value := range values {
		row := i
		if rows != nil {
			row = int(rows[i])
		}
		if nulls != nil && nulls[i] {
			n.out.SetNull(row)
		} else {
			n.open[row] = n.open[row] && value != n.decisive
		}
	}
}
