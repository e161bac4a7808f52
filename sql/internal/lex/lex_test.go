package lex

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var tokenCases = map[string]string{
	"a.b 1.5 .5e-3D 1e 1.x 2L 2.5L 0x1": "a|.|b|1.5|.5e-3D|1e|1|.|x|2L|2|.|5L|0x1",
	"a<=>b>>>c||d|>e::f->g":             "a|<=>|b|>>>|c||||d||>|e|::|f|->|g",
	`'a\'b' r'c\' "d""e" 'f`:            `'a\'b'|r'c\'|"d""e"|'f`,
	"\uFEFFa -- b \\\n c\nd":            "a|d",
	"a/* b /* c */ d */*e /*+ f */":     "a|*|e|/*+|f|*/",
}

func TestScan(t *testing.T) {
	for text, want := range tokenCases {
		tokens, err := Scan(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, token := range tokens[:len(tokens)-1] {
			got = append(got, text[token.Start:token.Stop])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q has the tokens %q; want %s", text, got, want)
		}
	}
}

func split(tb testing.TB, script io.Reader) (statements []string) {
	tb.Helper()
	scanner := bufio.NewScanner(script)
	scanner.Buffer(nil, MaxBytes)
	scanner.Split(new(Splitter).Split)
	for scanner.Scan() {
		statements = append(statements, scanner.Text())
	}
	if err := scanner.Err(); err != nil {
		tb.Fatal(err)
	}
	return statements
}

var scripts = map[string][]string{
	"\uFEFFa;b ;; -- c;\n;\n/* d */":          {"a", "b"},
	`';' ";" '\';' r'\'; for'\';'; z`:         {`';' ";" '\';' r'\'`, `for'\';'`, "z"},
	"`;\\`; a -- ;\n b; /* ; /* ; */ ; */ c;": {"`;\\`", "a -- ;\n b", "/* ; /* ; */ ; */ c"},
	"a; 'open;":   {"a", "'open;"},
	"a; /* open;": {"a", "/* open;"},
}

func TestSplit(t *testing.T) {
	for script, want := range scripts {
		for _, reader := range []io.Reader{strings.NewReader(script), iotest.OneByteReader(strings.NewReader(script))} {
			if got := split(t, reader); !slices.Equal(got, want) {
				t.Errorf("%q splits into %q; want %q", script, got, want)
			}
		}
	}
}

func TestSplitYieldsAtTheSemicolon(t *testing.T) {
	if advance, statement, _ := new(Splitter).Split([]byte("; a;"), false); advance != 4 || string(statement) != "a" {
		t.Errorf("got %d, %q", advance, statement)
	}
}

// Rereading the statement for each byte would take hours.
func TestSplitReadsEachByteOnce(t *testing.T) {
	statement := strings.Repeat("a, ';' ", 1<<18) + "b"
	if got := split(t, iotest.OneByteReader(strings.NewReader(statement+";"))); len(got) != 1 || got[0] != statement {
		t.Errorf("got %d statements", len(got))
	}
}

// FuzzScan checks that tokens are in order and can be unquoted, and that the splitter gives the
// same statements however its input arrives.
func FuzzScan(f *testing.F) {
	for text := range tokenCases {
		f.Add(text)
	}
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, bytewise := split(t, strings.NewReader(text)), split(t, iotest.OneByteReader(strings.NewReader(text)))
		if !slices.Equal(whole, bytewise) {
			t.Fatalf("split into %q at once, but %q byte by byte", whole, bytewise)
		}
		tokens, _ := Scan(text)
		var stop int32
		for _, token := range tokens {
			if token.Start < stop || token.Kind != End && token.Stop <= token.Start {
				t.Fatalf("%+v follows a token that stops at %d", token, stop)
			}
			if stop = token.Stop; token.Kind == String || token.Kind == QuotedName {
				Unquote(text[token.Start:stop])
			}
		}
	})
}
