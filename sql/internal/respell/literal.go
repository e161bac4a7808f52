package respell

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// literal reads a constant, or returns nil if none is next.
func (r *Reader) literal() *ast.Literal {
	switch pos := r.pos(); {
	case r.seesNumber():
		return r.number()
	case r.token().Kind == lex.String:
		return &ast.Literal{Pos: pos, Type: types.String, Text: r.stringValue()}
	case r.token().Kind != lex.Word || r.peek(1).Key == "." || r.peek(1).Key == "->":
		return nil
	case r.accept("NULL"):
		return &ast.Literal{Pos: pos, Type: types.Null}
	case r.sees("TRUE") || r.sees("FALSE"):
		return &ast.Literal{Pos: pos, Type: types.Boolean, Text: strings.ToLower(r.take().Key)}
	case r.seesInterval():
		return r.intervalLiteral()
	case r.peek(1).Kind == lex.String && !r.sees("CASE"):
		return r.typedLiteral()
	}
	return nil
}

// stringValue reads adjacent strings as one.
func (r *Reader) stringValue() string {
	if r.token().Kind != lex.String {
		r.expected("a string")
	}
	pieces := make([]string, 0, 1)
	for r.token().Kind == lex.String {
		pieces = append(pieces, lex.Unquote(r.source(r.take())))
	}
	return strings.Join(pieces, "")
}

var literalTypes = map[string]types.Type{
	"DATE": types.Date, "TIMESTAMP": types.Timestamp, "TIMESTAMP_LTZ": types.Timestamp,
	"TIMESTAMP_NTZ": types.TimestampNTZ, "X": types.Binary,
}

func (r *Reader) typedLiteral() *ast.Literal {
	keyword := r.take()
	l := &ast.Literal{Pos: keyword.Pos(), Type: literalTypes[keyword.Key], Text: r.stringValue()}
	switch l.Type.Kind() {
	case types.InvalidKind:
		fail(sqlerr.UnsupportedTypedLiteral, l.Pos, "literals of type %.40s are not supported", keyword.Key)
	case types.BinaryKind:
		decoded, err := hex.DecodeString(strings.Repeat("0", len(l.Text)%2) + l.Text)
		if err != nil {
			fail(sqlerr.InvalidTypedLiteral, l.Pos, "%.40q is not hexadecimal", l.Text)
		}
		l.Text = string(decoded)
	}
	return l
}

// seesNumber reports whether a number is next. A minus sign before it is part of it.
func (r *Reader) seesNumber() bool {
	return r.token().Kind == lex.Number || r.sees("-") && r.peek(1).Kind == lex.Number
}

var numberSuffixes = map[string]struct {
	typ  types.Type
	bits int
}{
	"Y": {types.TinyInt, 8}, "S": {types.SmallInt, 16}, "L": {types.BigInt, 64},
	"F": {types.Float, 32}, "D": {types.Double, 64},
}

func (r *Reader) number() *ast.Literal {
	l := &ast.Literal{Pos: r.pos()}
	if r.accept("-") {
		l.Text = "-"
	}
	source := strings.ToUpper(r.source(r.take()))
	digits := strings.TrimRight(source, "YSLFBD")
	suffix := source[len(digits):]
	if l.Text += digits; suffix == "" && strings.Contains(digits, "E") {
		suffix = "D"
	}
	if sized, ok := numberSuffixes[suffix]; ok {
		var err error
		if l.Type = sized.typ; l.Type.IsIntegral() {
			_, err = strconv.ParseInt(l.Text, 10, sized.bits)
		} else {
			_, err = strconv.ParseFloat(l.Text, sized.bits)
		}
		if err != nil {
			fail(sqlerr.InvalidNumericLiteralRange, l.Pos, "%.40s is out of range for %s", l.Text, l.Type)
		}
		return l
	}
	switch n, err := strconv.ParseInt(l.Text, 10, 64); {
	case err != nil || suffix == "BD":
		makeDecimal(l)
	case n == int64(int32(n)):
		l.Type, l.Text = types.Int, strconv.FormatInt(n, 10)
	default:
		l.Type, l.Text = types.BigInt, strconv.FormatInt(n, 10)
	}
	return l
}

// makeDecimal gives a number the narrowest decimal type that has its digits, and drops its exponent.
func makeDecimal(l *ast.Literal) {
	unsigned, negative := strings.CutPrefix(l.Text, "-")
	mantissa, exponent, _ := strings.Cut(unsigned, "E")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, _ := strconv.ParseInt(exponent, 10, 16) // zero if absent; too large, and refused, if out of range
	digits, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-int(shift)
	precision := max(len(digits)-min(scale, 0), scale, 1)
	if precision > types.MaxPrecision {
		fail(sqlerr.DecimalPrecisionExceedsMaxPrecision, l.Pos,
			"the number has %d digits; a decimal holds %d", precision, types.MaxPrecision)
	}
	if scale < 0 {
		digits, scale = digits+strings.Repeat("0", -scale), 0
	}
	digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits
	l.Type = types.Decimal(precision, scale)
	l.Text = strings.TrimSuffix(digits[:len(digits)-scale]+"."+digits[len(digits)-scale:], ".")
	if negative {
		l.Text = "-" + l.Text
	}
}

// integer reads a whole number without a sign or a suffix.
func (r *Reader) integer() int64 {
	n, err := strconv.ParseInt(r.source(r.token()), 10, 64)
	if err != nil {
		r.expected("a whole number")
	}
	r.take()
	return n
}
