package respell

import (
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// intervalUnits has the field in which each unit of an interval literal falls.
var intervalUnits = map[string]types.Unit{
	"YEAR": types.Year, "MONTH": types.Month, "WEEK": types.Day, "DAY": types.Day, "HOUR": types.Hour,
	"MINUTE": types.Minute, "SECOND": types.Second, "MILLISECOND": types.Second, "MICROSECOND": types.Second,
}

func fieldOf(unit string) (types.Unit, bool) {
	field, ok := intervalUnits[strings.TrimSuffix(unit, "S")]
	return field, ok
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
	_, isUnit := fieldOf(r.tokenAt(i + 1).Key)
	return isUnit && (kind == lex.Number || kind == lex.String)
}

func (r *Reader) intervalLiteral() *ast.Literal {
	pos := r.pos()
	value, t := r.interval()
	fields := strings.Split(string(datetime.AppendInterval(nil, value, t)), "'")[1]
	return &ast.Literal{Pos: pos, Type: t, Text: fields}
}

// interval reads INTERVAL 1 DAY 2 HOURS, INTERVAL '1 day 2 hours' or INTERVAL '1 02' DAY TO HOUR,
// and returns its months or microseconds.
func (r *Reader) interval() (int64, types.Type) {
	pos := r.take().Pos()
	if !r.startsAmount(r.at) {
		return sumTerms(pos, r.stringValue(), sqlerr.InvalidTypedLiteral)
	}
	var terms []string
	for r.startsAmount(r.at) {
		amount := r.amount()
		if r.peek(1).Key == "TO" {
			return r.fieldsValue(pos, amount, r.peek(-1).Kind == lex.String && terms == nil)
		}
		if len(strings.Fields(amount)) != 1 {
			fail(sqlerr.InvalidIntervalFormat, pos, "%.40q is not a number", amount)
		}
		terms = append(terms, amount, r.take().Key)
	}
	return sumTerms(pos, strings.Join(terms, " "), sqlerr.InvalidIntervalFormat)
}

// amount reads a number or a string, and applies the sign before it.
func (r *Reader) amount() string {
	negative := !r.accept("+") && r.accept("-")
	amount := r.source(r.token())
	if r.take().Kind == lex.String {
		amount = strings.TrimSpace(lex.Unquote(amount))
	}
	if !negative {
		return amount
	}
	if positive, ok := strings.CutPrefix(amount, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(amount, "+")
}

// fieldsValue reads "unit TO unit", and the text that came before it by those fields.
func (r *Reader) fieldsValue(pos sqlerr.Pos, text string, loneString bool) (int64, types.Type) {
	if !loneString {
		fail(sqlerr.InvalidIntervalFormat, pos, "an interval with TO has one value, in quotes")
	}
	t := r.intervalFields()
	value, err := datetime.ParseInterval(text, t)
	if err != nil {
		panic(sqlerr.WithPos(err, pos))
	}
	return value, t
}

// sumTerms evaluates "1 day 2 hours". Its type spans the units that it names.
func sumTerms(pos sqlerr.Pos, text string, invalid sqlerr.Class) (int64, types.Type) {
	first, last := types.Second, types.Year
	for word := range strings.FieldsSeq(strings.ToUpper(text)) {
		if field, ok := fieldOf(word); ok {
			first, last = min(first, field), max(last, field)
		}
	}
	sum, err := datetime.ParseCalendar(text)
	micros, fits := datetime.MulAdd(int64(sum.Days), datetime.MicrosPerDay, sum.Micros)
	switch {
	case err != nil || !fits || first > last:
		fail(invalid, pos, "%.40q is malformed or out of range for an interval, such as '1 day 2 hours'", text)
	case isYearMonth(first) != isYearMonth(last):
		fail(sqlerr.InvalidIntervalFormat, pos, "an interval cannot mix years or months with smaller units")
	case isYearMonth(first):
		return int64(sum.Months), types.Interval(first, last)
	}
	return micros, types.Interval(first, last)
}

// intervalFields reads "unit [TO unit]".
func (r *Reader) intervalFields() types.Type {
	pos, first := r.pos(), r.intervalField()
	if !r.accept("TO") {
		return types.Interval(first, first)
	}
	last := r.intervalField()
	if last <= first || isYearMonth(first) != isYearMonth(last) {
		fail(sqlerr.InvalidIntervalFormat, pos, "there is no interval from %s to %s", first, last)
	}
	return types.Interval(first, last)
}

func (r *Reader) seesIntervalField() bool {
	field, ok := intervalUnits[r.key()]
	return ok && strings.EqualFold(field.String(), r.key())
}

func (r *Reader) intervalField() types.Unit {
	if !r.seesIntervalField() {
		r.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
	}
	return intervalUnits[r.take().Key]
}

func isYearMonth(field types.Unit) bool { return field <= types.Month }
