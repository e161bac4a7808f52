package text

import (
	"regexp"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// These follow where Java's BreakIterator, which Spark uses, breaks ordinary prose.
var (
	// sentenceEnd matches up to where the next sentence starts, but for a group that is its first character.
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
		const closers = `\p{Pe}\p{Pf}"'`
		return regexp.MustCompile(`[!?。！？][!?.。！？` + closers + `]*\s*|\x{2029}|\.[.` + closers + `]*\s+([^\p{Ll}\pN\s])`)
	})
	token = sync.OnceValue(func() *regexp.Regexp {
		const (
			letters = `(?:[^\PL\p{Han}\p{Katakana}\p{Hiragana}]\pM*)+`
			word    = letters + `(?:[\p{Pd}\p{Pc}"'.]` + letters + `)*`
			number  = `\pN+(?:[",'.]\pN+)*`
		)
		return regexp.MustCompile(`\p{Han}+|[\p{Katakana}ー]+|\p{Hiragana}+|[\p{Sc}#.]` + number + `|(?:` + word + `|` + number + `(?:[%&¢‰]\B)?)+`)
	})
)

func sentences(f *function.Frame) error {
	return function.FillLists(f, func(lists *vector.Vector, i int) error {
		if f.Args[0].IsNull(i) {
			return function.ErrNull
		}
		for s := f.Args[0].Text(i); s != ""; {
			end := len(s)
			if m := sentenceEnd().FindStringSubmatchIndex(s); m != nil {
				if end = m[1]; m[2] >= 0 {
					end = m[2]
				}
			}
			appendWords(lists, s[:end])
			s = s[end:]
		}
		return nil
	})
}

func appendWords(lists *vector.Vector, sentence string) {
	words := lists.Elements()
	start := words.Len()
	for _, word := range token().FindAllString(sentence, -1) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) || unicode.IsDigit(first) {
			words.AppendText(word)
		}
	}
	lists.Resize(lists.Len() + 1)
	lists.Spans()[lists.Len()-1] = vector.Span{Start: uint32(start), Len: uint32(words.Len() - start)}
}
