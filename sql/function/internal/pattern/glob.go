package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
)

// glob is a compiled LIKE pattern: the pieces between its % signs. Each piece has a fixed number of
// characters, so taking the first place where each fits never needs undoing.
type glob struct {
	head, tail piece
	middle     []piece
	exact      bool   // there is no %, and head is all
	needle     string // the longest plain text in the middle
}

// piece is plain text, then perhaps a _ and a further piece.
type piece struct {
	text string
	next *piece
}

func (p *piece) isPlain() bool { return p.next == nil }

func compileGlob(pattern string, escape rune) (*glob, error) {
	pieces := []*piece{{}}
	last := pieces[0]
	var text strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped && r != '_' && r != '%' && r != escape:
			return nil, sqlerr.InvalidFormat.New("in the LIKE pattern %q, the escape character comes before %q; only _, %% and itself may follow it", pattern, r)
		case !escaped && r == escape:
			escaped = true
		case escaped || r != '_' && r != '%':
			text.WriteRune(r)
			last.text, escaped = text.String(), false
		case r == '_':
			last.next = &piece{}
			last = last.next
			text.Reset()
		default:
			last = &piece{}
			pieces = append(pieces, last)
			text.Reset()
		}
	}
	if escaped {
		return nil, sqlerr.InvalidFormat.New("the LIKE pattern %q ends with its escape character", pattern)
	}
	return newGlob(pieces), nil
}

func newGlob(pieces []*piece) *glob {
	g := &glob{head: *pieces[0], exact: len(pieces) == 1}
	if g.exact {
		return g
	}
	g.tail = *pieces[len(pieces)-1]
	for _, p := range pieces[1 : len(pieces)-1] {
		if *p != (piece{}) {
			g.middle = append(g.middle, *p)
		}
		for ; p != nil; p = p.next {
			if len(p.text) > len(g.needle) {
				g.needle = p.text
			}
		}
	}
	return g
}

func (g *glob) match(s string) bool {
	s, ok := g.head.cutPrefix(s)
	if !ok || g.exact {
		return ok && s == ""
	}
	for i := range g.middle {
		if s, ok = g.middle[i].cutFirst(s); !ok {
			return false
		}
	}
	return g.tail.ends(s)
}

// cutPrefix returns what follows the piece, if s starts with it.
func (p *piece) cutPrefix(s string) (rest string, ok bool) {
	for {
		if s, ok = strings.CutPrefix(s, p.text); !ok || p.next == nil {
			return s, ok
		}
		if s == "" {
			return "", false
		}
		s, p = s[chars.Width(s):], p.next
	}
}

// cutFirst returns what follows the first place in s where the piece fits.
func (p *piece) cutFirst(s string) (rest string, ok bool) {
	for s != "" {
		at := strings.Index(s, p.text)
		if at < 0 {
			break
		}
		if rest, ok = p.cutPrefix(s[at:]); ok {
			return rest, true
		}
		s = s[at+chars.Width(s[at:]):]
	}
	return "", false
}

// ends reports whether s ends with the piece.
func (p *piece) ends(s string) bool {
	if p.isPlain() {
		return strings.HasSuffix(s, p.text)
	}
	size := -1
	for q := p; q != nil; q = q.next {
		size += utf8.RuneCountInString(q.text) + 1
	}
	rest, ok := p.cutPrefix(s[chars.Skip(s, chars.Count(s)-size):])
	return ok && rest == ""
}
