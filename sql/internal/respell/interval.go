package respell

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// intervalUnit is a word of an interval literal: the field it falls in, and its months or microseconds.
type intervalUnit struct {
	field types.Unit
	size  int64
}

var intervalUnits = map[string]intervalUnit{
	"YEAR": {types.Year, 12}, "MONTH": {types.Month, 1},
	"WEEK": {types.Day, 7 * 86400e6}, "DAY": {types.Day, 86400e6},
	"HOUR": {types.Hour, 3600e6}, "MINUTE": {types.Minute, 60e6}, "SECOND": {types.Second, 1e6},
	"MILLISECOND": {types.Second, 1e3}, "MICROSECOND": {types.Second, 1},
}

func lookUpUnit(word string) (intervalUnit, bool) {
	unit, ok := intervalUnits[strings.TrimSuffix(word, "S")]
	return unit, ok
}

// seesInterval reports whether INTERVAL is next, and is not a column.
func (r *Reader) seesInterval() bool {
	return r.sees("INTERVAL") && (r.peek(1).Kind == lex.String || r.startsAmount(r.at+1))
}

// startsAmount reports whether a number or a string, and then a unit, start at token i.
func (r *Reader) startsAmount(i int) bool {
	if key := r.tokenAt(i).Key; key == "+" || key == "-" {
		i++
	}
	kind := r.tokenAt(i).Kind
	_, isUnit := lookUpUnit(r.tokenAt(i + 1).Key)
	return isUnit && (kind == lex.Number || kind == lex.String)
}

// interval reads INTERVAL 1 DAY 2 HOURS, INTERVAL '1 day 2 hours' or INTERVAL '1 02' DAY TO HOUR.
func (r *Reader) interval() *ast.Literal {
	sum := intervalSum{pos: r.take().Pos(), class: sqlerr.InvalidIntervalFormat}
	if !r.startsAmount(r.at) {
		sum.class = sqlerr.InvalidTypedLiteral
		sum.addText(r.stringValue())
		return sum.literal()
	}
	for r.startsAmount(r.at) {
		negative := !r.accept("+") && r.accept("-")
		value := r.take()
		amount := r.source(value)
		if value.Kind == lex.String {
			amount = strings.TrimSpace(lex.Unquote(amount))
		}
		if negative {
			amount = negate(amount)
		}
		if r.peek(1).Key == "TO" {
			if value.Kind != lex.String || sum.terms > 0 {
				fail(sum.class, value.Pos(), "an interval with TO has one value, in quotes")
			}
			return &ast.Literal{Pos: sum.pos, Type: r.intervalFields(), Text: amount}
		}
		sum.add(amount, r.take().Key)
	}
	return sum.literal()
}

func negate(amount string) string {
	if positive, ok := strings.CutPrefix(amount, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(amount, "+")
}

// intervalFields reads "unit [TO unit]".
func (r *Reader) intervalFields() types.Type {
	pos, first := r.pos(), r.intervalField()
	if !r.accept("TO") {
		return types.Interval(first, first)
	}
	last := r.intervalField()
	if last <= first || isYearMonth(first) != isYearMonth(last) {
		fail(sqlerr.ParseSyntaxError, pos, "there is no interval from %s to %s", first, last)
	}
	return types.Interval(first, last)
}

func (r *Reader) seesIntervalField() bool {
	unit, ok := intervalUnits[r.key()]
	return ok && strings.EqualFold(unit.field.String(), r.key())
}

func (r *Reader) intervalField() types.Unit {
	if !r.seesIntervalField() {
		r.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
	}
	return intervalUnits[r.take().Key].field
}

func isYearMonth(field types.Unit) bool { return field <= types.Month }

// intervalSum adds up the terms of an interval literal.
type intervalSum struct {
	pos         sqlerr.Pos
	class       sqlerr.Class // of its errors
	terms       int
	first, last types.Unit
	total       big.Int // months or microseconds
}

// addText adds the terms of "1 day 2 hours".
func (s *intervalSum) addText(text string) {
	words := strings.Fields(strings.ToUpper(text))
	if len(words) > 0 && words[0] == "INTERVAL" {
		words = words[1:]
	}
	for len(words) >= 2 {
		if len(words) > 2 && (words[0] == "-" || words[0] == "+") {
			words[1] = words[0] + words[1]
			words = words[1:]
		}
		s.add(words[0], words[1])
		words = words[2:]
	}
	if len(words) > 0 || s.terms == 0 {
		fail(s.class, s.pos, "%.40q is not an interval such as '1 day 2 hours'", text)
	}
}

var amountPattern = regexp.MustCompile(`^[+-]?(\d{1,30}(\.\d{0,9})?|\.\d{1,9})$`)

func (s *intervalSum) add(amount, word string) {
	unit, ok := lookUpUnit(word)
	if !ok {
		fail(s.class, s.pos, "%.40q is not a unit of an interval", word)
	}
	if !amountPattern.MatchString(amount) || strings.Contains(amount, ".") && unit != intervalUnits["SECOND"] {
		fail(s.class, s.pos, "%.40q is not a valid amount for the unit %s", amount, word)
	}
	if s.terms++; s.terms == 1 {
		s.first, s.last = unit.field, unit.field
	}
	s.first, s.last = min(s.first, unit.field), max(s.last, unit.field)
	term, _ := new(big.Rat).SetString(amount)
	term.Mul(term, big.NewRat(unit.size, 1))
	s.total.Add(&s.total, new(big.Int).Quo(term.Num(), term.Denom()))
}

// literal spells the sum in the standard form for its fields.
func (s *intervalSum) literal() *ast.Literal {
	if isYearMonth(s.first) != isYearMonth(s.last) {
		fail(sqlerr.InvalidIntervalFormat, s.pos, "an interval cannot mix years or months with smaller units")
	}
	total := s.total.Int64()
	if !s.total.IsInt64() || isYearMonth(s.first) && (total > math.MaxInt32 || total < math.MinInt32) {
		fail(s.class, s.pos, "the interval is out of range")
	}
	var text []byte
	rest := uint64(total)
	if total < 0 {
		text, rest = append(text, '-'), -rest
	}
	for field := s.first; field <= s.last; field++ {
		if field > s.first {
			text = append(text, map[types.Unit]string{types.Month: "-", types.Hour: " ", types.Minute: ":", types.Second: ":"}[field]...)
		}
		size, width := uint64(intervalUnits[strings.ToUpper(field.String())].size), 1
		if field > types.Day {
			width = 2
		}
		text = fmt.Appendf(text, "%0*d", width, rest/size)
		rest %= size
	}
	if rest > 0 {
		text = append(text, strings.TrimRight(fmt.Sprintf(".%06d", rest), "0")...)
	}
	return &ast.Literal{Pos: s.pos, Type: types.Interval(s.first, s.last), Text: string(text)}
}
