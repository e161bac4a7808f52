package eval

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// call runs a function's kernel.
type call struct {
	scope    *scope
	instance *function.Instance
	args     []node
	values   []*vector.Vector
	pos      sqlerr.Pos
}

func (s *scope) compileCall(e *plan.Expr) (node, error) {
	scalar, err := s.Context.Rebind(e)
	if err != nil {
		return nil, err
	}
	n := &call{scope: s, pos: e.Pos}
	var lambdas []function.Lambda
	for _, arg := range e.Args {
		switch arg.Kind {
		case plan.LambdaExpr:
			l, err := s.compileLambda(arg)
			if err != nil {
				return nil, err
			}
			lambdas = append(lambdas, l)
		case plan.LiteralExpr:
			if !scalar.OmitsConstants {
				n.args = append(n.args, &constant{scope: s, value: arg.Value, flat: true})
			}
		default:
			compiled, err := s.compile(arg)
			if err != nil {
				return nil, err
			}
			n.args = append(n.args, compiled)
		}
	}
	n.instance, n.values = scalar.Instantiate(s.Task, lambdas...), make([]*vector.Vector, len(n.args))
	return n, nil
}

func (n *call) eval() (*vector.Vector, error) {
	for i, arg := range n.args {
		v, err := arg.eval()
		if err != nil {
			return nil, err
		}
		n.values[i] = v
	}
	out, err := n.instance.Call(n.scope.rows, n.values...)
	if err != nil {
		return nil, sqlerr.WithPos(err, n.pos)
	}
	return out, nil
}

// lambda evaluates its body in a scope that has one row for each element it is applied to.
type lambda struct {
	scope *scope
	body  node
	empty *vector.Vector
}

func (s *scope) compileLambda(e *plan.Expr) (*lambda, error) {
	inner := s.newChild()
	inner.Input = map[plan.ColumnID]int{}
	for i, param := range e.Args[1:] {
		inner.Input[param.ID] = i
	}
	body, err := inner.compile(e.Args[0])
	return &lambda{inner, body, vector.New(e.Type, 0)}, err
}

func (l *lambda) Call(outer []int32, params ...*vector.Vector) (*vector.Vector, error) {
	if len(outer) == 0 {
		return l.empty, nil
	}
	l.scope.begin(&vector.Batch{Rows: len(outer), Columns: params})
	l.scope.selection = outer
	v, err := l.body.eval()
	if err != nil {
		return nil, err
	}
	return v.Flat(), nil
}
