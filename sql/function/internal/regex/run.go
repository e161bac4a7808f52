package regex

import (
	"regexp/syntax"
	"unicode/utf8"
)

// run matches a pattern that is one class, alone or under a greedy +, and perhaps in one group.
// Most splitting and cleaning is done with those, and needs no engine.
type run struct {
	ascii   [utf8.RuneSelf]bool
	class   syntax.Inst
	repeats bool
}

// newRun returns nil for any other pattern.
func newRun(tree *syntax.Regexp) *run {
	if tree.Op == syntax.OpCapture {
		tree = tree.Sub[0]
	}
	repeats := tree.Op == syntax.OpPlus && tree.Flags&syntax.NonGreedy == 0
	if repeats {
		tree = tree.Sub[0]
	}
	single := tree.Op == syntax.OpLiteral && len(tree.Rune) == 1 && repeats
	if tree.Op != syntax.OpCharClass && !single {
		return nil
	}
	r := &run{class: syntax.Inst{Op: syntax.InstRune, Rune: tree.Rune, Arg: uint32(tree.Flags & syntax.FoldCase)}, repeats: repeats}
	for b := range r.ascii {
		r.ascii[b] = r.class.MatchRune(rune(b))
	}
	return r
}

// find fills and returns m, or returns nil.
func (r *run) find(s string, at int, m Match) Match {
	from := r.skip(s, at, false)
	if from == len(s) {
		return nil
	}
	_, size := utf8.DecodeRuneInString(s[from:])
	to := from + size
	if r.repeats {
		to = r.skip(s, to, true)
	}
	for i := 0; i < len(m); i += 2 {
		m[i], m[i+1] = from, to
	}
	return m
}

// skip passes over the characters that are members, or those that are not.
func (r *run) skip(s string, at int, members bool) int {
	for at < len(s) {
		if b := s[at]; b < utf8.RuneSelf {
			if r.ascii[b] != members {
				break
			}
			at++
			continue
		}
		char, size := utf8.DecodeRuneInString(s[at:])
		if r.class.MatchRune(char) != members {
			break
		}
		at += size
	}
	return at
}
