package text

import (
	"context"
	"math"
	"slices"
	"unicode"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

var wordFunctions = []function.Function{
	{
		Name: "levenshtein", Usage: "levenshtein(a, b[, limit])",
		Doc:      "The fewest characters to insert, delete or change to turn a into b, or -1 if that is more than limit.",
		Examples: []function.Example{{SQL: "levenshtein('flaw', 'lawn')", Want: "2"}, {SQL: "levenshtein('flaw', 'lawn', 1)", Want: "-1"}},
		Scalar:   function.Fixed(types.Int, total, newLevenshtein, 2, types.String, types.String, types.Int),
	},
	{
		Name: "soundex", Usage: "soundex(str)",
		Doc:      "The American Soundex code of a name. A string that does not start with an ASCII letter stays as it is.",
		Examples: []function.Example{{SQL: "soundex('Rupert')", Want: "R163"}},
		Scalar:   builder(total, soundex, 1, types.String),
	},
	{
		Name: "luhn_check", Usage: "luhn_check(str)", Doc: "Whether the string is all digits and passes the Luhn checksum, as card numbers do.",
		Examples: []function.Example{{SQL: "luhn_check('59')", Want: "true"}},
		Scalar:   function.Overloads(function.Unary(types.String, types.Boolean, luhnCheck)),
	},
	{
		Name: "sentences", Usage: "sentences(str[, language[, country]])",
		Doc:      "The words of each sentence of a text, without punctuation. The rules are the same for every language.",
		Examples: []function.Example{{SQL: "sentences('It rained. We left, fast!')", Want: "[[It, rained], [We, left, fast]]"}},
		Scalar: function.Fixed(types.Array(types.Array(types.String)), function.Traits{SeesNulls: true, Total: true},
			function.Stateless(sentences), 1, types.String, types.String, types.String),
	},
}

// editor holds the scratch space of edit distances.
type editor struct {
	a, b  []rune
	costs []int32
}

func newLevenshtein() function.Kernel {
	var e editor
	return func(f *function.Frame) error {
		return function.Fill(f, func(i int) (int32, error) {
			limit := int64(math.MaxInt32)
			if len(f.Args) > 2 {
				limit = f.Args[2].Int64(i)
			}
			e.a, e.b = appendRunes(e.a[:0], f.Args[0].Text(i)), appendRunes(e.b[:0], f.Args[1].Text(i))
			return e.distance(f.Task.Context, int(min(limit, int64(max(len(e.a), len(e.b))))))
		})
	}
}

func appendRunes(runes []rune, s string) []rune {
	for _, r := range s {
		runes = append(runes, r)
	}
	return runes
}

// distance fills only the band of the table that lies within limit of its diagonal.
func (e *editor) distance(ctx context.Context, limit int) (int32, error) {
	const rowsBetweenChecks = 1024
	a, b := e.a, e.b
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return -1, nil
	}
	e.costs = slices.Grow(e.costs[:0], len(b)+1)[:len(b)+1]
	costs := e.costs
	for j := range costs {
		costs[j] = int32(j)
	}
	for i, r := range a {
		if i%rowsBetweenChecks == rowsBetweenChecks-1 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		first, last := max(0, i-limit), min(len(b), i+limit+1)
		diagonal, left := costs[first], int32(i+1)
		costs[first] = left
		for j := first; j < last; j++ {
			if r != b[j] {
				diagonal++
			}
			above := costs[j+1]
			left = min(diagonal, above+1, left+1)
			diagonal, costs[j+1] = above, left
		}
	}
	if int(costs[len(b)]) > limit {
		return -1, nil
	}
	return costs[len(b)], nil
}

// soundexCodes has a digit for each letter. A vowel, 0, parts equal digits; H and W, a dash, do not.
const soundexCodes = "0123012-02245501262301-202"

func soundexCode(b byte) (code byte, isLetter bool) {
	if letter := b&^0x20 - 'A'; letter < 26 {
		return soundexCodes[letter], true
	}
	return '0', false
}

func soundex(buf []byte, f *function.Frame, i int) ([]byte, error) {
	s := f.Args[0].Bytes(i)
	if len(s) == 0 {
		return buf, nil
	}
	last, isLetter := soundexCode(s[0])
	if !isLetter {
		return append(buf, s...), nil
	}
	buf = append(buf, s[0]&^0x20)
	for _, b := range s[1:] {
		code, _ := soundexCode(b)
		if code == '-' {
			continue
		}
		if code != '0' && code != last && len(buf) < 4 {
			buf = append(buf, code)
		}
		last = code
	}
	return append(buf, "000"...)[:4], nil
}

func luhnCheck(s string) bool {
	var sums [2]int // if the latest digit is the last, and if it is the last but one
	for _, r := range s {
		if !unicode.IsDigit(r) {
			return false
		}
		digit := digitValue(r)
		sums = [2]int{sums[1] + digit, sums[0] + digit*2%10 + digit/5}
	}
	return s != "" && sums[0]%10 == 0
}

// digitValue relies on each script's digits being a run of ten that starts at zero.
func digitValue(r rune) int {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return int(r-zero) % 10
}
