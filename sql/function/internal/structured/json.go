package structured

import (
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
)

var jsonFunctions = []function.Function{
	{
		Name: "from_json", Usage: "from_json(json, schema[, options])",
		Doc: "The JSON text as the struct, array or map that a constant schema describes. What does not fit is NULL, or an error " +
			"if the option mode is FAILFAST; a string field named _corrupt_record gets the text of such a value. Other options are " +
			"dateFormat, timestampFormat, timestampNTZFormat, timeZone, columnNameOfCorruptRecord, allowComments, allowSingleQuotes, " +
			"allowUnquotedFieldNames, allowNumericLeadingZeros, allowNonNumericNumbers, allowUnquotedControlChars and " +
			"allowBackslashEscapingAnyCharacter.",
		Examples: []function.Example{{SQL: `from_json('{"id": 7, "tags": ["a"]}', 'id INT, tags ARRAY<STRING>')`, Want: "{7, [a]}"}},
		Scalar:   function.Strict(1, bindFromJSON),
	},
	{
		Name: "to_json", Usage: "to_json(value[, options])",
		Doc: "A struct, array or map as JSON text. The options are ignoreNullFields, which is true by default, pretty, " +
			"writeNonAsciiCharacterAsCodePoint, and the formats and timeZone of `from_json`.",
		Examples: []function.Example{{SQL: "to_json(named_struct('id', 7, 'tags', array('a')))", Want: `{"id":7,"tags":["a"]}`}},
		Scalar:   bindToJSON,
	},
	{
		Name: "schema_of_json", Usage: "schema_of_json(json[, options])",
		Doc: "A schema that fits a constant JSON text. Beside those of `from_json`, the options are primitivesAsString, " +
			"prefersDecimal, inferTimestamp and dropFieldIfAllNull.",
		Examples: []function.Example{{SQL: `schema_of_json('{"id": 7, "at": [1.5]}')`, Want: "STRUCT<at: ARRAY<DOUBLE>, id: BIGINT>"}},
		Scalar:   bindSchemaOfJSON,
	},
}

type jsonOptions struct {
	commonOptions
	style          jsonvalue.Style
	inference      jsonvalue.Inference
	inferTimestamp bool
}

func readJSONOptions(c *function.Call, i int) (*jsonOptions, error) {
	o := &jsonOptions{style: jsonvalue.Style{OmitNullFields: true}}
	o.inference.Syntax = jsonvalue.DefaultSyntax()
	own := setters{"inferTimestamp": flag(&o.inferTimestamp)}
	for name, target := range jsonvalue.Flags(&o.inference, &o.style) {
		own[name] = flag(target)
	}
	return o, o.read(c, i, own)
}

func bindFromJSON(c *function.Call) (*function.Scalar, error) {
	t, err := schemaArgument(c)
	if err != nil {
		return nil, err
	}
	if !t.IsNested() || !jsonvalue.Readable(t) {
		return nil, c.Mismatch("the schema must be a struct, an array or a map, and its maps must have string keys, unlike %s", t)
	}
	o, err := readJSONOptions(c, 2)
	if err != nil {
		return nil, err
	}
	return bindRecords(c, t, &o.commonOptions, func(t types.Type) (decoder, error) {
		return jsonvalue.NewDecoder(t, o.inference.Syntax, &o.times)
	})
}

func bindToJSON(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(1, 2); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	if !t.IsNested() && t != types.Null {
		return nil, c.Mismatch("the value must be a struct, an array or a map")
	}
	o, err := readJSONOptions(c, 1)
	if err != nil {
		return nil, err
	}
	kernel, err := prepared(func() (function.Kernel, error) {
		encoder, err := jsonvalue.NewEncoder(t, o.style, &o.times)
		return chars.Builder(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			return encoder.Append(buf, f.Args[0], i), nil
		}).Kernel, err
	})
	if err != nil {
		return nil, err
	}
	return function.Fixed(types.String, total, kernel, 1, t, optionsType)(c)
}

func bindSchemaOfJSON(c *function.Call) (*function.Scalar, error) {
	o, err := readJSONOptions(c, 1)
	if err == nil && o.inferTimestamp {
		o.inference.Timestamps, err = o.times.Reader(types.Timestamp)
	}
	if err != nil {
		return nil, err
	}
	return bindInference(c, func(sample string) (types.Type, error) {
		err := o.inference.Add(sample)
		return o.inference.Type(), err
	})
}
