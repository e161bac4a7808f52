package plan

import (
	"math/rand/v2"
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Context is what the steps from analysis to execution share for one query.
type Context struct {
	Functions *function.Registry
	Env       *function.Env
	IDs       IDs

	// session is the session's Env while InZone has replaced it.
	session *function.Env
}

// FunctionArgs describes expressions to a function's binder.
func FunctionArgs(exprs []*Expr) []function.Arg {
	args := make([]function.Arg, len(exprs))
	for i, e := range exprs {
		args[i] = function.Arg{Type: e.Type, Const: e.Value, Literal: e.Kind == LiteralExpr && !e.Folded}
		switch e.Kind {
		case ColumnExpr:
			args[i].Name = e.Name
		case LambdaExpr:
			args[i].Arity = len(e.Args) - 1
		}
	}
	return args
}

// Call returns a call of a scalar function, with its arguments cast to the parameter types.
func (c *Context) Call(name string, args ...*Expr) (*Expr, error) {
	return c.Bind(&function.Call{Name: name, Args: FunctionArgs(args)}, args)
}

// Bind is Call for a caller that describes the arguments itself. It fills in call's Env and Seed.
func (c *Context) Bind(call *function.Call, args []*Expr) (*Expr, error) {
	e, _, err := c.bind(call, args)
	return e, err
}

func (c *Context) bind(call *function.Call, args []*Expr) (*Expr, *function.Scalar, error) {
	f, err := c.Functions.Lookup(call.Name)
	if err != nil {
		return nil, nil, err
	}
	if f.Scalar == nil {
		return nil, nil, sqlerr.Internal.New("`%s` is not a scalar function", call.Name)
	}
	call.Env, call.Seed = c.Env, rand.Int64()|1
	s, err := f.Scalar(call)
	if err != nil {
		return nil, nil, err
	}
	e := &Expr{Kind: CallExpr, Type: s.Result, Name: f.Name, Traits: s.Traits}
	if c.session != nil && c.Env.TimeZone != c.session.TimeZone {
		e.TimeZone = c.Env.TimeZone
	}
	if s.Volatile {
		e.Seed = call.Seed
	}
	if e.Args, err = c.CastAll(args, s.Params); err != nil {
		return nil, nil, err
	}
	if slices.Equal(e.Args, args) {
		return e, s, nil
	}
	// A constant that only now has the parameter's type may be refused, or may change the traits.
	call.Args, call.Target = FunctionArgs(e.Args), e.Type
	if s, err = f.Scalar(call); err != nil {
		return nil, nil, err
	}
	e.Traits = s.Traits
	return e, s, nil
}

// CastAll casts each expression to the type in its position.
func (c *Context) CastAll(exprs []*Expr, to []types.Type) ([]*Expr, error) {
	cast := make([]*Expr, len(exprs))
	for i, e := range exprs {
		var err error
		if cast[i], err = c.Cast(e, to[i]); err != nil {
			return nil, err
		}
	}
	return cast, nil
}

// Cast returns e as a value of another type; of a lambda, it casts the body. A literal stays a literal
// unless its cast fails, which is then left to fail if a row reaches it.
func (c *Context) Cast(e *Expr, to types.Type) (*Expr, error) {
	switch {
	case e.Type == to:
		return e, nil
	case e.Kind == LambdaExpr:
		body, err := c.Cast(e.Args[0], to)
		return &Expr{Kind: LambdaExpr, Type: to, Args: append([]*Expr{body}, e.Args[1:]...), Pos: e.Pos}, err
	case e.Kind == LiteralExpr && e.Type == types.Null:
		return Null(to), nil
	}
	args := []*Expr{e}
	cast, s, err := c.bind(&function.Call{Name: "cast", Args: FunctionArgs(args), Target: to}, args)
	if err != nil {
		return nil, sqlerr.WithPos(err, e.Pos)
	}
	cast.Pos = e.Pos
	if arg := cast.Args[0]; arg.Kind == LiteralExpr {
		if v, err := s.Instantiate(nil).Call(1, arg.Value); err == nil {
			return &Expr{Kind: LiteralExpr, Type: to, Value: v.Clone(), Folded: true, Pos: e.Pos}, nil
		}
	}
	return cast, nil
}

// Rebind binds a planned scalar call again, to get its kernel.
func (c *Context) Rebind(call *Expr) (*function.Scalar, error) {
	f, err := c.Functions.Lookup(call.Name)
	if err != nil {
		return nil, err
	}
	env, err := c.envIn(call.TimeZone)
	if err != nil {
		return nil, err
	}
	s, err := f.Scalar(&function.Call{Name: call.Name, Args: FunctionArgs(call.Args), Env: env, Target: call.Type, Seed: call.Seed})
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
