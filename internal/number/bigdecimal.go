package number

import (
	"strconv"

	"github.com/glintsql/glint/sql/decimal"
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
