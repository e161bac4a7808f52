package collection

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// higherOrder describes a function that takes some values and then lambdas.
type higherOrder struct {
	// collections has the kinds of the first arguments. The call is NULL where one of them is.
	collections []types.Kind
	// values counts the arguments before the lambdas, the collections included.
	values int
	// least and most bound the number of lambdas.
	least, most int
	// params returns the parameter types of lambda n.
	params func(values []types.Type, n int) []types.Type
	// indexed is set if a lambda may leave out its last parameter, the element's index.
	indexed bool
	// coerce, if set, changes the types that the values are cast to.
	coerce func(c *function.Call, values []types.Type) error
	// bind is given the types of the values followed by those of the lambdas' bodies.
	bind func(c *function.Call, args []types.Type) (*function.Scalar, error)
}

// define completes the entry of the function.
func (h higherOrder) define(f function.Function) function.Function {
	f.Scalar = h.bindCall
	f.LambdaParams = func(before []function.Arg, arity int) ([]types.Type, error) {
		return h.lambdaParams(&function.Call{Name: f.Name, Args: before}, arity)
	}
	return f
}

func (h higherOrder) lambdaParams(before *function.Call, arity int) ([]types.Type, error) {
	n := len(before.Args) - h.values
	switch {
	case n < 0:
		return nil, sqlerr.InvalidLambdaFunctionCall.New("argument %d of `%s` cannot be a lambda", len(before.Args)+1, before.Name)
	case n >= h.most:
		return nil, sqlerr.WrongNumArgs.New("`%s` takes at most %d arguments", before.Name, h.values+h.most)
	}
	args, err := h.argTypes(before)
	if err != nil {
		return nil, err
	}
	params := h.params(args, n)
	if arity != len(params) && (!h.indexed || arity != len(params)-1) {
		return nil, sqlerr.InvalidLambdaFunctionCall.New("the lambda of `%s` takes %d parameter(s), not %d", before.Name, len(params), arity)
	}
	return params, nil
}

func (h higherOrder) argTypes(c *function.Call) (args []types.Type, err error) {
	args = c.Types()
	for i, kind := range h.collections {
		if args[i], err = listType(c, i, kind); err != nil {
			return nil, err
		}
	}
	if h.coerce != nil {
		err = h.coerce(c, args)
	}
	return args, err
}

func (h higherOrder) bindCall(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(h.values+h.least, h.values+h.most); err != nil {
		return nil, err
	}
	args, err := h.argTypes(c)
	if err != nil {
		return nil, err
	}
	s, err := h.bind(c, args)
	if err != nil {
		return nil, err
	}
	s.SeesNulls, s.New = true, h.prepared(slices.Clone(c.Args), s.New)
	return s, nil
}

// prepared runs a kernel on a frame in which the rows with a NULL collection are skipped, and in
// which any plain expression that stands for a lambda has become one that ignores its parameters.
func (h higherOrder) prepared(args []function.Arg, newKernel func() function.Kernel) func() function.Kernel {
	return func() function.Kernel {
		kernel, plain := newKernel(), make([]plainLambda, len(args))
		var inner function.Frame
		return func(f *function.Frame) error {
			for _, collection := range f.Args[:len(h.collections)] {
				f.Out.AddNulls(collection.Nulls())
			}
			lambdas, written, rest := inner.Lambdas[:0], f.Lambdas, f.Args[h.values:]
			for i, arg := range args[h.values:] {
				if arg.Arity > 0 {
					lambdas, written = append(lambdas, written[0]), written[1:]
				} else {
					plain[i].values, rest = rest[0], rest[1:]
					lambdas = append(lambdas, &plain[i])
				}
			}
			inner = *f
			inner.Args, inner.Lambdas = f.Args[:h.values], lambdas
			return kernel(&inner)
		}
	}
}

type plainLambda struct {
	values *vector.Vector
	view   vector.Vector
}

func (l *plainLambda) Call(outer []int32, _ ...*vector.Vector) (*vector.Vector, error) {
	l.view.Gather(l.values, outer)
	return &l.view, nil
}

// applier calls a frame's lambda once, for all the elements of its first argument.
type applier struct {
	unnester
	owners  []int32
	indexes vector.Vector
}

// apply returns the packed elements and what the lambda gives for each. The parameters are a map's
// key and value, or an array's element and its index.
func (a *applier) apply(f *function.Frame) (packed lists, results *vector.Vector, err error) {
	if packed, err = a.unnest(f, listsOf(f.Args[0])); err != nil {
		return packed, nil, err
	}
	params := packed.elements.Fields()
	if f.Args[0].Type().Kind() == types.ArrayKind {
		params = []*vector.Vector{packed.elements, indexes(&a.indexes, packed.spans)}
	}
	a.owners = owners(a.owners, packed.spans)
	results, err = f.Lambdas[0].Call(a.owners, params...)
	return packed, results, err
}

var (
	anArray   = []types.Kind{types.ArrayKind}
	aMap      = []types.Kind{types.MapKind}
	twoArrays = []types.Kind{types.ArrayKind, types.ArrayKind}
	twoMaps   = []types.Kind{types.MapKind, types.MapKind}
)
