package structured

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/glintsql/glint/internal/jsonvalue"
)

// step is one part of a path: the field with a name or, if that is empty, the element at an index.
type step struct {
	name  string
	index int
}

// every is the step [*].
var every = step{index: -1}

var stepSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\[\*]|\[\s*(\d{1,18})]|\.\s*([^.\[*][^.\[]*)|\s*\['\s*([^'?]+)'])`)
})

func parsePath(text string) (path []step, valid bool) {
	for text, valid = strings.CutPrefix(text, "$"); valid && text != ""; {
		m := stepSyntax().FindStringSubmatch(text)
		if m == nil || m[3] == "*" {
			return nil, false
		}
		next := every
		if m[1] != "" {
			next.index, _ = strconv.Atoi(m[1])
		}
		next.name = m[2] + m[3]
		path, text = append(path, next), text[len(m[0]):]
	}
	return path, valid
}

// style is how the values at the end of a path are written. The rules are those of Spark, which has them from Hive.
type style uint8

const (
	raw     style = iota // a lone value: a string loses its quotes
	quoted               // within an array of results
	flatten              // after [*][*]: arrays give their elements
)

// walker writes out the values that a path leads to.
type walker struct {
	*jsonvalue.Scanner
	out []byte
}

// walk consumes the value at the current token, and reports whether the path leads anywhere in it.
func (w *walker) walk(path []step, st style) bool {
	switch token := w.Token(); {
	case len(path) == 0 && st == raw:
		w.out = w.AppendText(w.out)
		return true
	case len(path) == 0 && st == flatten && token == jsonvalue.ArrayStart:
		return w.walkEach(nil, st) > 0
	case len(path) == 0:
		w.separate()
		w.out = w.AppendJSON(w.out)
		return true
	case token == jsonvalue.ObjectStart && path[0].name != "":
		return w.walkField(path, st)
	case token == jsonvalue.ArrayStart && path[0] == every:
		return w.walkEvery(path[1:], st)
	case token == jsonvalue.ArrayStart && path[0].name == "":
		return w.walkElement(path, st)
	default:
		w.Skip()
		return false
	}
}

func (w *walker) separate() {
	if len(w.out) > 0 && w.out[len(w.out)-1] != '[' {
		w.out = append(w.out, ',')
	}
}

func (w *walker) walkField(path []step, st style) (found bool) {
	for w.More() {
		wanted := !found && w.Text() == path[0].name
		if w.Next() != jsonvalue.Null && wanted {
			found = w.walk(path[1:], st)
		} else {
			w.Skip()
		}
	}
	return found
}

func (w *walker) walkElement(path []step, st style) (found bool) {
	if len(path) > 1 && path[1] == every {
		st = quoted
	}
	for i := 0; w.More(); i++ {
		if i == path[0].index {
			found = w.walk(path[1:], st)
		} else {
			w.Skip()
		}
	}
	return found
}

// walkEach returns the number of the remaining elements in which the path leads somewhere.
func (w *walker) walkEach(path []step, st style) (found int) {
	for w.More() {
		if w.walk(path, st) {
			found++
		}
	}
	return found
}

// walkEvery writes an array of what the rest of the path gives. Unless that is within another array of
// results, or flattens, a single result goes without the brackets.
func (w *walker) walkEvery(rest []step, st style) bool {
	keepsBrackets := st == quoted
	if st = max(st, quoted); len(rest) > 0 && rest[0] == every {
		rest, st, keepsBrackets = rest[1:], flatten, true
	}
	before := len(w.out)
	w.separate()
	bracket := len(w.out)
	w.out = append(w.out, '[')
	found := w.walkEach(rest, st)
	switch {
	case keepsBrackets || found > 1:
		w.out = append(w.out, ']')
	case found == 1:
		w.out = slices.Delete(w.out, bracket, bracket+1)
	default:
		w.out = w.out[:before]
	}
	return found > 0
}
