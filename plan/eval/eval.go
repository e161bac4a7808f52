// Package eval evaluates expressions over batches. The executor and constant folding share it, so
// an expression means the same whenever it is computed.
//
// An expression compiles to a tree of nodes that one goroutine owns. Kernels see dense rows only:
// a conditional evaluates each branch in a scope narrowed to the rows that take it, and so raises
// no error for any other row.
package eval

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// Compiler compiles expressions over one kind of batch, for one goroutine.
type Compiler struct {
	Context *plan.Context
	Task    *function.Task // may be nil
	// Input has the position of each column in the batches.
	Input map[plan.ColumnID]int
}

// Positions returns the [Compiler.Input] of batches that hold the columns.
func Positions(columns []plan.Column) map[plan.ColumnID]int {
	positions := make(map[plan.ColumnID]int, len(columns))
	for i, c := range columns {
		positions[c.ID] = i
	}
	return positions
}

// Projection computes a list of expressions, and what they have in common once.
type Projection struct {
	scope  *scope
	nodes  []node
	out    vector.Batch
	pieces pieces
}

// Projection compiles exprs.
func (c Compiler) Projection(exprs []*plan.Expr) (*Projection, error) {
	s := c.newScope()
	p := &Projection{scope: s, pieces: pieces{scope: s}, out: vector.Batch{Columns: make([]*vector.Vector, len(exprs))}}
	for _, e := range exprs {
		n, err := p.scope.compile(e)
		if err != nil {
			return nil, err
		}
		p.nodes = append(p.nodes, n)
	}
	return p, nil
}

// Eval returns the values for in, flat or coded. They are valid until the next Eval or until in changes.
func (p *Projection) Eval(in *vector.Batch) (*vector.Batch, error) {
	p.scope.begin(in)
	p.out.Rows = in.Rows
	for i, n := range p.nodes {
		v, err := n.eval()
		if err != nil {
			return nil, err
		}
		p.out.Columns[i] = v
	}
	return &p.out, nil
}

// Each is like Eval, but if the values are too large together it gives them to use in several batches.
func (p *Projection) Each(in *vector.Batch, use func(values *vector.Batch) error) error {
	return p.pieces.each(in, func(piece *vector.Batch) error {
		_, err := p.Eval(piece)
		return err
	}, func(int) error { return use(&p.out) })
}

// Filter finds the rows for which a condition is true.
type Filter struct {
	scope     *scope
	predicate predicate
	pieces    pieces
	joined    []int32 // the rows that passed, of a batch that was cut
}

// Filter compiles a condition.
func (c Compiler) Filter(condition *plan.Expr) (*Filter, error) {
	s := c.newScope()
	p, err := s.compilePredicate(condition)
	return &Filter{scope: s, predicate: p, pieces: pieces{scope: s}}, err
}

// Select returns the ascending positions of the rows of in that pass. They are valid until the next Select.
func (f *Filter) Select(in *vector.Batch) ([]int32, error) {
	var rows []int32
	f.joined = f.joined[:0]
	err := f.pieces.each(in, func(piece *vector.Batch) (err error) {
		f.scope.begin(piece)
		rows, err = f.predicate.selectRows()
		return err
	}, func(first int) error {
		if f.scope.rows < in.Rows {
			for _, row := range rows {
				f.joined = append(f.joined, int32(first)+row)
			}
			rows = f.joined
		}
		return nil
	})
	return rows, err
}

// Constant returns the value of an expression that reads no column, as one row.
func Constant(c *plan.Context, e *plan.Expr) (*vector.Vector, error) {
	if e.Kind == plan.LiteralExpr {
		return e.Value, nil
	}
	p, err := Compiler{Context: c}.Projection([]*plan.Expr{e})
	if err != nil {
		return nil, err
	}
	out, err := p.Eval(&vector.Batch{Rows: 1})
	if err != nil {
		return nil, err
	}
	return out.Columns[0].Clone(), nil
}
