// Package lex cuts SQL text into tokens by Spark's rules, and pairs their brackets.
package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Limits on the size of a statement.
const (
	MaxBytes  = 16 << 20
	MaxTokens = 4 << 20
)

// Kind is a class of token.
type Kind uint8

// The kinds of token.
const (
	End        Kind = iota // follows the last token
	Word                   // a keyword or a bare name; Spark reserves almost none
	QuotedName             // `name`
	String                 // 'text', "text" or r'text'
	Number                 // with its suffix and without a sign
	Symbol                 // an operator, a bracket or any other character
	Unclosed               // a string or a quoted name that runs to the end of the text
)

// Token is the bytes [Start, Stop) of the text.
type Token struct {
	// Key is a Word in upper case, or a Symbol. It is empty for the other kinds.
	Key         string
	Start, Stop int32
	// Link is, for an opening bracket, the index of the token that closes it, or else of End.
	// For a question mark it is the number of question marks before it.
	Link int32
	Kind Kind
}

// Pos returns the position of the token's first byte.
func (t Token) Pos() sqlerr.Pos { return sqlerr.Pos(t.Start + 1) }

// Scan returns the tokens of text, then one of kind End. It leaves stray characters and unpaired
// brackets for the parser to report, since the value of a SET command may hold anything.
func Scan(text string) ([]Token, error) {
	if len(text) > MaxBytes {
		return nil, sqlerr.LimitExceeded.New("the statement has %d bytes; the limit is %d", len(text), MaxBytes)
	}
	s := scanner{text: text, tokens: make([]Token, 0, min(len(text)/4+2, 1024))}
	for {
		if err := s.skipBlanks(); err != nil {
			return nil, err
		}
		if s.at == len(text) {
			break
		}
		if len(s.tokens) == MaxTokens {
			return nil, sqlerr.LimitExceeded.New("the statement has more than %d tokens", MaxTokens)
		}
		s.add(s.measure(text[s.at:]))
	}
	for _, i := range s.open {
		s.tokens[i].Link = int32(len(s.tokens))
	}
	s.add(End, 0)
	return s.tokens, nil
}

type scanner struct {
	text    string
	at      int
	tokens  []Token
	open    []int // the brackets not yet closed
	markers int32
	inHint  bool
}

func (s *scanner) add(kind Kind, size int) {
	t := Token{Kind: kind, Start: int32(s.at), Stop: int32(s.at + size)}
	switch kind {
	case Word:
		t.Key = strings.ToUpper(s.text[t.Start:t.Stop])
	case Symbol:
		t.Key = s.text[t.Start:t.Stop]
	}
	switch t.Key {
	case "(", "[":
		s.open = append(s.open, len(s.tokens))
	case ")", "]":
		if last := len(s.open) - 1; last >= 0 {
			s.tokens[s.open[last]].Link = int32(len(s.tokens))
			s.open = s.open[:last]
		}
	case "/*+", "*/":
		s.inHint = t.Key == "/*+"
	case "?":
		t.Link = s.markers
		s.markers++
	}
	s.tokens = append(s.tokens, t)
	s.at += size
}

// skipBlanks moves past white space and comments.
func (s *scanner) skipBlanks() error {
	for s.at < len(s.text) {
		rest := s.text[s.at:]
		switch r, size := utf8.DecodeRuneInString(rest); {
		case IsSpace(r):
			s.at += size
		case strings.HasPrefix(rest, "--"):
			s.at += lineCommentSize(rest)
		case opensComment(rest):
			if size = blockCommentSize(rest); size < 0 {
				return sqlerr.UnclosedBracketedComment.At(sqlerr.Pos(s.at+1), "the comment has no closing */")
			}
			s.at += size
		default:
			return nil
		}
	}
	return nil
}

// IsSpace reports whether r only separates tokens. That includes the byte order mark of a saved script.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// lineCommentSize measures a comment, which a backslash continues on the next line.
func lineCommentSize(s string) int {
	for i := range len(s) {
		if s[i] == '\r' || s[i] == '\n' && s[i-1] != '\\' {
			return i
		}
	}
	return len(s)
}

func opensComment(s string) bool { return strings.HasPrefix(s, "/*") && !strings.HasPrefix(s, "/*+") }

// blockCommentSize measures a comment with those nested in it. It returns -1 if there is no end.
func blockCommentSize(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		if opensComment(s[i:]) {
			depth, i = depth+1, i+1
		} else if strings.HasPrefix(s[i:], "*/") {
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// longSymbols lists each symbol before any that is a prefix of it.
var longSymbols = []string{
	"<=>", ">>>", "/*+", "<=", ">=", "<>", "!=", "==", "!<", "!>", "<<", ">>", "||", "|>", "::", "->", "=>",
}

// measure returns the kind and size of the token that rest starts with.
func (s *scanner) measure(rest string) (Kind, int) {
	switch c := rest[0]; {
	case c == '(' || c == ')' || c == ',':
		return Symbol, 1
	case c == '`':
		return quoted(QuotedName, rest, 0)
	case c == '\'' || c == '"':
		return quoted(String, rest, 0)
	case c|0x20 == 'r' && len(rest) > 1 && (rest[1] == '\'' || rest[1] == '"'):
		return quoted(String, rest, 1)
	case s.inHint && strings.HasPrefix(rest, "*/"):
		return Symbol, 2
	}
	if n := numberSize(rest); n > 0 {
		return Number, n
	}
	if n := wordSize(rest); n > 0 {
		return Word, n
	}
	for _, symbol := range longSymbols {
		if strings.HasPrefix(rest, symbol) {
			return Symbol, len(symbol)
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	return Symbol, size
}

// quoted measures a token whose opening quote follows a prefix, which marks a raw string.
func quoted(kind Kind, s string, prefix int) (Kind, int) {
	quote, raw := s[prefix], prefix > 0
	for i := prefix + 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && kind == String && !raw:
			i++
		case s[i] != quote:
		case !raw && i+1 < len(s) && s[i+1] == quote:
			i++
		default:
			return kind, i + 1
		}
	}
	return Unclosed, len(s)
}

func wordSize(s string) int {
	for i, r := range s {
		if r != '_' && (r < '0' || r > '9') && !unicode.IsLetter(r) {
			return i
		}
	}
	return len(s)
}

func skipDigits(s string, i int) int {
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return i
}

// numberSize measures the number that s starts with, or returns zero. A name may start with digits.
func numberSize(s string) int {
	whole := skipDigits(s, 0)
	n := whole
	if n < len(s) && s[n] == '.' {
		n = skipDigits(s, n+1)
	}
	if whole == 0 && n < 2 {
		return 0
	}
	if n+1 < len(s) && s[n]|0x20 == 'e' {
		digits := n + 1
		if s[digits] == '+' || s[digits] == '-' {
			digits++
		}
		if end := skipDigits(s, digits); end > digits {
			n = end
		}
	}
	switch suffix := s[n : n+wordSize(s[n:])]; strings.ToUpper(suffix) {
	case "", "D", "F", "BD":
		return n + len(suffix)
	case "Y", "S", "L":
		if n == whole {
			return n + len(suffix)
		}
	}
	if wordSize(s) == whole {
		return whole
	}
	return 0
}
