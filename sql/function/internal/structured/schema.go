package structured

import (
	"strings"
	"unicode"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// schemaArgument returns the type that a call's second argument spells, as a type or as a list of columns.
func schemaArgument(c *function.Call) (types.Type, error) {
	if err := c.CheckArity(2, 3); err != nil {
		return types.Type{}, err
	}
	ddl := c.Constant(1, types.String)
	if ddl == nil {
		return types.Type{}, sqlerr.InvalidSchema.New("the schema of `%s` must be a constant string", c.Name)
	}
	text := strings.TrimSpace(ddl.Text(0))
	if strings.HasPrefix(text, "{") {
		return types.Type{}, sqlerr.UnsupportedFeature.New("a schema in JSON is not supported; write it as in 'id INT, name STRING'")
	}
	if t, err := sql.ParseType(text); err == nil {
		return t, nil
	}
	fields, err := sql.ParseSchema(text)
	if err != nil { // its position is in the schema, not in the statement
		_, message, _ := strings.Cut(err.Error(), "] ")
		return types.Type{}, sqlerr.ParseSyntaxError.New("in the schema %q: %s", text, message)
	}
	return types.Struct(fields...), nil
}

// bindInference binds a call that gives, in DDL, the type of a constant sample.
func bindInference(c *function.Call, infer func(sample string) (types.Type, error)) (*function.Scalar, error) {
	if err := c.CheckArity(1, 2); err != nil {
		return nil, err
	}
	sample := c.Constant(0, types.String)
	if sample == nil {
		return nil, c.Mismatch("the sample must be a constant string")
	}
	t, err := infer(sample.Text(0))
	if err != nil {
		return nil, sqlerr.MalformedRecordInParsing.New("in %.200q, %w", sample.Text(0), err)
	}
	ddl := spell(t)
	return function.Fixed(types.String, total, function.Stateless(func(f *function.Frame) error {
		return function.Fill(f, func(int) (string, error) { return ddl, nil })
	}), 1, types.String, optionsType)(c)
}

// spell writes an inferred type, which holds no map, as DDL.
func spell(t types.Type) string {
	switch t.Kind() {
	case types.ArrayKind:
		return "ARRAY<" + spell(t.Elem()) + ">"
	case types.StructKind:
		var fields []string
		for _, field := range t.Fields() {
			fields = append(fields, quoteIfNeeded(field.Name)+": "+spell(field.Type))
		}
		return "STRUCT<" + strings.Join(fields, ", ") + ">"
	default:
		return strings.ToUpper(t.String())
	}
}

func quoteIfNeeded(name string) string {
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	if name == "" || name[0]-'0' <= 9 || strings.ContainsFunc(name, foreign) {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return name
}
