package function

import (
	"fmt"
	"strings"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Env is what a query's functions may know of its session. It is fixed when the query starts.
type Env struct {
	// TimeZone names the session's zone; Location is that zone, loaded.
	TimeZone string
	Location *time.Location
	// OuterZone names the session's zone where that of a view or a function has taken its place.
	OuterZone string
	Now       time.Time
	// Catalog, Database and User are the current ones.
	Catalog, Database, User string
}

// Call is one use of a function, as a binder sees it.
type Call struct {
	Name string // as it was called, in lower case
	Args []Arg
	Env  *Env
	// Target is the type that a cast asks for. When a planned call is bound again, it is the result type.
	Target types.Type
	// Seed differs from one call to another. A volatile function that is given no seed uses it.
	Seed int64
	Modifiers
}

// Modifiers are the clauses of an aggregate or window call that its function carries out itself.
type Modifiers struct {
	IgnoreNulls bool
	// WithinGroup has the directions of WITHIN GROUP (ORDER BY ...), whose keys are the last arguments.
	WithinGroup []vector.Order
}

// Arg is what is known of an argument before the query runs.
type Arg struct {
	Type types.Type
	// Const is the argument's one value, possibly NULL, if it is constant. It has the argument's type,
	// which on the first binding need not be the parameter's yet: see [Call.Constant].
	Const *vector.Vector
	// Literal is set if the constant was written as one, and not computed from others.
	Literal bool
	// Name is the name of the column, field or alias that the argument is, if it is one.
	Name string
	// Arity is the number of parameters of a lambda, whose Type is that of its body, and otherwise zero.
	Arity int
}

// Types returns the types of the arguments in a new slice.
func (c *Call) Types() []types.Type {
	ts := make([]types.Type, len(c.Args))
	for i, arg := range c.Args {
		ts[i] = arg.Type
	}
	return ts
}

// Constant returns argument i if it is a constant of type t that is not NULL, and otherwise nil.
// A constant of another type is cast before the call is bound again, so a binder that prepares
// work for a constant may simply skip that work when this returns nil.
func (c *Call) Constant(i int, t types.Type) *vector.Vector {
	if i < len(c.Args) && c.Args[i].Const != nil && c.Args[i].Type == t && !c.Args[i].Const.IsNull(0) {
		return c.Args[i].Const
	}
	return nil
}

// Variadic is the most arguments of a function that takes any number.
const Variadic = 1 << 30

// CheckArity returns a WRONG_NUM_ARGS error unless the call has from least to most arguments.
func (c *Call) CheckArity(least, most int) error {
	if least <= len(c.Args) && len(c.Args) <= most {
		return nil
	}
	want := fmt.Sprintf("%d to %d", least, most)
	switch most {
	case least:
		want = fmt.Sprint(least)
	case Variadic:
		want = fmt.Sprintf("at least %d", least)
	}
	return sqlerr.WrongNumArgs.New("`%s` takes %s argument(s), not %d", c.Name, want, len(c.Args))
}

// Mismatch returns a DATATYPE_MISMATCH error that shows the argument types and then the reason.
func (c *Call) Mismatch(format string, args ...any) error {
	return sqlerr.DatatypeMismatch.New("cannot apply `%s` to %s: %s", c.Name, typeList(c.Types()), fmt.Sprintf(format, args...))
}

// Expect checks that the call has the given parameters, of which all past the first required are
// optional, and that each argument is coercible to its own. It returns those that the call uses.
func (c *Call) Expect(required int, params ...types.Type) ([]types.Type, error) {
	if err := c.CheckArity(required, len(params)); err != nil {
		return nil, err
	}
	for i, arg := range c.Args {
		if arg.Arity > 0 || !types.Coercible(arg.Type, params[i]) {
			return nil, c.Mismatch("argument %d must be %s", i+1, params[i])
		}
	}
	return params[:len(c.Args)], nil
}

func typeList(ts []types.Type) string {
	names := make([]string, len(ts))
	for i, t := range ts {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}
