package collection

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

var (
	mayFail          = function.Traits{}
	total            = function.Traits{Total: true}
	mayFailWithNulls = function.Traits{SeesNulls: true}
	totalWithNulls   = function.Traits{SeesNulls: true, Total: true}
)

func scalar(result types.Type, traits function.Traits, kernel func() function.Kernel, params ...types.Type) *function.Scalar {
	return &function.Scalar{Signature: function.Signature{Params: params, Result: result}, Traits: traits, New: kernel}
}

func shallow(s *function.Scalar) *function.Scalar {
	s.Shallow = true
	return s
}

// expect binds a call whose arguments must be coercible to params.
func expect(c *function.Call, result types.Type, traits function.Traits, kernel func() function.Kernel, params ...types.Type) (*function.Scalar, error) {
	return function.Fixed(result, traits, kernel, len(params), params...)(c)
}

// exactly is expect for parameters, of which the first required must be given, that take no other
// type than their own or that of a bare NULL.
func exactly(c *function.Call, result types.Type, traits function.Traits, kernel func() function.Kernel, required int, params ...types.Type) (*function.Scalar, error) {
	for i, arg := range c.Args[:min(len(c.Args), len(params))] {
		if arg.Type != params[i] && arg.Type != types.Null {
			return nil, c.Mismatch("argument %d must be %s", i+1, params[i])
		}
	}
	return function.Fixed(result, traits, kernel, required, params...)(c)
}

// listType returns the type of an argument that must be an array, or must be a map.
func listType(c *function.Call, i int, kind types.Kind) (types.Type, error) {
	t := c.Args[i].Type
	if t.Kind() != kind {
		return t, c.Mismatch("argument %d must be of a type %s<...>", i+1, kind)
	}
	return t, nil
}

var (
	voidArray = types.Array(types.Null)
	voidMap   = types.Map(types.Null, types.Null)
)

// nullAs gives type t to any bare NULL among the first n arguments. Spark does so for some functions only.
func nullAs(t types.Type, n int, bind function.Binder[function.Scalar]) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		typed := *c
		typed.Args = slices.Clone(c.Args)
		for i, arg := range c.Args[:min(n, len(c.Args))] {
			if arg.Type == types.Null {
				typed.Args[i] = function.Arg{Type: t, Name: arg.Name}
			}
		}
		return bind(&typed)
	}
}

func onArrayOrNull(arity int, bind listBinder) function.Binder[function.Scalar] {
	return nullAs(voidArray, 1, onArray(arity, bind))
}

func onMapOrNull(bind listBinder) function.Binder[function.Scalar] {
	return nullAs(voidMap, 1, onMap(1, bind))
}

// listBinder binds a call whose first argument, an array or a map, has type list.
type listBinder func(c *function.Call, list types.Type) (*function.Scalar, error)

func onList(kind types.Kind, least, most int, bind listBinder) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(least, most); err != nil {
			return nil, err
		}
		list, err := listType(c, 0, kind)
		if err != nil {
			return nil, err
		}
		return bind(c, list)
	}
}

func onArray(arity int, bind listBinder) function.Binder[function.Scalar] {
	return onList(types.ArrayKind, arity, arity, bind)
}

func onMap(arity int, bind listBinder) function.Binder[function.Scalar] {
	return onList(types.MapKind, arity, arity, bind)
}

// onArrayOrMap binds a call by the kind of its first argument.
func onArrayOrMap(arity int, array, dictionary listBinder) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if len(c.Args) > 0 && c.Args[0].Type.Kind() == types.MapKind {
			return onMap(arity, dictionary)(c)
		}
		return onArray(arity, array)(c)
	}
}

func checkOrderable(c *function.Call, t types.Type) error {
	if !t.IsOrderable() {
		return c.Mismatch("values of type %s cannot be compared", t)
	}
	return nil
}

// meet is a rule for the type at which an element meets another value.
type meet func(a, b types.Type) (types.Type, bool)

// widest meets any two numbers, and no string with another type.
func widest(a, b types.Type) (types.Type, bool) {
	if a == types.Float && b.IsIntegral() || b == types.Float && a.IsIntegral() {
		return types.Float, true
	}
	if a.Kind() == types.ArrayKind && b.Kind() == types.ArrayKind {
		elem, ok := widest(a.Elem(), b.Elem())
		return types.Array(elem), ok
	}
	return types.CommonUnparsed(a, b)
}

// tightest is widest, except that a decimal meets only an integer type that it holds already.
func tightest(a, b types.Type) (types.Type, bool) {
	if _, ok := types.Comparable(types.Array(a), types.Array(b)); !ok {
		return types.Type{}, false
	}
	return widest(a, b)
}

func (rule meet) of(c *function.Call, a, b types.Type) (types.Type, error) {
	t, ok := rule(a, b)
	if !ok {
		return t, c.Mismatch("%s and %s have no common type", a, b)
	}
	return t, nil
}

// comparing is of for values that are then compared.
func (rule meet) comparing(c *function.Call, a, b types.Type) (types.Type, error) {
	t, err := rule.of(c, a, b)
	if err != nil {
		return t, err
	}
	return t, checkOrderable(c, t)
}

// everyNth returns the items from first on, a stride apart.
func everyNth[T any](items []T, first, stride int) []T {
	var picked []T
	for i := first; i < len(items); i += stride {
		picked = append(picked, items[i])
	}
	return picked
}

func repeated(n int, ts ...types.Type) []types.Type { return slices.Repeat(ts, n) }
