package eval

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// choice assembles a result whose rows come from several branches, as a coded vector over their
// values. Literal branches are stored once, so a choice among literals has a lasting dictionary.
type choice struct {
	scope    *scope
	values   *vector.Vector
	literals int // the leading rows of values
	codes    []int32
	open     []bool // the rows that have no value yet
	rest     []int32
	out      vector.Vector
}

// outcome is a branch of a choice.
type outcome struct {
	branch
	literal int32 // its row among the values, or -1
}

func (c *choice) compileOutcome(e *plan.Expr) (outcome, error) {
	if e.Kind != plan.LiteralExpr {
		b, err := c.scope.compileBranch(e)
		return outcome{b, -1}, err
	}
	c.values.Append(e.Value)
	c.literals++
	return outcome{literal: int32(c.literals - 1)}, nil
}

// begin starts on a batch and returns all its rows.
func (c *choice) begin() []int32 {
	if c.values.Len() > c.literals {
		c.values.Truncate(c.literals)
	}
	n := c.scope.rows
	c.codes, c.open, c.rest = scratch.Resize(c.codes, n), scratch.Fill(c.open, n, true), scratch.Resize(c.rest, n)
	return c.remaining()
}

func (c *choice) remaining() []int32 { return simd.SelectTrue(c.rest, c.open) }

// assign gives the rows the outcome's values, and returns those values unless it is a literal.
func (c *choice) assign(o outcome, rows []int32) (*vector.Vector, error) {
	if o.literal >= 0 || len(rows) == 0 {
		for _, row := range rows {
			c.codes[row], c.open[row] = o.literal, false
		}
		return nil, nil
	}
	v, err := o.eval(rows)
	if err != nil {
		return nil, err
	}
	if task := c.scope.Task; task != nil && task.Divisible && v.Type().IsNested() && vector.LightRows([]*vector.Vector{v}, 0, len(rows)) < len(rows) {
		return nil, function.ErrBulky
	}
	first := int32(c.values.Len())
	c.values.Append(v)
	for i, row := range rows {
		c.codes[row], c.open[row] = first+int32(i), false
	}
	return v, nil
}

func (c *choice) result() *vector.Vector {
	c.out.Select(c.values, c.codes)
	return &c.out
}

// caseWhen is CASE.
type caseWhen struct {
	choice
	whens     []when
	otherwise outcome
	taken     []int32
}

type when struct {
	scope     *scope
	condition predicate
	then      outcome
}

func (s *scope) compileCase(e *plan.Expr) (_ node, err error) {
	n := &caseWhen{choice: choice{scope: s, values: vector.New(e.Type, 0)}}
	args := e.Args
	for ; len(args) > 1; args = args[2:] {
		w := when{scope: s.newChild()}
		if w.condition, err = w.scope.compilePredicate(args[0]); err != nil {
			return nil, err
		}
		if w.then, err = n.compileOutcome(args[1]); err != nil {
			return nil, err
		}
		n.whens = append(n.whens, w)
	}
	n.otherwise, err = n.compileOutcome(args[0])
	return n, err
}

func (n *caseWhen) eval() (*vector.Vector, error) {
	rows := n.begin()
	for _, w := range n.whens {
		if len(rows) == 0 {
			break
		}
		w.scope.narrow(rows)
		passed, err := w.condition.selectRows()
		if err != nil {
			return nil, err
		}
		n.taken = scratch.Resize(n.taken, len(passed))
		simd.Gather(n.taken, rows, passed)
		if _, err := n.assign(w.then, n.taken); err != nil {
			return nil, err
		}
		rows = n.remaining()
	}
	_, err := n.assign(n.otherwise, rows)
	return n.result(), err
}

// coalesce is the first argument that is not NULL.
type coalesce struct {
	choice
	first node
	args  []outcome
}

func (s *scope) compileCoalesce(e *plan.Expr) (node, error) {
	first, err := s.compile(e.Args[0])
	if err != nil {
		return nil, err
	}
	n := &coalesce{choice: choice{scope: s, values: vector.New(e.Type, 0)}, first: first}
	for i, arg := range e.Args {
		if arg.Kind == plan.LiteralExpr && arg.Value.IsNull(0) && i < len(e.Args)-1 {
			continue
		}
		o, err := n.compileOutcome(arg)
		if err != nil {
			return nil, err
		}
		n.args = append(n.args, o)
	}
	return n, nil
}

func (n *coalesce) eval() (*vector.Vector, error) {
	if first, err := n.first.eval(); err != nil || !first.MayHaveNulls() {
		return first, err
	}
	rows := n.begin()
	for _, arg := range n.args {
		v, err := n.assign(arg, rows)
		if err != nil {
			return nil, err
		}
		if v == nil {
			break
		}
		for i, null := range v.Flat().Nulls() {
			n.open[rows[i]] = null
		}
		rows = n.remaining()
	}
	return n.result(), nil
}
