package regex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// charset is a set of characters, as ascending ranges with gaps between them.
type charset []span

type span struct{ first, last rune }

// ranges returns the set in which each two characters of pairs bound a range.
func ranges(pairs string) charset {
	var set charset
	for bounds := range slices.Chunk([]rune(pairs), 2) {
		set = append(set, span{bounds[0], bounds[1]})
	}
	return union(set)
}

func fromTables(tables ...*unicode.RangeTable) charset {
	var set charset
	add := func(first, last, stride rune) {
		if stride == 1 {
			set = append(set, span{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			set = append(set, span{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(set)
}

// union also takes ranges that overlap or are out of order.
func union(sets ...charset) charset {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	merged := all[:0]
	for _, s := range all {
		if n := len(merged); n > 0 && s.first <= merged[n-1].last+1 {
			merged[n-1].last = max(merged[n-1].last, s.last)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (c charset) negate() charset {
	var others charset
	next := rune(0)
	for _, s := range c {
		if s.first > next {
			others = append(others, span{next, s.first - 1})
		}
		next = s.last + 1
	}
	if next <= unicode.MaxRune {
		others = append(others, span{next, unicode.MaxRune})
	}
	return others
}

func (c charset) intersect(other charset) charset { return union(c.negate(), other.negate()).negate() }

// foldCase returns the range with the other cases of its characters, where both are at most limit.
func (s span) foldCase(limit rune) charset {
	set := charset{s}
	for r := s.first; r <= min(s.last, limit); r++ {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if other <= limit {
				set = append(set, span{other, other})
			}
		}
	}
	return union(set)
}

// String spells the set in a way that both engines read.
func (c charset) String() string {
	switch {
	case len(c) == 0:
		return `[^\x{0}-\x{10ffff}]`
	case len(c) == 1 && c[0].first == c[0].last:
		return fmt.Sprintf(`\x{%x}`, c[0].first)
	}
	var b strings.Builder
	for _, s := range c {
		fmt.Fprintf(&b, `\x{%x}-\x{%x}`, s.first, s.last)
	}
	return "[" + b.String() + "]"
}
