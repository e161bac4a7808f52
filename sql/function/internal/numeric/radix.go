package numeric

import (
	"encoding/hex"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var radixFunctions = []function.Function{
	{
		Name: "bin", Usage: "bin(n)", Doc: "A bigint in binary digits. A negative one is in two's complement.",
		Examples: example("bin(13)", "1101"), Scalar: function.Overloads(inBase(2)),
	},
	{
		Name: "hex", Usage: "hex(expr)", Doc: "A bigint, or the bytes of a string or binary, in hexadecimal digits.",
		Examples: []function.Example{{SQL: "hex(255)", Want: "FF"}, {SQL: "hex('Go')", Want: "476F"}},
		Scalar:   function.Overloads(inBase(16), encodeBytes(appendHex, types.Binary), encodeBytes(appendHex, types.String)),
	},
	{
		Name: "unhex", Usage: "unhex(str)", Doc: "The bytes that hexadecimal digits spell, or NULL if there is any other character. An odd number of digits gets a leading zero.",
		Examples: example("unhex('476f')", "Go"), Scalar: function.Overloads(newScalar(unhex, true, types.Binary, types.String)),
	},
	{
		Name: "conv", Usage: "conv(digits, from, to)",
		Doc: "A 64-bit number respelled from one base to another, each from 2 to 36. The result is unsigned unless `to` is negative. " +
			"Reading stops at the first character that is no digit.",
		Examples: []function.Example{{SQL: "conv('ff', 16, 2)", Want: "11111111"}, {SQL: "conv('-35', 10, -36)", Want: "-Z"}},
		Scalar:   function.Overloads(newScalar(convertBases, false, types.String, types.String, types.Int, types.Int)),
	},
}

const maxBase = 36

func inBase(base int) *function.Scalar {
	return newScalar(func(f *function.Frame) error {
		return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
			return upperDigits(strconv.AppendUint(buf, uint64(f.Args[0].Int64(i)), base)), nil
		})
	}, true, types.String, types.BigInt)
}

// encodeBytes spells the bytes of the first argument.
func encodeBytes(encode func(buf, data []byte) []byte, params ...types.Type) *function.Scalar {
	return newScalar(func(f *function.Frame) error {
		return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) { return encode(buf, f.Args[0].Bytes(i)), nil })
	}, true, types.String, params...)
}

func appendHex(buf, data []byte) []byte { return upperDigits(hex.AppendEncode(buf, data)) }

// upperDigits capitalizes the digits past nine, in place.
func upperDigits(digits []byte) []byte {
	for i, c := range digits {
		digits[i] = c &^ (c & 0x40 >> 1) // only letters have bit 6; they lose bit 5
	}
	return digits
}

func unhex(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		buf, ok := chars.DecodeHex(buf, f.Args[0].Text(i))
		if !ok {
			return nil, function.ErrNull
		}
		return buf, nil
	})
}

func convertBases(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		text, from, to := strings.Trim(f.Args[0].Text(i), " "), f.Args[1].Int64(i), f.Args[2].Int64(i)
		base := max(to, -to)
		if text == "" || min(from, base) < 2 || max(from, base) > maxBase {
			return nil, function.ErrNull
		}
		digits, negative := strings.CutPrefix(text, "-")
		value, ok := readDigits(digits, uint64(from))
		high := value > math.MaxInt64
		switch {
		case !ok:
			return nil, sqlerr.ArithmeticOverflow.New("%.100q in base %d needs more than 64 bits", text, from)
		case to > 0 && negative && high:
			value = math.MaxUint64
		case to > 0 && negative, to < 0 && high:
			value = -value
		}
		if to < 0 && (negative || high) {
			buf = append(buf, '-')
		}
		return upperDigits(strconv.AppendUint(buf, value, int(base))), nil
	})
}

// readDigits reads as many digits of the base as text starts with.
func readDigits(text string, base uint64) (value uint64, ok bool) {
	for i := range len(text) {
		digit := uint64(text[i] - '0')
		if digit > 9 {
			digit = uint64(text[i]|0x20-'a') + 10
		}
		if digit >= base {
			break
		}
		hi, lo := bits.Mul64(value, base)
		if value = lo + digit; hi != 0 || value < lo {
			return 0, false
		}
	}
	return value, true
}
