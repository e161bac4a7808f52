package regex

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// The limits on a pattern.
const (
	maxDepth       = 200
	maxTranslation = 8 << 20
)

// mode is a set of Java's flags, in the order of their letters.
type mode uint8

const modeLetters = "idmsuxU"

const (
	ignoreCase mode = 1 << iota
	unixLines
	multiline
	dotAll
	unicodeCase
	comments
	unicodeClasses
)

// facts are what translating a pattern finds out about it.
type facts struct {
	groups int
	names  map[string]int
	// backtracks is set if Go's engine cannot run the pattern at all.
	backtracks bool
	// looksBehind is set if a match depends on the character before it.
	looksBehind bool
	// endAnchor and lineAnchor are set if Go's engine is wrong on text that ends in a line break, and on
	// text with line breaks other than \n.
	endAnchor, lineAnchor bool
}

// translator rewrites Java's syntax so that little is left to an engine's dialect: flags are applied,
// classes become ranges and all groups go by number. After a fault it sees no further input.
type translator struct {
	facts
	pattern, rest string
	out           []byte
	mode          mode
	depth         int
	err           error
	// first is nil when translating for Go's engine. For the backtracking one it is what that pass found.
	first *facts
}

func translate(pattern string, first *facts) (string, facts, error) {
	t := &translator{pattern: pattern, rest: unquote(pattern), first: first}
	if t.alternatives(); t.rest != "" {
		t.fail("a ) closes no group")
	}
	return string(t.out), t.facts, t.err
}

// unquote turns the characters between \Q and \E into escapes.
func unquote(pattern string) string {
	var b strings.Builder
	for {
		at := strings.IndexByte(pattern, '\\')
		if at < 0 || at == len(pattern)-1 {
			return b.String() + pattern
		}
		if pattern[at+1] != 'Q' {
			b.WriteString(pattern[:at+2])
			pattern = pattern[at+2:]
			continue
		}
		b.WriteString(pattern[:at])
		var quoted string
		quoted, pattern, _ = strings.Cut(pattern[at+2:], `\E`)
		for _, r := range quoted {
			fmt.Fprintf(&b, `\x{%x}`, r)
		}
	}
}

func (t *translator) stop(class sqlerr.Class, reason string) {
	if t.rest = ""; t.err == nil {
		t.err = class.New("in the regular expression %.200q, %s", t.pattern, reason)
	}
}

func (t *translator) fail(format string, args ...any) {
	t.stop(sqlerr.InvalidParameterValue, fmt.Sprintf(format, args...))
}

func (t *translator) emit(text string) {
	if t.out = append(t.out, text...); len(t.out) > maxTranslation {
		t.stop(sqlerr.LimitExceeded, "there is more than can be compiled")
	}
}

// nest guards the stack. The caller lowers t.depth when it is done.
func (t *translator) nest() {
	if t.depth++; t.depth > maxDepth {
		t.stop(sqlerr.LimitExceeded, fmt.Sprintf("brackets nest more than %d deep", maxDepth))
	}
}

// more skips what (?x) ignores, and reports whether any input is left.
func (t *translator) more() bool {
	for t.mode&comments != 0 {
		if t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); !strings.HasPrefix(t.rest, "#") {
			break
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return t.rest != ""
}

func (t *translator) accept(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// until consumes up to and including end, and returns what came before it.
func (t *translator) until(end string) (text string) {
	text, rest, found := strings.Cut(t.rest, end)
	if t.rest = rest; !found {
		t.fail("a %s is missing", end)
	}
	return text
}

func (t *translator) alternatives() {
	for t.more() && t.rest[0] != ')' {
		if t.accept("|") {
			t.emit("|")
			continue
		}
		start := len(t.out)
		t.atom()
		t.quantifier(start)
	}
}

func (t *translator) atom() {
	switch {
	case t.accept("("):
		t.group()
	case t.accept("["):
		t.emit(t.class().String())
	case t.accept("."):
		if t.mode&dotAll != 0 {
			t.emit(charset{}.negate().String())
		} else {
			t.emit(t.mode.lineBreaks().negate().String())
		}
	case t.accept("^"):
		t.startAnchor()
	case t.accept("$"):
		t.finishAnchor(t.mode&multiline != 0)
	case t.accept(`\`):
		t.escape()
	case strings.IndexByte("*+?", t.rest[0]) >= 0:
		t.fail("a %c has nothing to repeat", t.rest[0])
	case t.rest[0] == '{': // Java lets a count repeat nothing
		t.emit("(?:)")
	default:
		t.emit(t.mode.single(t.next()).String())
	}
}

// quantifier applies any that comes next to the output from start on.
func (t *translator) quantifier(start int) {
	if !t.more() || strings.IndexByte("*+?{", t.rest[0]) < 0 {
		return
	}
	count := string(t.next())
	if count == "{" {
		count = t.count(t.until("}"))
	}
	repeated := "(?:" + string(t.out[start:]) + ")" + count
	t.out = t.out[:start]
	switch t.more(); {
	case t.accept("?"):
		repeated += "?"
	case t.accept("+"):
		repeated, t.backtracks = "(?>"+repeated+")", true
	}
	t.emit(repeated)
}

func (t *translator) count(bounds string) string {
	from, to, isRange := strings.Cut(bounds, ",")
	least, err := strconv.ParseUint(from, 10, 31)
	most := least
	if err == nil && to != "" {
		most, err = strconv.ParseUint(to, 10, 31)
	}
	if err != nil || most < least {
		t.fail("{%s} is not a count of repeats", bounds)
	}
	if isRange && to == "" {
		return fmt.Sprintf("{%d,}", least)
	}
	return fmt.Sprintf("{%d,%d}", least, most)
}

func (t *translator) group() {
	outer := t.mode
	opening := t.groupOpening()
	if opening == "" {
		return // flags alone, which last to the end of the enclosing group
	}
	t.nest()
	t.emit(opening)
	if t.alternatives(); !t.accept(")") {
		t.fail("a ( is not closed")
	}
	t.emit(")")
	t.mode = outer
	t.depth--
}

func (t *translator) groupOpening() string {
	for _, kind := range []string{"?=", "?!", "?<=", "?<!", "?>"} {
		if t.accept(kind) {
			t.backtracks = true
			return "(" + kind
		}
	}
	switch {
	case t.accept("?<"):
		t.nameGroup(t.until(">"))
	case t.accept("?"):
		return t.flags()
	}
	t.groups++
	return "("
}

func (t *translator) nameGroup(name string) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if lower := strings.ToLower(name); strings.IndexAny(lower, letters) != 0 || strings.Trim(lower, letters+"0123456789") != "" {
		t.fail("the group name %q is not a letter followed by letters and digits", name)
	}
	if t.names[name] != 0 {
		t.fail("two groups are named %q", name)
	}
	if t.names == nil {
		t.names = map[string]int{}
	}
	t.names[name] = t.groups + 1
}

func (t *translator) flags() (opening string) {
	for on := true; ; {
		switch letter := t.next(); {
		case letter == ')':
			return ""
		case letter == ':':
			return "(?:"
		case letter == '-' && on:
			on = false
		case !strings.ContainsRune(modeLetters, letter):
			t.fail("a (? is followed by no known flag or kind of group")
			return ""
		case on:
			t.mode |= 1 << strings.IndexRune(modeLetters, letter)
		default:
			t.mode &^= 1 << strings.IndexRune(modeLetters, letter)
		}
	}
}
