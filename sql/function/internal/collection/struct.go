package collection

import (
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var structFunctions = []function.Function{
	{
		Name: "named_struct", Usage: "named_struct(name, value, ...)", Scalar: bindNamedStruct,
		Doc:      "A struct with a field for each pair of a constant name and a value.",
		Examples: []function.Example{{SQL: "named_struct('city', 'Oslo', 'floors', 3).floors", Want: "3"}},
	},
	{
		Name: "get_field", Internal: true, Usage: "get_field(struct, ordinal)", Scalar: bindGetField,
		Doc: "The field of a struct at a constant position, counted from 0.",
	},
	{
		Name: "get_array_field", Internal: true, Usage: "get_array_field(array, ordinal)", Scalar: onArray(2, bindGetArrayField),
		Doc: "The field at a constant position, counted from 0, of each struct in an array.",
	},
}

func checkPairs(c *function.Call) error {
	if len(c.Args)%2 != 0 {
		return sqlerr.WrongNumArgs.New("`%s` takes an even number of arguments, not %d", c.Name, len(c.Args))
	}
	return nil
}

func bindNamedStruct(c *function.Call) (*function.Scalar, error) {
	if err := checkPairs(c); err != nil {
		return nil, err
	}
	fields := make([]types.Field, len(c.Args)/2)
	for i := range fields {
		name := c.Constant(2*i, types.String)
		if name == nil {
			return nil, c.Mismatch("argument %d names a field, so it must be a constant string", 2*i+1)
		}
		fields[i] = types.Field{Name: strings.Clone(name.Text(0)), Type: c.Args[2*i+1].Type}
	}
	return scalar(types.Struct(fields...), totalWithNulls, function.Stateless(namedStruct), c.Types()...), nil
}

func namedStruct(f *function.Frame) error {
	for i := range len(f.Args) / 2 {
		f.Out.BorrowField(i, f.Args[2*i+1])
	}
	return nil
}

// fieldOrdinal returns the position in a struct type that the second argument gives.
func fieldOrdinal(c *function.Call, t types.Type) (int, error) {
	ordinal := c.Constant(1, types.Int)
	if t.Kind() != types.StructKind || ordinal == nil || ordinal.Int64(0) < 0 || ordinal.Int64(0) >= int64(len(t.Fields())) {
		return 0, c.Mismatch("it takes structs and the constant position of one of their fields")
	}
	return int(ordinal.Int64(0)), nil
}

func bindGetField(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	ordinal, err := fieldOrdinal(c, t)
	if err != nil {
		return nil, err
	}
	kernel := func(f *function.Frame) error {
		f.Out.Alias(f.Args[0].Fields()[ordinal])
		return nil
	}
	return shallow(scalar(t.Fields()[ordinal].Type, total, function.Stateless(kernel), t, types.Int)), nil
}

func bindGetArrayField(c *function.Call, array types.Type) (*function.Scalar, error) {
	ordinal, err := fieldOrdinal(c, array.Elem())
	if err != nil {
		return nil, err
	}
	return scalar(types.Array(array.Elem().Fields()[ordinal].Type), total, fieldOfEach(ordinal), array, types.Int), nil
}

// fieldOfEach takes one field of the structs in an array, or of the entries of a map.
func fieldOfEach(ordinal int) func() function.Kernel {
	return func() function.Kernel {
		var field vector.Vector
		return func(f *function.Frame) error {
			structs := f.Args[0].Elements()
			field.Alias(structs.Fields()[ordinal])
			field.AddNulls(structs.Nulls())
			lists{f.Args[0].Spans(), &field}.set(f.Out)
			return nil
		}
	}
}
