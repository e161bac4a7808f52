package regex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/sqlerr"
)

// next consumes one character.
func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	if t.rest = t.rest[size:]; size == 0 {
		t.fail("the end comes too soon")
	}
	return r
}

// span returns the characters that a range matches under the flags.
func (m mode) span(first, last rune) charset {
	switch s := (span{first, last}); {
	case m&ignoreCase == 0:
		return charset{s}
	case m&(unicodeCase|unicodeClasses) == 0:
		return s.foldCase(unicode.MaxASCII)
	default:
		return s.foldCase(rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi))
	}
}

func (m mode) single(r rune) charset { return m.span(r, r) }

// escape translates what follows a backslash outside a class.
func (t *translator) escape() {
	switch {
	case t.accept("b{g}"), t.accept("X"), t.accept("N{"):
		t.stop(sqlerr.UnsupportedFeature, `graphemes and character names (\X, \b{g} and \N) are not supported`)
	case t.accept("A"):
		t.looksBehind = true
		t.emit(`\A`)
	case t.accept("z"):
		t.emit(`\z`)
	case t.accept("Z"):
		t.finishAnchor(false)
	case t.accept("b"):
		t.wordBoundary(false)
	case t.accept("B"):
		t.wordBoundary(true)
	case t.accept("G"):
		t.backtracks = true
		t.emit(`\G`)
	case t.accept("R"):
		t.emit(`(?:\r\n|` + t.mode.shorthand('v').String() + ")")
	case t.accept("k<"):
		name := t.until(">")
		if t.names[name] == 0 {
			t.fail("no earlier group is named %q", name)
		}
		t.backReference(t.names[name])
	case t.rest != "" && '1' <= t.rest[0] && t.rest[0] <= '9':
		group, size := groupNumber(t.rest, t.groups)
		t.rest = t.rest[size:]
		t.backReference(group)
	default:
		set := t.escapedSet()
		if set == nil {
			set = t.mode.single(t.escapedChar())
		}
		t.emit(set.String())
	}
}

// groupNumber reads the digit that s starts with, and those after it that keep the number within groups.
func groupNumber(s string, groups int) (group, size int) {
	for ; size < len(s) && '0' <= s[size] && s[size] <= '9'; size++ {
		longer := 10*group + int(s[size]-'0')
		if size > 0 && longer > groups {
			break
		}
		group = longer
	}
	return group, size
}

func (t *translator) backReference(group int) {
	switch t.backtracks = true; {
	case t.first == nil || group > t.first.groups:
		t.emit(charset{}.String())
	case t.mode&ignoreCase != 0:
		t.emit(fmt.Sprintf(`(?i:\k<%d>)`, group))
	default:
		t.emit(fmt.Sprintf(`\k<%d>`, group))
	}
}

// escapedSet consumes what follows a backslash if that names a set, and otherwise returns nil.
func (t *translator) escapedSet() charset {
	negated := t.accept("P")
	if !negated && !t.accept("p") {
		letter, size := utf8.DecodeRuneInString(t.rest)
		set := t.mode.shorthand(letter)
		if set != nil {
			t.rest = t.rest[size:]
		}
		return set
	}
	name := string(t.next())
	if name == "{" {
		name = t.until("}")
	}
	set := t.mode.property(name)
	switch {
	case len(set) > 0 && negated:
		return set.negate()
	case len(set) > 0:
	case strings.HasPrefix(name, "In"), strings.HasPrefix(name, "blk="), strings.HasPrefix(name, "block="):
		t.stop(sqlerr.UnsupportedFeature, `Unicode blocks are not supported; name a script, as in \p{IsGreek}, or a range`)
	default:
		t.fail("%q is not a known property of characters", name)
	}
	return set
}

func (t *translator) escapedChar() rune {
	r := t.next()
	switch at := strings.IndexRune("tnrfae", r); {
	case at >= 0:
		return rune("\t\n\r\f\a\x1b"[at])
	case r == '0':
		size := min(3, len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")))
		if size == 3 && t.rest[0] > '3' {
			size = 2
		}
		return t.codePoint(t.take(size), 8)
	case r == 'x' && t.accept("{"):
		return t.codePoint(t.until("}"), 16)
	case r == 'x':
		return t.codePoint(t.take(2), 16)
	case r == 'u':
		if r = t.codePoint(t.take(4), 16); utf16.IsSurrogate(r) && t.accept(`\u`) {
			r = utf16.DecodeRune(r, t.codePoint(t.take(4), 16))
		}
	case r == 'c':
		return t.next() ^ 0x40
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail(`\%c is not an escape`, r)
	}
	return r
}

func (t *translator) take(n int) (text string) {
	if n > len(t.rest) {
		t.fail("the end comes too soon")
		return ""
	}
	text, t.rest = t.rest[:n], t.rest[n:]
	return text
}

func (t *translator) codePoint(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil || n > unicode.MaxRune {
		t.fail("%q is not the number of a character", digits)
		return 0
	}
	return rune(n)
}

// class reads up to the ] that closes a class. A ^ negates all of it, intersections included.
func (t *translator) class() charset {
	t.nest()
	negated := t.accept("^")
	set, operand := charset{}.negate(), []charset(nil)
	closeOperand := func() {
		if operand != nil {
			set, operand = set.intersect(union(operand...)), nil
		}
	}
	for first := true; ; first = false {
		switch {
		case !t.more():
			t.fail("a [ is not closed")
			return nil
		case !first && t.accept("]"):
			t.depth--
			if closeOperand(); negated {
				return set.negate()
			}
			return set
		case t.accept("&&"):
			closeOperand()
		default:
			operand = append(operand, t.classItem())
		}
	}
}

func (t *translator) classItem() charset {
	if t.accept("[") {
		return t.class()
	}
	if before := t.rest; t.accept(`\`) {
		if set := t.escapedSet(); set != nil || t.err != nil {
			return set
		}
		t.rest = before
	}
	first := t.classChar()
	if len(t.rest) < 2 || t.rest[1] == ']' || t.rest[1] == '[' || !t.accept("-") {
		return t.mode.single(first)
	}
	last := t.classChar()
	if last < first {
		t.fail("the range %c-%c runs backwards", first, last)
		return nil
	}
	return t.mode.span(first, last)
}

func (t *translator) classChar() rune {
	if t.accept(`\`) {
		return t.escapedChar()
	}
	return t.next()
}
