package text

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var charsetFunctions = []function.Function{
	{
		Name: "ascii", Usage: "ascii(str)", Doc: "The code point of the first character, or 0 for the empty string.",
		Examples: []function.Example{{SQL: "ascii('Abc')", Want: "65"}},
		Scalar:   function.Overloads(function.Unary(types.String, types.Int, firstCodePoint)),
	},
	{
		Name: "chr", Aliases: []string{"char"}, Usage: "chr(n)",
		Doc:      "The character whose code point is n modulo 256, or '' if n is negative.",
		Examples: []function.Example{{SQL: "chr(233)", Want: "é"}},
		Scalar: builder(total, func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			if n := f.Args[0].Int64(i); n >= 0 {
				buf = utf8.AppendRune(buf, rune(n%256))
			}
			return buf, nil
		}, 1, types.BigInt),
	},
	{
		Name: "encode", Usage: "encode(str, charset)",
		Doc:      "The bytes of the string in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
		Examples: []function.Example{{SQL: "hex(encode('é', 'UTF-16LE'))", Want: "E900"}},
		Scalar:   function.Fixed(types.Binary, function.Traits{}, transcode(charset.encode), 2, types.String, types.String),
	},
	{
		Name: "decode", Usage: "decode(bin, charset) or decode(expr, search, result[, search, result]...[, default])",
		Doc: "With two arguments, the string that the bytes spell in one of the charsets of `encode`. " +
			"With more, the result that follows the first search equal to expr, where NULL equals NULL.",
		Examples: []function.Example{{SQL: "decode(X'E9', 'ISO-8859-1')", Want: "é"}, {SQL: "decode(2, 1, 'one', 2, 'two', 'many')", Want: "two"}},
		Scalar:   function.Fixed(types.String, function.Traits{}, transcode(charset.decode), 2, types.Binary, types.String),
	},
	{
		Name: "is_valid_utf8", Usage: "is_valid_utf8(str)", Doc: "Whether the string is well-formed UTF-8.",
		Examples: []function.Example{{SQL: "is_valid_utf8(X'61FF')", Want: "false"}},
		Scalar:   function.Overloads(function.Unary(types.String, types.Boolean, utf8.ValidString)),
	},
	{
		Name: "make_valid_utf8", Usage: "make_valid_utf8(str)", Doc: "The string with U+FFFD in place of each ill-formed sequence of bytes.",
		Examples: []function.Example{{SQL: "make_valid_utf8(X'61FF')", Want: "a\uFFFD"}},
		Scalar: builder(total, func(buf []byte, f *function.Frame, i int) ([]byte, error) {
			return chars.AppendValid(buf, f.Args[0].Text(i)), nil
		}, 1, types.String),
	},
	{
		Name: "validate_utf8", Usage: "validate_utf8(str)", Doc: "The string itself, or an error if it is not well-formed UTF-8.",
		Examples: []function.Example{{SQL: "validate_utf8('café')", Want: "café"}},
		Scalar:   bindValidate,
	},
	{
		Name: "try_validate_utf8", Usage: "try_validate_utf8(str)", Doc: "The string itself, or NULL if it is not well-formed UTF-8.",
		Examples: []function.Example{{SQL: "try_validate_utf8(X'61FF')", Want: "NULL"}},
		Scalar:   function.Try(bindValidate),
	},
}

func firstCodePoint(s string) int32 {
	for _, r := range s {
		return r
	}
	return 0
}

var bindValidate = function.Overloads(function.UnaryErr(types.String, types.String, func(s string) (string, error) {
	if !utf8.ValidString(s) {
		return "", sqlerr.InvalidUTF8String.New("%.100q is not well-formed UTF-8", s)
	}
	return s, nil
}))

// charset writes each character as one unit of a fixed size or, in UTF-16, as two. UTF-8 has no unit.
type charset struct {
	unit         int
	limit        rune
	littleEndian bool
	readsMark    bool // a byte order mark may come first
	writesMark   bool
}

var charsets = map[string]charset{
	"UTF-8":      {},
	"US-ASCII":   {unit: 1, limit: 0x7f},
	"ISO-8859-1": {unit: 1, limit: 0xff},
	"UTF-16":     {unit: 2, limit: utf8.MaxRune, readsMark: true, writesMark: true},
	"UTF-16BE":   {unit: 2, limit: utf8.MaxRune},
	"UTF-16LE":   {unit: 2, limit: utf8.MaxRune, littleEndian: true},
	"UTF-32":     {unit: 4, limit: utf8.MaxRune, readsMark: true},
}

const byteOrderMark = 0xfeff

func transcode(convert func(c charset, buf []byte, s string) ([]byte, bool)) func() function.Kernel {
	return chars.Build(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
		name := f.Args[1].Text(i)
		c, known := charsets[strings.ToUpper(name)]
		if !known {
			return nil, sqlerr.InvalidParameterValue.New("%.100q is not one of the charsets %s", name, strings.Join(slices.Sorted(maps.Keys(charsets)), ", "))
		}
		buf, ok := convert(c, buf, f.Args[0].Text(i))
		if !ok {
			return nil, sqlerr.MalformedCharacterCoding.New("%.100q is not text that %s can hold", f.Args[0].Text(i), name)
		}
		return buf, nil
	})
}

func (c charset) encode(buf []byte, s string) ([]byte, bool) {
	if c.unit == 0 {
		return chars.AppendValid(buf, s), true
	}
	if c.writesMark && s != "" {
		buf = c.appendUnit(buf, byteOrderMark)
	}
	for _, r := range s {
		if r > c.limit {
			return nil, false
		}
		if c.unit == 2 && utf16.RuneLen(r) == 2 {
			high, low := utf16.EncodeRune(r)
			buf, r = c.appendUnit(buf, high), low
		}
		buf = c.appendUnit(buf, r)
	}
	return buf, true
}

func (c charset) appendUnit(buf []byte, r rune) []byte {
	var unit [4]byte
	if c.littleEndian {
		binary.LittleEndian.PutUint32(unit[:], uint32(r))
		return append(buf, unit[:c.unit]...)
	}
	binary.BigEndian.PutUint32(unit[:], uint32(r))
	return append(buf, unit[4-c.unit:]...)
}

func (c charset) firstUnit(s string) rune {
	var unit [4]byte
	if c.littleEndian {
		copy(unit[:c.unit], s)
		return rune(binary.LittleEndian.Uint32(unit[:]))
	}
	copy(unit[4-c.unit:], s)
	return rune(binary.BigEndian.Uint32(unit[:]))
}

func (c charset) decode(buf []byte, s string) ([]byte, bool) {
	if c.unit == 0 {
		return append(buf, s...), utf8.ValidString(s)
	}
	if len(s)%c.unit != 0 {
		return nil, false
	}
	if c.readsMark && s != "" {
		c.littleEndian = charset{unit: c.unit, littleEndian: true}.firstUnit(s) == byteOrderMark
		if c.firstUnit(s) == byteOrderMark {
			s = s[c.unit:]
		}
	}
	for ; s != ""; s = s[c.unit:] {
		r := c.firstUnit(s)
		if c.unit == 2 && utf16.IsSurrogate(r) && len(s) >= 4 {
			s = s[2:]
			if r = utf16.DecodeRune(r, c.firstUnit(s)); r == utf8.RuneError {
				return nil, false
			}
		}
		if r > c.limit || !utf8.ValidRune(r) {
			return nil, false
		}
		buf = utf8.AppendRune(buf, r)
	}
	return buf, true
}
