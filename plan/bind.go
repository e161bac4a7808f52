package plan

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Context is what the steps from analysis to execution share for one query.
type Context struct {
	Functions *function.Registry
	Env       *function.Env
	IDs       IDs
}

// FunctionArgs describes expressions to a function's binder.
func FunctionArgs(exprs []*Expr) []function.Arg {
	args := make([]function.Arg, len(exprs))
	for i, e := range exprs {
		args[i] = function.Arg{Type: e.Type, Const: e.Value}
		switch e.Kind {
		case ColumnExpr:
			args[i].Name = e.Name
		case LambdaExpr:
			args[i].Arity = len(e.Args) - 1
		}
	}
	return args
}

// Rebind binds a planned scalar call again, to get its kernel.
func (c *Context) Rebind(call *Expr) (*function.Scalar, error) {
	f, err := c.Functions.Lookup(call.Name)
	if err != nil {
		return nil, err
	}
	s, err := f.Scalar(&function.Call{Name: call.Name, Args: FunctionArgs(call.Args), Env: c.Env, Target: call.Type, Seed: call.Seed})
	if err != nil {
		return nil, sqlerr.WithPos(err, call.Pos)
	}
	return s, checkRebound(call.Name, s.Signature, call.Args, call.Type)
}

// RebindAggregate binds a planned aggregate call again.
func (c *Context) RebindAggregate(call AggregateCall) (*function.Aggregate, error) {
	f, err := c.Functions.Lookup(call.Name)
	if err != nil {
		return nil, err
	}
	a, err := f.Aggregate(c.FunctionCall(call))
	if err != nil {
		return nil, err
	}
	return a, checkRebound(call.Name, a.Signature, call.Args, call.Column.Type)
}

// FunctionCall describes a planned aggregate or window call to its binder.
func (c *Context) FunctionCall(call AggregateCall) *function.Call {
	return &function.Call{Name: call.Name, Args: FunctionArgs(call.Args), Env: c.Env, Target: call.Column.Type, Modifiers: call.Modifiers}
}

// checkRebound keeps a kernel from reading vectors as a layout that they do not have.
func checkRebound(name string, s function.Signature, args []*Expr, result types.Type) error {
	for i, arg := range args {
		if s.Params[i] != arg.Type {
			return sqlerr.Internal.New("`%s` was planned with argument %d of %s but takes %s", name, i+1, arg.Type, s.Params[i])
		}
	}
	if s.Result != result {
		return sqlerr.Internal.New("`%s` was planned to give %s but gives %s", name, result, s.Result)
	}
	return nil
}
