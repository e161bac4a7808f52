package structured

import (
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var csvFunctions = []function.Function{
	{
		Name: "from_csv", Usage: "from_csv(csv, schema[, options])",
		Doc: "One CSV record as the struct that a constant schema describes. Malformed records are treated as by `from_json`, " +
			"whose mode, formats and timeZone it shares. Other options are sep, quote, escape, which is a backslash by default, " +
			"nullValue, emptyValue, nanValue, positiveInf, negativeInf, ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace.",
		Examples: []function.Example{{SQL: `from_csv('7,"Lee, Ann"', 'id INT, name STRING').name`, Want: "Lee, Ann"}},
		Scalar:   function.Strict(1, bindFromCSV),
	},
	{
		Name: "to_csv", Usage: "to_csv(struct[, options])",
		Doc: "A struct as one CSV record. Values lose the white space at their ends unless the options of `from_csv` say " +
			"otherwise; quoteAll and escapeQuotes are two more.",
		Examples: []function.Example{{SQL: "to_csv(struct(7, 'Lee, Ann'))", Want: `7,"Lee, Ann"`}},
		Scalar:   bindToCSV,
	},
	{
		Name: "schema_of_csv", Usage: "schema_of_csv(csv[, options])",
		Doc:      "A schema that fits a constant CSV record. Beside those of `from_csv`, the options are preferDate and prefersDecimal.",
		Examples: []function.Example{{SQL: "schema_of_csv('7,Ann')", Want: "STRUCT<_c0: INT, _c1: STRING>"}},
		Scalar:   bindSchemaOfCSV,
	},
}

type csvOptions struct {
	commonOptions
	separator, quote, escape      string
	null, empty                   string
	floats                        csvfield.FloatWords
	trimLeading, trimTrailing     bool
	quoteAll, escapeQuotes        bool
	preferDate, preferDecimalType bool
}

// readCSVOptions starts from the defaults of reading or of writing.
func readCSVOptions(c *function.Call, i int, writing bool) (*csvOptions, error) {
	o := &csvOptions{
		separator: ",", quote: `"`, escape: `\`, floats: csvfield.DefaultFloatWords(),
		trimLeading: writing, trimTrailing: writing, escapeQuotes: true, preferDate: true,
	}
	if writing {
		o.empty = `""`
	}
	return o, o.read(c, i, setters{
		"sep": o.setSeparator, "delimiter": o.setSeparator, "quote": character(&o.quote), "escape": character(&o.escape),
		"nullValue": text(&o.null), "emptyValue": text(&o.empty),
		"nanValue": text(&o.floats.NaN), "positiveInf": text(&o.floats.Infinity), "negativeInf": text(&o.floats.MinusInfinity),
		"ignoreLeadingWhiteSpace": flag(&o.trimLeading), "ignoreTrailingWhiteSpace": flag(&o.trimTrailing),
		"quoteAll": flag(&o.quoteAll), "escapeQuotes": flag(&o.escapeQuotes),
		"preferDate": flag(&o.preferDate), "prefersDecimal": flag(&o.preferDecimalType),
		"header": forFiles, "inferSchema": forFiles,
	})
}

// setSeparator takes escapes such as \t.
func (o *csvOptions) setSeparator(value string) (expected string) {
	if o.separator = csvfield.Separator(value); o.separator == "" {
		return `some text, in which a backslash starts an escape such as \t`
	}
	return ""
}

func (o *csvOptions) trim(s string, leading, trailing bool) string {
	isSpace := func(r rune) bool { return r <= ' ' && !strings.ContainsRune(o.separator, r) }
	if leading {
		s = strings.TrimLeftFunc(s, isSpace)
	}
	if trailing {
		s = strings.TrimRightFunc(s, isSpace)
	}
	return s
}

func bindFromCSV(c *function.Call) (*function.Scalar, error) {
	t, err := schemaArgument(c)
	if err != nil {
		return nil, err
	}
	if t.Kind() != types.StructKind {
		return nil, sqlerr.InvalidSchema.New("the schema of `%s` must be a struct, not %s", c.Name, t)
	}
	o, err := readCSVOptions(c, 2, false)
	if err != nil {
		return nil, err
	}
	return bindRecords(c, t, &o.commonOptions, func(t types.Type) (decoder, error) { return newCSVDecoder(t, o) })
}

func bindSchemaOfCSV(c *function.Call) (*function.Scalar, error) {
	o, err := readCSVOptions(c, 1, false)
	if err != nil {
		return nil, err
	}
	infer, err := o.newInference()
	if err != nil {
		return nil, err
	}
	return bindInference(c, func(sample string) (types.Type, error) {
		var fields types.Schema
		for k, field := range (&csvSplitter{csvOptions: o}).split(sample) {
			fields = append(fields, types.Field{Name: "_c" + strconv.Itoa(k), Type: infer(field)})
		}
		return types.Struct(fields...), nil
	})
}

// newInference returns a function that gives the first of several types that a field can be read as.
func (o *csvOptions) newInference() (func(field string) types.Type, error) {
	candidates := []types.Type{types.Double, types.Date, types.Timestamp, types.Boolean}
	if !o.preferDate {
		candidates[1] = types.Timestamp
	}
	var probes []func(string) bool
	for _, t := range candidates {
		probe, err := o.newProbe(t)
		if err != nil {
			return nil, err
		}
		probes = append(probes, probe)
	}
	return func(field string) types.Type {
		if t, ok := o.exactNumberType(field); ok {
			return t
		}
		for k, fits := range probes {
			if field != o.null && fits(field) {
				return candidates[k]
			}
		}
		return types.String
	}, nil
}

func (o *csvOptions) exactNumberType(field string) (types.Type, bool) {
	if field == o.null || number.Trim(field) != field {
		return types.Type{}, false
	}
	if _, ok := number.ParseInt[int32](field); ok {
		return types.Int, true
	}
	if _, ok := number.ParseInt[int64](field); ok {
		return types.BigInt, true
	}
	t, ok := number.DecimalType(field)
	return t, ok && (t.Scale() == 0 || o.preferDecimalType)
}
