package regex

import (
	"errors"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/glintsql/glint/sql/sqlerr"
)

// The limits on backtracking in one text. The library keeps time on a goroutine that ends by itself
// a second after the last deadline.
const (
	timeLimit  = 2 * time.Second
	stackLimit = 4 << 20 // words
)

type backtracker struct {
	pattern string
	engine  *regexp2.Regexp
	runes   []rune
	offsets []int // of each rune, and of the end
}

func newBacktracker(r *Regexp) (*backtracker, error) {
	text, _, err := translate(r.pattern, &r.facts)
	if err != nil {
		return nil, err
	}
	engine, err := regexp2.Compile(text, regexp2.OptionMaxBacktrackingStackSize(stackLimit))
	if err != nil {
		return nil, sqlerr.UnsupportedFeature.New("the regular expression %.200q cannot be compiled", r.pattern)
	}
	engine.MatchTimeout = timeLimit
	return &backtracker{pattern: r.pattern, engine: engine}, nil
}

func (b *backtracker) each(s string, m Match, yield func(Match) bool) error {
	b.runes, b.offsets = b.runes[:0], b.offsets[:0]
	for at, char := range s {
		b.runes, b.offsets = append(b.runes, char), append(b.offsets, at)
	}
	b.offsets = append(b.offsets, len(s))

	// The library's limit is on each search, so a text with many slow ones needs its own.
	start, late := time.Now(), false
	err := b.engine.FindRunesMatches(b.runes, 0, func(view regexp2.MatchView) bool {
		for group := range len(m) / 2 {
			m[2*group], m[2*group+1] = -1, -1
			if at, length, ok := view.GroupRange(group); ok {
				m[2*group], m[2*group+1] = b.offsets[at], b.offsets[at+length]
			}
		}
		late = time.Since(start) > timeLimit
		return !late && yield(m)
	})
	switch {
	case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		return sqlerr.LimitExceeded.New("the regular expression %.200q backtracks too deeply on one value", b.pattern)
	case err != nil || late:
		return sqlerr.LimitExceeded.New("the regular expression %.200q backtracks for more than %v on one value", b.pattern, timeLimit)
	}
	return nil
}
