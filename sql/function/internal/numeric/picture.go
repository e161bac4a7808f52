package numeric

import (
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/temporal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var pictureFunctions = []function.Function{
	{
		Name: "to_number", Usage: "to_number(str, format)",
		Doc: "The decimal that a string spells in a constant format. `9` is a digit that may be absent; a run of digits that starts with `0` must be whole. " +
			"`,` or `G` separates groups, `.` or `D` is the point, and `$` is itself. At either end, `S` is an optional + or -, and `MI` an optional -. " +
			"A final `PR` puts negative numbers in angle brackets.",
		Examples: example("to_number('$1,250.5-', '$9,999.99MI')", "-1250.50"), Scalar: bindToNumber,
	},
	{
		Name: "try_to_number", Usage: "try_to_number(str, format)", Doc: "Like `to_number`, but NULL for a string that does not match the format.",
		Examples: example("try_to_number('12', '000')", "NULL"), Scalar: function.Try(bindToNumber),
	},
	{
		Name: "to_char", Aliases: []string{"to_varchar"}, Usage: "to_char(expr, format)",
		Doc: "A number in a format of `to_number`, with # for every digit if it does not fit; a date or timestamp as by `date_format`; " +
			"or a binary as 'hex', 'base64' or 'utf-8'.",
		Examples: []function.Example{{SQL: "to_char(-78.5, 'S000.00')", Want: "-078.50"}, {SQL: "to_char(X'476F', 'base64')", Want: "R28="}},
		Scalar:   bindToChar,
	},
}

// picture is a format of to_number and to_char, such as S9,999.99.
type picture struct {
	text           string
	opening        string // "S", "MI" or nothing
	currency       bool
	groups         []digitGroup // before the point
	point          bool
	whole, decimal int    // the digits on each side of the point
	closing        string // the same, or "PR"
}

type digitGroup struct {
	size   int
	padded bool // with zeros
}

var pictureSyntax = regexp.MustCompile(`^(S|MI)?(\$)?([09]+(?:[,G][09]+)*)?(?:([.D])([09]*))?(S|MI|PR)?$`)

func parsePicture(text string) (*picture, error) {
	part := pictureSyntax.FindStringSubmatch(strings.ToUpper(text))
	if part == nil || part[3]+part[5] == "" || part[1] != "" && part[1] == part[6] {
		return nil, sqlerr.InvalidFormat.New("%.100q is no number format: it needs digits (9 or 0), which commas may group before one point; "+
			"S or MI, and then $, may come first, and S, MI or PR last", text)
	}
	p := &picture{text: text, opening: part[1], currency: part[2] != "", point: part[4] != "", decimal: len(part[5]), closing: part[6]}
	for group := range strings.FieldsFuncSeq(part[3], func(r rune) bool { return r == ',' || r == 'G' }) {
		p.groups = append(p.groups, digitGroup{len(group), group[0] == '0'})
		p.whole += len(group)
	}
	return p, nil
}

// formatOf checks a call of a value and a constant format, and returns the format unless it is NULL.
func formatOf(c *function.Call, value types.Type) (format string, ok bool, err error) {
	if _, err := c.Expect(2, value, types.String); err != nil {
		return "", false, err
	}
	constant, err := constantAs(c, 1, types.String)
	if err != nil || constant.IsNull(0) {
		return "", false, err
	}
	return strings.Clone(constant.Text(0)), true, nil
}

// alwaysNull is a call whose format is NULL.
func alwaysNull(result, value types.Type) *function.Scalar {
	return newScalar(func(*function.Frame) error { return nil }, true, result, value, types.String)
}

func bindToNumber(c *function.Call) (*function.Scalar, error) {
	format, ok, err := formatOf(c, types.String)
	if !ok {
		return alwaysNull(types.Decimal(10, 0), types.String), err
	}
	p, err := parsePicture(format)
	if err != nil {
		return nil, err
	}
	if p.whole+p.decimal > types.MaxPrecision {
		return nil, sqlerr.DecimalPrecisionExceedsMaxPrecision.New("the format has %d digits; a decimal has at most %d", p.whole+p.decimal, types.MaxPrecision)
	}
	return newScalar(p.readAll, false, types.Decimal(p.whole+p.decimal, p.decimal), types.String, types.String), nil
}

func bindToChar(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	switch {
	case t.IsDatetime():
		return temporal.BindDateFormat(c)
	case t == types.Binary:
		return bindBinaryToChar(c)
	}
	t = decimalParam(t)
	format, ok, err := formatOf(c, t)
	if !ok {
		return alwaysNull(types.String, t), err
	}
	p, err := parsePicture(format)
	if err != nil {
		return nil, err
	}
	return newScalar(p.writeAll, true, types.String, t, types.String), nil
}

func bindBinaryToChar(c *function.Call) (*function.Scalar, error) {
	if format := c.Args[1].Const; format == nil || format.IsNull(0) {
		return nil, sqlerr.NonFoldableArgument.New("the format of `%s` must be a constant string", c.Name)
	}
	format, _, err := formatOf(c, types.Binary)
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(strings.TrimSpace(format)) {
	case "hex":
		return encodeBytes(appendHex, types.Binary, types.String), nil
	case "base64":
		return encodeBytes(base64.StdEncoding.AppendEncode, types.Binary, types.String), nil
	case "utf-8":
		return newScalar(unchanged, true, types.String, types.Binary, types.String), nil
	default:
		return nil, sqlerr.InvalidParameterValue.New("the format of a binary is 'hex', 'base64' or 'utf-8', not %.100q", format)
	}
}
