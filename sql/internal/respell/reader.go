// Package respell reads Spark's SQL in one pass over its tokens. It reads commands, types and
// literals itself. Queries and expressions it respells as a [grammar.Draft], by one small rule for
// each construct, and leaves their shape to package grammar.
//
// Spark reserves almost no word, so what a word means depends on whether an operand or an operator
// is due, and on the tokens after it. The rules for that are in lookahead.go.
package respell

import (
	"fmt"
	"runtime/debug"

	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Reader is a place in a statement's tokens. Its methods panic with a classed error when the text
// is wrong, and [Read] recovers it.
type Reader struct {
	text   string
	tokens []lex.Token
	at     int

	draft *grammar.Draft
	form  *grammar.Form // the innermost open form

	nesting, height int // see limits.go
	repeats         int
	queryBrackets   map[int]bool // the answers of opensQuery for doubled brackets
	windowUses      []windowUse  // those whose definition is still to come
	inWindowClause  bool
	hasNamedMarker  bool
	hasPlainMarker  bool
	lengths         []types.Length // of the string types read so far
}

// Read applies a rule, such as [Reader.Statement], to the whole of text.
func Read[T any](text string, rule func(*Reader) T) (result T, err error) {
	tokens, err := lex.Scan(text)
	if err != nil {
		return result, sqlerr.Locate(err, text)
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *sqlerr.Error:
			err = sqlerr.Locate(failure, text)
		default:
			err = sqlerr.FromPanic(failure, debug.Stack())
		}
	}()
	r := &Reader{text: text, tokens: tokens}
	read := rule(r)
	if r.token().Kind != lex.End {
		r.expected("the end of the statement")
	}
	return read, nil
}

// tokenAt returns the token with index i, or End if there is none.
func (r *Reader) tokenAt(i int) *lex.Token { return &r.tokens[min(i, len(r.tokens)-1)] }

func (r *Reader) token() *lex.Token          { return r.tokenAt(r.at) }
func (r *Reader) peek(ahead int) *lex.Token  { return r.tokenAt(r.at + ahead) }
func (r *Reader) key() string                { return r.token().Key }
func (r *Reader) pos() sqlerr.Pos            { return r.token().Pos() }
func (r *Reader) source(t *lex.Token) string { return r.text[t.Start:t.Stop] }

// take returns the current token and moves past it.
func (r *Reader) take() *lex.Token {
	r.at++
	return r.peek(-1)
}

// sees reports whether the next tokens have the given keys.
func (r *Reader) sees(keys ...string) bool {
	for i, key := range keys {
		if r.peek(i).Key != key {
			return false
		}
	}
	return true
}

// accept moves past the next tokens if they have the given keys.
func (r *Reader) accept(keys ...string) bool {
	if !r.sees(keys...) {
		return false
	}
	r.at += len(keys)
	return true
}

// acceptAny moves past the current token if it has one of the keys.
func (r *Reader) acceptAny(keys ...string) bool {
	for _, key := range keys {
		if r.accept(key) {
			return true
		}
	}
	return false
}

func (r *Reader) expect(keys ...string) {
	for _, key := range keys {
		if !r.accept(key) {
			r.expected("'" + key + "'")
		}
	}
}

// list reads one or more items separated by commas.
func (r *Reader) list(item func()) {
	for item(); r.accept(","); {
		item()
	}
}

// bracketedList reads a list in round brackets.
func (r *Reader) bracketedList(item func()) {
	r.expect("(")
	r.list(item)
	r.closeList()
}

// bracketedOptionalList is like bracketedList, but allows "()".
func (r *Reader) bracketedOptionalList(item func()) {
	if !r.accept("(", ")") {
		r.bracketedList(item)
	}
}

func (r *Reader) closeList() {
	if !r.accept(")") {
		r.expected("',' or ')'")
	}
}

// expected fails with a syntax error at the current token.
func (r *Reader) expected(what string) {
	t := r.token()
	near := fmt.Sprintf("near %.40q", r.source(t))
	switch t.Kind {
	case lex.End:
		near = "at the end of the input"
	case lex.Unclosed:
		fail(sqlerr.ParseSyntaxError, t.Pos(), "the quote is never closed, %s", near)
	}
	fail(sqlerr.ParseSyntaxError, t.Pos(), "expected %s %s", what, near)
}

// refuse fails because Glint lacks the feature that starts at the current token.
func (r *Reader) refuse(feature string) {
	fail(sqlerr.UnsupportedFeature, r.pos(), "%s is not supported", feature)
}

func fail(class sqlerr.Class, pos sqlerr.Pos, format string, args ...any) {
	panic(class.At(pos, format, args...))
}
