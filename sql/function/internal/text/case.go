package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
)

var caseFunctions = []function.Function{
	{
		Name: "upper", Aliases: []string{"ucase"}, Usage: "upper(str)", Doc: "The string in upper case.",
		Examples: []function.Example{{SQL: "upper('Straße')", Want: "STRASSE"}},
		Scalar:   recase(chars.Upper),
	},
	{
		Name: "lower", Aliases: []string{"lcase"}, Usage: "lower(str)", Doc: "The string in lower case.",
		Examples: []function.Example{{SQL: "lower('ÉCOLE')", Want: "école"}},
		Scalar:   recase(chars.Lower),
	},
	{
		Name: "initcap", Usage: "initcap(str)",
		Doc:      "The string in lower case, but for a capital at its start and after each space.",
		Examples: []function.Example{{SQL: "initcap('mary-ANN SMITH')", Want: "Mary-ann Smith"}},
		Scalar:   function.Fixed(types.String, total, newInitcap, 1, types.String),
	},
}

func recase(newCaser func() *chars.Caser) function.Binder[function.Scalar] {
	return function.Fixed(types.String, total, func() function.Kernel {
		caser := newCaser()
		return func(f *function.Frame) error {
			caser.Column(f.Out, f.Args[0])
			return nil
		}
	}, 1, types.String)
}

func newInitcap() function.Kernel {
	lower, upper, title := chars.Lower(), chars.Upper(), cases.Title(language.Und)
	var lowered, initial []byte
	return func(f *function.Frame) error {
		return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
			for word := range strings.SplitAfterSeq(f.Args[0].Text(i), " ") {
				first, size := utf8.DecodeRuneInString(word)
				if first < utf8.RuneSelf {
					buf = upper.Append(buf, word[:size])
				} else if size > 0 {
					buf = append(buf, title.String(string(first))...)
				}
				// The whole word is lowered, since a final sigma depends on what precedes it.
				lowered, initial = lower.Append(lowered[:0], word), lower.Append(initial[:0], word[:size])
				buf = append(buf, lowered[len(initial):]...)
			}
			return buf, nil
		})
	}
}
