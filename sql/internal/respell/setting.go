package respell

import (
	"strings"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

func (r *Reader) set() ast.Statement {
	r.expect("SET")
	if all := r.accept("-", "V"); all || r.token().Kind == lex.End {
		return &ast.ShowSettings{All: all}
	}
	pos, key := r.pos(), r.settingKey()
	if r.token().Kind == lex.End {
		return &ast.ShowSettings{Key: key}
	}
	if !strings.HasPrefix(r.key(), "=") {
		fail(sqlerr.InvalidSetSyntax, r.pos(), "expected SET, SET key or SET key=value; put an unusual key in backticks")
	}
	return &ast.Set{Pos: pos, Key: key, Value: r.settingValue()}
}

// settingKey reads a quoted name, or else words, numbers, dots and colons with no space between them.
func (r *Reader) settingKey() string {
	if r.token().Kind == lex.QuotedName {
		return r.name()
	}
	start := r.token().Start
	stop := start
	for t := r.token(); t.Start == stop && (t.Kind == lex.Word || t.Kind == lex.Number || t.Key == "." || t.Key == ":"); t = r.token() {
		stop = r.take().Stop
	}
	if stop == start {
		fail(sqlerr.InvalidSetSyntax, r.pos(), "expected the name of a setting")
	}
	return r.text[start:stop]
}

// settingValue reads an equals sign and the rest of the statement, as it is written or in backticks.
func (r *Reader) settingValue() string {
	start := r.take().Start + 1
	if r.token().Kind == lex.QuotedName && r.peek(1).Kind == lex.End {
		return r.name()
	}
	for r.token().Kind != lex.End {
		if r.sees(";") {
			fail(sqlerr.InvalidSetSyntax, r.pos(), "a value with a semicolon needs backticks")
		}
		r.take()
	}
	return strings.TrimSpace(r.text[start:r.peek(-1).Stop])
}

func (r *Reader) reset() ast.Statement {
	if r.expect("RESET"); r.token().Kind == lex.End {
		return &ast.Reset{}
	}
	return &ast.Reset{Key: r.settingKey()}
}

func (r *Reader) setTimeZone() ast.Statement {
	r.expect("SET", "TIME", "ZONE")
	set := &ast.Set{Pos: r.pos(), Key: ast.TimeZoneKey}
	switch {
	case r.accept("LOCAL"):
		return &ast.Reset{Key: ast.TimeZoneKey}
	case r.seesInterval():
		set.Value = r.zoneOffset()
	default:
		set.Value = r.stringValue()
	}
	return set
}

// zoneOffset reads an interval as an offset such as "+05:30".
func (r *Reader) zoneOffset() string {
	pos := r.pos()
	micros, t := r.interval()
	offset := time.Duration(micros) * time.Microsecond
	if t.Kind() != types.DayTimeKind || micros/datetime.MicrosPerDay != 0 || offset%time.Second != 0 {
		fail(sqlerr.InvalidIntervalFormat, pos, "the interval for a time zone must be whole seconds, and less than a day")
	}
	clock := time.Time{}.In(time.FixedZone("", int(offset.Seconds()))).Format("-07:00:00")
	return strings.TrimSuffix(clock, ":00")
}
