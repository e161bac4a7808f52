package number

import (
	"bytes"
	"math"
	"strconv"
)

// AppendFloat64 appends x as Java prints it: the fewest digits that read back as x, with at least
// one after the point, and with an exponent ("1.0E7") unless 0.001 <= |x| < 10,000,000.
func AppendFloat64(buf []byte, x float64) []byte { return appendFloat(buf, x, 64) }

// AppendFloat32 is AppendFloat64 for a float32.
func AppendFloat32(buf []byte, x float32) []byte { return appendFloat(buf, float64(x), 32) }

func appendFloat(buf []byte, x float64, bitSize int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(buf, "NaN"...)
	case math.IsInf(x, 1):
		return append(buf, "Infinity"...)
	case math.IsInf(x, -1):
		return append(buf, "-Infinity"...)
	case size >= 1e7 || size < 1e-3 && size != 0:
		return appendScientific(buf, x, bitSize)
	case x == math.Trunc(x):
		return append(strconv.AppendFloat(buf, x, 'f', -1, bitSize), ".0"...)
	default:
		return strconv.AppendFloat(buf, x, 'f', -1, bitSize)
	}
}

func appendScientific(buf []byte, x float64, bitSize int) []byte {
	var scratch [32]byte
	text := strconv.AppendFloat(scratch[:0], x, 'e', -1, bitSize)
	if bytes.IndexByte(text, '.') < 0 { // the second digit is the nearest one, which need not be zero: 4.9E-324
		text = strconv.AppendFloat(scratch[:0], x, 'e', 1, bitSize)
	}
	e := bytes.IndexByte(text, 'e')
	buf = append(append(buf, text[:e]...), 'E')
	if text[e+1] == '-' {
		buf = append(buf, '-')
	}
	return append(buf, bytes.TrimLeft(text[e+2:], "0")...)
}
