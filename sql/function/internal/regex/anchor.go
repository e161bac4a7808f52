package regex

import "strings"

// Java's anchors know more line breaks than Go's. Go's stand in for them on text that cannot tell
// the difference; the backtracking engine gets their exact meaning, as look-around.

const otherLineBreaks = "\r\u0085\u2028\u2029"

func (m mode) lineBreaks() charset {
	if m&unixLines != 0 {
		return ranges("\n\n")
	}
	return ranges("\n\n\r\r\u0085\u0085\u2028\u2029")
}

// outsideCRLF asserts that the place is not in the middle of a line break.
func (m mode) outsideCRLF() string {
	if m&unixLines != 0 {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) emitEither(linear, backtracking string) {
	if t.first == nil {
		t.emit(linear)
	} else {
		t.emit(backtracking)
	}
}

func (t *translator) startAnchor() {
	if t.looksBehind = true; t.mode&multiline == 0 {
		t.emit(`\A`)
		return
	}
	t.endAnchor, t.lineAnchor = true, true
	t.emitEither(`(?m:^)`, `(?<!`+t.mode.lineBreaks().negate().String()+`)(?!\z)`+t.mode.outsideCRLF())
}

func (t *translator) finishAnchor(ofLine bool) {
	breaks := t.mode.lineBreaks().String()
	if t.mode&unixLines == 0 {
		breaks = `\r\n|` + breaks
	}
	if ofLine {
		t.lineAnchor = true
		t.emitEither(`(?m:$)`, `(?=`+breaks+`|\z)`+t.mode.outsideCRLF())
	} else {
		t.endAnchor = true
		t.emitEither(`\z`, `(?=(?:`+breaks+`)?\z)`+t.mode.outsideCRLF())
	}
}

func (t *translator) wordBoundary(negated bool) {
	t.looksBehind = true
	t.backtracks = t.backtracks || t.mode&unicodeClasses != 0
	if w := t.mode.shorthand('w').String(); negated {
		t.emitEither(`\B`, `(?:(?<=`+w+`)(?=`+w+`)|(?<!`+w+`)(?!`+w+`))`)
	} else {
		t.emitEither(`\b`, `(?:(?<=`+w+`)(?!`+w+`)|(?<!`+w+`)(?=`+w+`))`)
	}
}

// needsBacktracking reports whether Go's engine might differ from Java's on s.
func (f *facts) needsBacktracking(s string) bool {
	return f.backtracks || f.endAnchor && endsInLineBreak(s) ||
		f.lineAnchor && (s == "" || strings.ContainsAny(s, otherLineBreaks))
}

func endsInLineBreak(s string) bool {
	if s == "" || '\r' < s[len(s)-1] && s[len(s)-1] < 0x80 {
		return false
	}
	return len(strings.TrimRight(s, "\n"+otherLineBreaks)) < len(s)
}
