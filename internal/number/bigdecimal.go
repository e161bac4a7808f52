package number

import (
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
)

// AppendBigDecimal appends a decimal as Java's BigDecimal prints it: like a cast to a string, but
// with an exponent ("1.5E-7") if there would be six or more zeros after the point.
func AppendBigDecimal(buf []byte, x decimal.Int128, scale int) []byte {
	exponent := x.Digits() - 1 - scale
	if exponent >= -6 {
		return x.Append(buf, scale)
	}
	return strconv.AppendInt(append(x.Append(buf, x.Digits()-1), 'E'), int64(exponent), 10)
}

// DecimalType returns the narrowest decimal type that holds a number with no exponent, if one does.
func DecimalType(text string) (types.Type, bool) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	precision := max(1, len(strings.TrimLeft(whole, "0"))+len(fraction))
	if digits := whole + fraction; digits == "" || strings.Trim(digits, "0123456789") != "" || precision > types.MaxPrecision {
		return types.Type{}, false
	}
	return types.Decimal(precision, len(fraction)), true
}
