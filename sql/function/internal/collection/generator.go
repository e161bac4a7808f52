package collection

import (
	"slices"
	"strconv"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var generatorFunctions = slices.Concat(
	withOuter("collection", "SELECT count(*) FROM explode_outer(array())", function.Function{
		Name: "explode", Scalar: onArrayOrMap(1, bindExplode, bindEntries),
		Doc:      "A row for each element of an array, in the column `col`, or for each entry of a map, in `key` and `value`.",
		Examples: []function.Example{{SQL: "SELECT sum(col) FROM explode(array(1, 2, 3))", Want: "6"}},
	}),
	withOuter("collection", "SELECT count(*) FROM posexplode_outer(array())", function.Function{
		Name: "posexplode", Scalar: onArrayOrMap(1, bindPosExplode, bindPosExplode),
		Doc:      "Like `explode`, with each row's position, counted from 0, in a first column `pos`.",
		Examples: []function.Example{{SQL: "SELECT pos FROM posexplode(array('a', 'b')) WHERE col = 'b'", Want: "1"}},
	}),
	withOuter("structs", "SELECT count(*) FROM inline_outer(CAST(NULL AS ARRAY<STRUCT<a: INT>>))", function.Function{
		Name: "inline", Scalar: onArray(1, bindInline),
		Doc:      "A row for each struct in an array, with a column for each field.",
		Examples: []function.Example{{SQL: "SELECT sum(col1 * col2) FROM inline(array(struct(1, 2), struct(3, 4)))", Want: "14"}},
	}),
	[]function.Function{{
		Name: "stack", Usage: "stack(rows, value, ...)", Generator: function.InnerGenerator, Scalar: bindStack,
		Doc:      "Deals the values out, row by row, to a constant number of rows with the columns `col0`, `col1` and so on. NULLs fill what is left.",
		Examples: []function.Example{{SQL: "SELECT col1 FROM stack(2, 1, 'a', 2, 'b') WHERE col0 = 2", Want: "b"}},
	}},
)

// withOuter returns a generator of one parameter and its _outer form, of which oneRow is an example.
func withOuter(param, oneRow string, inner function.Function) []function.Function {
	inner.Usage, inner.Generator = inner.Name+"("+param+")", function.InnerGenerator
	name := inner.Name + "_outer"
	return []function.Function{inner, {
		Name: name, Usage: name + "(" + param + ")", Generator: function.OuterGenerator, Scalar: inner.Scalar,
		Doc:      "Like `" + inner.Name + "`, but an empty or NULL argument gives one row of NULLs.",
		Examples: []function.Example{{SQL: oneRow, Want: "1"}},
	}}
}

func rowsOf(columns ...types.Field) types.Type { return types.Array(types.Struct(columns...)) }

// explodedColumns returns the columns that the elements of an array or the entries of a map become.
func explodedColumns(list types.Type) types.Schema {
	if list.Kind() == types.MapKind {
		return list.Elem().Fields()
	}
	return types.Schema{{Name: "col", Type: list.Elem()}}
}

func bindExplode(_ *function.Call, array types.Type) (*function.Scalar, error) {
	kernel := func(f *function.Frame) error {
		listsOf(f.Args[0]).setStructs(f.Out, f.Args[0].Elements())
		return nil
	}
	return scalar(rowsOf(explodedColumns(array)...), total, function.Stateless(kernel), array), nil
}

func bindPosExplode(_ *function.Call, list types.Type) (*function.Scalar, error) {
	kernel := func() function.Kernel {
		var u unnester
		var positions vector.Vector
		return func(f *function.Frame) error {
			packed, err := u.unnest(f, listsOf(f.Args[0]))
			if err != nil {
				return err
			}
			columns := []*vector.Vector{indexes(&positions, packed.spans), packed.elements}
			if list.Kind() == types.MapKind {
				columns = append(columns[:1], packed.elements.Fields()...)
			}
			packed.setStructs(f.Out, columns...)
			return nil
		}
	}
	columns := append(types.Schema{{Name: "pos", Type: types.Int}}, explodedColumns(list)...)
	return scalar(rowsOf(columns...), total, kernel, list), nil
}

func bindInline(c *function.Call, array types.Type) (*function.Scalar, error) {
	if array.Elem().Kind() != types.StructKind {
		return nil, c.Mismatch("it takes an array of structs")
	}
	return bindEntries(c, array)
}

func bindStack(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, function.Variadic); err != nil {
		return nil, err
	}
	count := c.Constant(0, types.Int)
	if count == nil || count.Int64(0) < 1 {
		return nil, c.Mismatch("the number of rows must be a constant, positive int")
	}
	height, params := int(count.Int64(0)), c.Types()
	values := params[1:]
	columns := make([]types.Field, (len(values)-1)/height+1)
	for k := range columns {
		t := types.Null
		for _, value := range everyNth(values, k, len(columns)) {
			if t == types.Null {
				t = value
			} else if value != types.Null && value != t {
				return nil, c.Mismatch("column %d would hold both %s and %s", k+1, t, value)
			}
		}
		columns[k] = types.Field{Name: "col" + strconv.Itoa(k), Type: t}
	}
	for i := range values {
		values[i] = columns[i%len(columns)].Type
	}
	return scalar(rowsOf(columns...), totalWithNulls, stacker(height, len(columns)), params...), nil
}

func stacker(height, width int) func() function.Kernel {
	return func() function.Kernel {
		interleavers, columns := make([]interleaver, width), make([]*vector.Vector, width)
		return func(f *function.Frame) error {
			if err := checkSize(f, int64(f.Rows)*int64(height)); err != nil {
				return err
			}
			for k := range columns {
				columns[k] = interleavers[k].interleave(everyNth(f.Args[1:], k, width), height)
			}
			setWidth(f.Out, height)
			setFields(f.Out, columns...)
			return nil
		}
	}
}
