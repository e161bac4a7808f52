// Package csvfield reads the text of one CSV field as a value, by Spark's rules. Files and from_csv share it.
package csvfield

import (
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Reader sets row i of v from a field, and reports whether it fits. If not, the row is unspecified.
type Reader func(v *vector.Vector, i int, field string) bool

// FloatWords are the options nanValue, positiveInf and negativeInf.
type FloatWords struct{ NaN, Infinity, MinusInfinity string }

// DefaultFloatWords returns Spark's defaults.
func DefaultFloatWords() FloatWords { return FloatWords{"NaN", "Inf", "-Inf"} }

// Separator reads the option sep, in which a backslash starts an escape such as \t. It returns "" for a bad one.
func Separator(option string) string {
	if strings.Contains(option, `\`) {
		option, _ = strconv.Unquote(`"` + option + `"`)
	}
	return option
}

// NewReader returns the reader of a type, for one goroutine.
func NewReader(t types.Type, floats FloatWords, times *timeformat.Options) (Reader, error) {
	switch {
	case t == types.String, t == types.Binary:
		return func(v *vector.Vector, i int, field string) bool {
			v.SetText(i, field)
			return true
		}, nil
	case t == types.Boolean:
		return readBool, nil
	case t.IsIntegral():
		return readInteger, nil
	case t == types.Float:
		return floatReader(floats, number.ParseFloat32), nil
	case t == types.Double:
		return floatReader(floats, number.ParseFloat64), nil
	case t.Kind() == types.DecimalKind:
		return readDecimal, nil
	case t.IsNested(), t == types.Null, t == types.Calendar:
		return nil, sqlerr.UnsupportedDatatype.New("a CSV field cannot be read as %s", t)
	}
	parse, err := times.Reader(t)
	return func(v *vector.Vector, i int, field string) bool {
		x, ok := parse(field)
		v.SetInt64(i, x)
		return ok
	}, err
}

func readBool(v *vector.Vector, i int, field string) bool {
	x := strings.EqualFold(field, "true")
	vector.Values[bool](v)[i] = x
	return x || strings.EqualFold(field, "false")
}

func readInteger(v *vector.Vector, i int, field string) bool {
	x, err := strconv.ParseInt(field, 10, 8*v.Layout().Width())
	v.SetInt64(i, x)
	return err == nil
}

func floatReader[T float32 | float64](words FloatWords, parse func(string) (T, bool)) Reader {
	return func(v *vector.Vector, i int, field string) (ok bool) {
		switch field {
		case words.NaN:
			field = "NaN"
		case words.Infinity:
			field = "Infinity"
		case words.MinusInfinity:
			field = "-Infinity"
		}
		vector.Values[T](v)[i], ok = parse(field)
		// A cast takes more spellings of these than Java does.
		word := strings.TrimLeft(number.Trim(field), "+-")
		return ok && (word[0] <= '9' || word == "NaN" || word == "Infinity")
	}
}

func readDecimal(v *vector.Vector, i int, field string) bool {
	x, err := number.ParseDecimal(strings.ReplaceAll(field, ",", ""), v.Type().Precision(), v.Type().Scale())
	if err != nil || number.Trim(field) != field {
		return false
	}
	v.SetDecimal(i, x)
	return true
}
