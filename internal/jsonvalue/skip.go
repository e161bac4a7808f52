package jsonvalue

import (
	"math/bits"
	"strings"
)

// The functions here pass over standard JSON without making tokens. Each takes the position of a value
// and returns that of its end, or unusual to leave the matter to the scanner.
const unusual = -1

// skipNested passes over an array or object in which values nest at most depth deep.
func skipNested(text string, at, depth int) int {
	closer := text[at] + 2
	if at = skipSpace(text, at+1); depth == 0 || at == len(text) {
		return unusual
	}
	if text[at] == closer {
		return at + 1
	}
	for {
		if closer == '}' {
			if at = skipName(text, at); at == unusual {
				return unusual
			}
		}
		switch b := text[at]; b {
		case '"':
			at = skipString(text, at)
		case '{', '[':
			at = skipNested(text, at, depth-1)
		case 't', 'f', 'n':
			at = skipKeyword(text, at)
		default:
			at, _ = skipNumber(text, at)
		}
		if at == unusual {
			return unusual
		}
		switch at = skipSpace(text, at); {
		case at == len(text):
			return unusual
		case text[at] == closer:
			return at + 1
		case text[at] != ',':
			return unusual
		}
		if at = skipSpace(text, at+1); at == len(text) {
			return unusual
		}
	}
}

func skipSpace(text string, at int) int {
	for at < len(text) && text[at] <= ' ' && 1<<text[at]&uint64(1<<' '|1<<'\n'|1<<'\t'|1<<'\r') != 0 {
		at++
	}
	return at
}

// skipName passes over a name and its colon, to where something follows.
func skipName(text string, at int) int {
	if text[at] != '"' {
		return unusual
	}
	if at = skipString(text, at); at == unusual {
		return unusual
	}
	if at = skipSpace(text, at); at == len(text) || text[at] != ':' {
		return unusual
	}
	if at = skipSpace(text, at+1); at == len(text) {
		return unusual
	}
	return at
}

func skipString(text string, at int) int {
	for {
		switch at = skipPlain(text, at+1, '"'); {
		case at == len(text):
			return unusual
		case text[at] == '"':
			return at + 1
		case text[at] != '\\' || !isStandardEscape(text[at+1:]):
			return unusual
		}
		at++
	}
}

func skipKeyword(text string, at int) int {
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "null"), strings.HasPrefix(rest, "true"):
		return at + 4
	case strings.HasPrefix(rest, "false"):
		return at + 5
	}
	return unusual
}

// skipNumber passes over the digits and fraction of a number, and tells which kind it is.
func skipNumber(text string, at int) (end int, kind Token) {
	if text[at] == '-' {
		at++
	}
	if end = skipDigits(text, at); end == at || end > at+1 && text[at] == '0' {
		return unusual, End
	}
	if end == len(text) || text[end] != '.' {
		return end, Integer
	}
	if at, end = end+1, skipDigits(text, end+1); end == at {
		return unusual, End
	}
	return end, Float
}

// skipDigits takes eight at a time, which spares the CPU a guess at how many there are.
func skipDigits(text string, at int) int {
	for ; len(text)-at >= 8; at += 8 {
		w := eightBytes(text, at) ^ '0'*eachByte
		if others := (w | (w + (0x80-10)*eachByte)) & (0x80 * eachByte); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}
