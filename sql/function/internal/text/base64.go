package text

import (
	"encoding/base64"
	"strings"
	"unicode"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var base64Functions = []function.Function{
	{
		Name: "base64", Usage: "base64(bin)", Doc: "The bytes in Base64, with CR LF between lines of 76 characters.",
		Examples: []function.Example{{SQL: "base64('go')", Want: "Z28="}},
		Scalar: builder(total, func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			return chars.AppendBase64(buf, f.Args[0].Bytes(i)), nil
		}, 1, types.Binary),
	},
	{
		Name: "unbase64", Usage: "unbase64(str)", Doc: "The bytes that Base64 text stands for. Characters outside its alphabet are ignored.",
		Examples: []function.Example{{SQL: "unbase64('Z28=')", Want: "go"}},
		Scalar:   function.Fixed(types.Binary, function.Traits{}, decoding("Base64", decodeMIME), 1, types.String),
	},
	{
		Name: "to_binary", Usage: "to_binary(str[, format])",
		Doc:      "The bytes that the string stands for in a constant format: 'hex', the default, 'base64' or 'utf-8'.",
		Examples: []function.Example{{SQL: "to_binary('676F')", Want: "go"}, {SQL: "to_binary('Z28=', 'base64')", Want: "go"}},
		Scalar:   bindToBinary(false),
	},
	{
		Name: "try_to_binary", Usage: "try_to_binary(str[, format])", Doc: "Like `to_binary`, but NULL where that is an error.",
		Examples: []function.Example{{SQL: "try_to_binary('xyz', 'hex')", Want: "NULL"}},
		Scalar:   function.Try(bindToBinary(true)),
	},
}

// decoder appends the bytes that s stands for, and reports whether s is well formed.
type decoder func(buf []byte, s string) ([]byte, bool)

var decoders = map[string]decoder{"hex": chars.DecodeHex, "base64": decodeBase64, "utf-8": charset{}.encode, "utf8": charset{}.encode}

func decoding(format string, decode decoder) func() function.Kernel {
	return chars.Build(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
		buf, ok := decode(buf, f.Args[0].Text(i))
		if !ok {
			return nil, sqlerr.ConversionInvalidInput.New("%.100q is not valid %s; `try_to_binary` gives NULL instead", f.Args[0].Text(i), format)
		}
		return buf, nil
	})
}

func bindToBinary(anyFormat bool) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		format := "hex"
		if text := c.Constant(1, types.String); text != nil {
			format = strings.ToLower(text.Text(0))
		} else if len(c.Args) == 2 && (c.Args[1].Const == nil || !c.Args[1].Const.IsNull(0)) {
			return nil, c.Mismatch("the format must be a constant string")
		}
		decode := decoders[format]
		if decode == nil && !anyFormat {
			return nil, c.Mismatch("the format must be 'hex', 'base64' or 'utf-8', not %q", format)
		} else if decode == nil {
			decode = func([]byte, string) ([]byte, bool) { return nil, false }
		}
		return c.Bind(types.Binary, decoding(format, decode), 1, types.String, types.String)
	}
}

// decodeBase64 allows white space among the digits, and either no padding or the right amount.
func decodeBase64(buf []byte, s string) ([]byte, bool) {
	digits := strings.TrimRight(s, "=")
	padding := len(s) - len(digits)
	digits = without(digits, unicode.IsSpace)
	buf, err := base64.RawStdEncoding.AppendDecode(buf, chars.Bytes(digits))
	return buf, err == nil && (padding == 0 || padding == -len(digits)&3)
}

// decodeMIME ignores what is not a digit, but wants no digit after the padding and none of that missing.
func decodeMIME(buf []byte, s string) ([]byte, bool) {
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '/'
	}
	digits, rest, padded := strings.Cut(s, "=")
	digits = without(digits, foreign)
	buf, err := base64.RawStdEncoding.AppendDecode(buf, chars.Bytes(digits))
	complete := len(digits)%4 == 3 || len(digits)%4 == 2 && strings.HasPrefix(rest, "=")
	return buf, err == nil && (!padded || complete && without(rest, foreign) == "")
}

func without(s string, drop func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if drop(r) {
			return -1
		}
		return r
	}, s)
}
