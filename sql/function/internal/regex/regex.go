// Package regex runs regular expressions that are written in Java's syntax, with Java's meaning.
//
// Patterns are translated for Go's engine, whose time is linear in the text. Those that need
// look-around, back-references, atomic groups or possessive quantifiers run on a backtracking engine,
// under a time limit.
package regex

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// Regexp is a compiled pattern, for one goroutine.
type Regexp struct {
	facts
	pattern string
	// needle is text that every match holds, and literal is set if it is the whole pattern.
	needle  string
	literal bool

	linear *regexp.Regexp
	// resumed is any character and then the pattern as a group, to search on from the middle of a text.
	resumed     *regexp.Regexp
	automaton   *automaton
	run         *run
	backtracker *backtracker // made when first needed
	match       Match
}

// Match holds the start and end of the whole match and of each group: byte offsets, or -1 for a
// group that took no part.
type Match []int

// Group returns the bounds of group i. One that took no part is empty.
func (m Match) Group(i int) (from, to int) { return max(m[2*i], 0), max(m[2*i+1], 0) }

// Compile returns a classed error if the pattern is malformed or unsupported. It keeps pattern.
func Compile(pattern string) (*Regexp, error) {
	text, found, err := translate(pattern, nil)
	if err != nil {
		return nil, err
	}
	r := &Regexp{facts: found, pattern: pattern, match: make(Match, 2+2*found.groups)}
	// Go's engine also refuses counts of more than a thousand repeats.
	if r.backtracks = r.backtracks || r.compileLinear(text) != nil; r.backtracks {
		r.backtracker, err = newBacktracker(r)
	}
	return r, err
}

func (r *Regexp) compileLinear(text string) error {
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return err
	}
	if r.linear, err = regexp.Compile(text); err != nil {
		return err
	}
	if r.looksBehind {
		if r.resumed, err = regexp.Compile(`(?s:.)(` + text + `)`); err != nil {
			return err
		}
	}
	r.needle = requiredText(tree)
	r.literal, r.run = tree.Op == syntax.OpLiteral && r.needle != "", newRun(tree)
	r.automaton, err = newAutomaton(tree)
	return err
}

// requiredText returns the longest plain text that it can tell every match holds.
func requiredText(tree *syntax.Regexp) (longest string) {
	switch op := tree.Op; {
	case op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		// U+FFFD also matches bytes that are not UTF-8.
		if text := string(tree.Rune); !strings.ContainsRune(text, utf8.RuneError) {
			return text
		}
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && tree.Min > 0:
		for _, sub := range tree.Sub {
			if text := requiredText(sub); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// Groups returns the number of capturing groups.
func (r *Regexp) Groups() int { return r.groups }

// Needle returns text that every match holds. It may be empty.
func (r *Regexp) Needle() string { return r.needle }

// MayFail reports whether some text could make matching run past its limits.
func (r *Regexp) MayFail() bool { return r.backtracks || r.endAnchor || r.lineAnchor }

// Matches reports whether the pattern matches anywhere in s.
func (r *Regexp) Matches(s string) (found bool, err error) {
	switch {
	case r.literal:
		return strings.Contains(s, r.needle), nil
	case !r.needsBacktracking(s):
		return r.matchesLinear(s), nil
	}
	err = r.Each(s, func(Match) bool {
		found = true
		return false
	})
	return found, err
}

func (r *Regexp) matchesLinear(s string) bool {
	if outcome, _ := r.automaton.search(s, 0); outcome != unknown {
		return outcome == matched
	}
	return r.linear.MatchString(s)
}

// Each calls yield with each match in s until it returns false. The match is on loan for the call.
// As in Java, an empty match may follow straight after another.
func (r *Regexp) Each(s string, yield func(Match) bool) (err error) {
	if r.needsBacktracking(s) {
		if r.backtracker == nil {
			if r.backtracker, err = newBacktracker(r); err != nil {
				return err
			}
		}
		return r.backtracker.each(s, r.match, yield)
	}
	for at := 0; at <= len(s); {
		m := r.find(s, at)
		if m == nil || !yield(m) {
			break
		}
		if at = m[1]; m[0] == at {
			_, size := utf8.DecodeRuneInString(s[at:])
			at += max(size, 1)
		}
	}
	return nil
}

// find returns the first match that starts at or after at, or nil.
func (r *Regexp) find(s string, at int) Match {
	switch {
	case r.run != nil:
		return r.run.find(s, at, r.match)
	case r.literal:
		next := strings.Index(s[at:], r.needle)
		if next < 0 {
			return nil
		}
		r.match[0], r.match[1] = at+next, at+next+len(r.needle)
		return r.match
	}
	outcome, at := r.automaton.search(s, at)
	if outcome == hopeless {
		return nil
	}
	if at == 0 || r.resumed == nil {
		return shift(r.linear.FindStringSubmatchIndex(s[at:]), at)
	}
	_, size := utf8.DecodeLastRuneInString(s[:at])
	if m := r.resumed.FindStringSubmatchIndex(s[at-size:]); m != nil {
		return shift(m[2:], at-size)
	}
	return nil
}

func shift(m Match, by int) Match {
	for i := range m {
		if m[i] >= 0 {
			m[i] += by
		}
	}
	return m
}
