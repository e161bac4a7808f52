package datetime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Formatter writes timestamps by a pattern such as "yyyy-MM-dd HH:mm". The patterns are those of
// Java's DateTimeFormatter that Spark allows, in US English. A Formatter is immutable.
type Formatter struct{ items []item }

// Parser reads timestamps by a pattern, as a [Formatter] writes them. It ignores case, and is immutable.
type Parser struct{ items []item }

// item is a run of one pattern letter, a literal text or an optional section.
type item struct {
	letter byte // 0 for a literal and '[' for a section
	count  int
	text   string
	items  []item
	// A number takes from least to most digits, but leaves reserved digits for the fixed-width numbers
	// that follow it directly. Most is zero for other items.
	least, most, reserved int
}

// counts has, for each letter, how many of it may stand in a row.
var counts = map[byte][]int{
	'G': {1, 2, 3, 4}, 'y': {1, 2, 3, 4, 5, 6}, 'Q': {1, 2, 3, 4}, 'q': {1, 2, 3, 4}, 'M': {1, 2, 3, 4}, 'L': {1, 2, 3, 4},
	'D': {1, 2, 3}, 'd': {1, 2}, 'g': {1, 2, 3, 4, 5, 6}, 'E': {1, 2, 3, 4}, 'F': {1},
	'a': {1}, 'H': {1, 2}, 'h': {1, 2}, 'K': {1, 2}, 'k': {1, 2}, 'm': {1, 2}, 's': {1, 2}, 'S': {1, 2, 3, 4, 5, 6, 7, 8, 9},
	'V': {2}, 'z': {1, 2, 3, 4}, 'O': {1, 4}, 'X': {1, 2, 3, 4, 5}, 'x': {1, 2, 3, 4, 5}, 'Z': {1, 2, 3, 4, 5},
}

const (
	weekLetters       = "YWwuec"
	formatOnlyLetters = "EFQq"
	// legacyLetters are those of Java's SimpleDateFormat, which Spark used before 3.0.
	legacyLetters = "GyMdkHmsSEDFwWahKzZYuXL"

	maxDigits       = 18
	maxSectionDepth = 64
)

// NewFormatter compiles a pattern for writing.
func NewFormatter(pattern string) (*Formatter, error) {
	items, err := compile(pattern, false)
	return &Formatter{items}, err
}

// NewParser compiles a pattern for reading.
func NewParser(pattern string) (*Parser, error) {
	items, err := compile(pattern, true)
	return &Parser{items}, err
}

func compile(pattern string, parsing bool) ([]item, error) {
	tokens, closed := tokenize(pattern)
	has := func(letters string) bool {
		return slices.ContainsFunc(tokens, func(t item) bool { return strings.IndexByte(letters, t.letter) >= 0 })
	}
	if has(weekLetters) {
		return nil, sqlerr.InconsistentBehaviorCrossVersion.New(
			"the pattern %q has one of the week-based letters %s; write y for the year, or use extract", pattern, weekLetters)
	}
	if !closed {
		return nil, sqlerr.InvalidDatetimePattern.New("the pattern %q has a quote that is not closed", pattern)
	}
	if fault := findFault(tokens, parsing); fault != "" {
		class := sqlerr.InconsistentBehaviorCrossVersion
		if slices.ContainsFunc(tokens, neverLegal) {
			class = sqlerr.InvalidDatetimePattern
		}
		return nil, class.New("in the pattern %q, %s", pattern, fault)
	}
	hasEra := has("G")
	for i := range tokens {
		if tokens[i].letter == 'y' && !hasEra {
			tokens[i].letter = 'u' // the signed year
		}
		tokens[i].setWidth()
	}
	reserveDigits(tokens)
	items, _ := nest(tokens)
	return items, nil
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// tokenize splits a pattern into literals, runs of a letter, and single characters that have a meaning.
func tokenize(pattern string) (tokens []item, quotesClosed bool) {
	s := scanner{text: pattern}
	for !s.done() {
		start, b := s.pos, pattern[s.pos]
		s.pos++
		switch {
		case isLetter(b):
			for s.accept(b) {
				continue
			}
			tokens = append(tokens, item{letter: b, count: s.pos - start})
		case strings.IndexByte("[]{}#", b) >= 0:
			tokens = append(tokens, item{letter: b, count: 1})
		case b == '\'':
			text, ok := s.quoted()
			if !ok {
				return tokens, false
			}
			tokens = append(tokens, item{text: text})
		default:
			for !s.done() && pattern[s.pos] >= 0x80 {
				s.pos++
			}
			tokens = append(tokens, item{text: strings.Clone(pattern[start:s.pos])})
		}
	}
	return tokens, true
}

// quoted consumes the rest of a quoted literal. Two quotes, inside one or alone, stand for a quote.
func (s *scanner) quoted() (string, bool) {
	var text []byte
	for ; !s.done(); s.pos++ {
		if s.accept('\'') && !strings.HasPrefix(s.rest(), "'") {
			if text == nil {
				return "'", true
			}
			return string(text), true
		}
		text = append(text, s.text[s.pos])
	}
	return "", false
}

// findFault says what is wrong with a pattern, or returns "".
func findFault(tokens []item, parsing bool) string {
	depth := 0
	for _, t := range tokens {
		switch allowed := counts[t.letter]; {
		case t.letter == 0:
		case t.letter == '[':
			if depth++; depth > maxSectionDepth {
				return fmt.Sprintf("sections nest more than %d deep", maxSectionDepth)
			}
		case t.letter == ']':
			if depth--; depth < 0 {
				return "a ] has no [ before it"
			}
		case allowed == nil:
			return fmt.Sprintf("%c is not supported; quote it to mean the character itself", t.letter)
		case !slices.Contains(allowed, t.count):
			return fmt.Sprintf("%c cannot be written %d times in a row", t.letter, t.count)
		case parsing && strings.IndexByte(formatOnlyLetters, t.letter) >= 0:
			return fmt.Sprintf("%c can be used for formatting but not for parsing", t.letter)
		}
	}
	return ""
}

// neverLegal reports whether earlier versions of Spark refused t too, which decides the error's class.
func neverLegal(t item) bool {
	return isLetter(t.letter) && strings.IndexByte(legacyLetters, t.letter) < 0 || t.letter == 'X' && t.count > 3
}

func (t *item) isYear() bool { return t.letter == 'y' || t.letter == 'u' }

func (t *item) setWidth() {
	switch {
	case t.letter == 'S':
		t.least, t.most = 1, t.count
	case t.letter == 'g' || t.isYear() && t.count != 2:
		t.least, t.most = t.count, maxDigits
	case strings.IndexByte("yuQqMLDdFHhKkms", t.letter) < 0:
	case t.count == 1:
		t.least, t.most = 1, maxDigits
	case t.letter == 'D':
		t.least, t.most = t.count, 3
	case t.count == 2:
		t.least, t.most = 2, 2
	}
}

// reserveDigits lets a pattern such as yyyyMMdd be read, although the year has no greatest width.
func reserveDigits(tokens []item) {
	following := 0
	for i := len(tokens) - 1; i >= 0; i-- {
		t := &tokens[i]
		if t.most > 0 && t.least == t.most {
			following += t.most
			continue
		}
		if t.letter != 'S' {
			t.reserved = following
		}
		following = 0
	}
}

// nest gathers the items up to the end of a section, which the pattern's end also closes.
func nest(tokens []item) (items, rest []item) {
	for len(tokens) > 0 {
		t := tokens[0]
		tokens = tokens[1:]
		switch t.letter {
		case ']':
			return items, tokens
		case '[':
			t.items, tokens = nest(tokens)
		}
		items = append(items, t)
	}
	return items, nil
}

// offsetForm returns how an X, x or Z writes an offset, and whether it writes Z for none.
func (t *item) offsetForm() (style offsetStyle, zulu bool) {
	if t.letter == 'Z' && t.count < 4 {
		return offsetStyle{minutes: true}, false
	}
	return offsetStyle{colon: t.count == 3 || t.count == 5, minutes: t.count > 1, seconds: t.count > 3}, t.letter != 'x'
}

// isGMTOffset reports whether t is an offset in the form GMT+8 or GMT+08:00.
func (t *item) isGMTOffset() bool { return t.letter == 'O' || t.letter == 'Z' && t.count == 4 }
