package jdbc

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
)

const (
	// maxFilterValues bounds the parameters of a query's filters.
	maxFilterValues = 2000
	maxPartitions   = 10000
)

var inequalities = map[catalog.Op]string{
	catalog.Less: " < ", catalog.LessOrEqual: " <= ", catalog.Greater: " > ", catalog.GreaterOrEqual: " >= ",
}

// filter returns a condition that every row which meets p meets too, or "" if there is none.
func (s *statement) filter(c *column, p catalog.Predicate) string {
	operator, inequality := inequalities[p.Op]
	switch {
	case c.pushes == nothing, inequality && c.pushes != order:
		return ""
	case p.Op == catalog.IsNull:
		return c.quoted + " IS NULL"
	case p.Op == catalog.IsNotNull:
		return c.quoted + " IS NOT NULL"
	case p.Values.Len() == 0:
		return "1 = 0"
	case len(s.args)+p.Values.Len() > maxFilterValues:
		return ""
	}
	values := make([]any, p.Values.Len())
	for i := range values {
		var ok bool
		if values[i], ok = c.value(p.Values, i); !ok || c.typ == types.String && !c.canCompare(p.Values.Text(i)) {
			return ""
		}
	}
	markers := make([]string, len(values))
	for i, value := range values {
		markers[i] = apply(c.parameter, s.bind(value))
	}
	if inequality {
		return c.quoted + operator + markers[0]
	}
	return c.quoted + " IN (" + strings.Join(markers, ", ") + ")"
}

// canCompare admits only ASCII, because comparing with a character that the column's encoding lacks is an error.
func (c *column) canCompare(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r == 0 || r > unicode.MaxASCII }) &&
		(c.spelling == nil || c.spelling.MatchString(text))
}

// ranges cuts a table at ascending values of a column. With no bounds there is one range.
type ranges struct {
	column, parameter string
	bounds            []any
}

// within returns the conditions of the ith range. The first and the last are open, and the first has the NULLs.
func (s *statement) within(r ranges, i int) (conditions []string) {
	if i > 0 {
		conditions = append(conditions, r.column+" >= "+apply(r.parameter, s.bind(r.bounds[i-1])))
	}
	if i < len(r.bounds) {
		below := r.column + " < " + apply(r.parameter, s.bind(r.bounds[i]))
		if i == 0 {
			below = "(" + below + " OR " + r.column + " IS NULL)"
		}
		conditions = append(conditions, below)
	}
	return conditions
}

func (t *table) newRanges(options files.Options) (ranges, error) {
	parts, err := count(options, "numPartitions", 0, 1, maxPartitions)
	name, lowerText, upperText := options["partitionColumn"], options["lowerBound"], options["upperBound"]
	if err != nil || name+lowerText+upperText == "" {
		return ranges{}, err
	}
	if parts == 0 || slices.Contains([]string{name, lowerText, upperText}, "") {
		return ranges{}, sqlerr.InvalidOptions.New("the options `partitionColumn`, `lowerBound`, `upperBound` and `numPartitions` go together")
	}
	position := t.Schema().Index(strings.Trim(name, "\"`"))
	if position < 0 {
		return ranges{}, sqlerr.InvalidOptions.New("the partitionColumn `%s` is not in %s%s", name, t.label(), sqlerr.Suggest(name, t.Schema().Names()))
	}
	c := t.columns[position]
	c.zone = nil // any ascending bounds will do, and converted ones may not ascend
	if !c.typ.IsNumeric() && !c.typ.IsDatetime() {
		return ranges{}, sqlerr.InvalidOptions.New("the partitionColumn `%s` is %s, not a number, a date or a timestamp", name, c.typ)
	}
	lower, lowerOK := c.parseBound(lowerText)
	upper, upperOK := c.parseBound(upperText)
	if !lowerOK || !upperOK || lower > upper {
		return ranges{}, sqlerr.InvalidOptions.New("the bounds %q and %q must ascend, and be whole numbers, dates or timestamps as `%s` is",
			lowerText, upperText, name)
	}
	r := ranges{column: c.quoted, parameter: t.dialect.wholeNumber}
	for _, cut := range cuts(lower, upper, parts) {
		var bound any = cut
		if c.typ.IsDatetime() {
			bound, _ = c.timeText(cut)
			r.parameter = c.parameter
		}
		r.bounds = append(r.bounds, bound)
	}
	return r, nil
}

func (c *column) parseBound(text string) (x int64, ok bool) {
	switch {
	case c.typ.IsNumeric():
		x, err := strconv.ParseInt(text, 10, 64)
		return x, err == nil
	case c.typ == types.Date:
		days, isDate := datetime.ParseDate(text)
		x, ok = int64(days), isDate
	default:
		x, ok = datetime.ParseTimestampNTZ(text)
	}
	_, spelt := c.timeText(x)
	return x, ok && spelt
}

// cuts returns the distinct values that divide lower to upper into at most the given number of equal parts.
func cuts(lower, upper int64, parts int) (values []int64) {
	span := uint64(upper - lower)
	n := min(uint64(parts), span)
	for i := uint64(1); i < n; i++ {
		high, low := bits.Mul64(span, i)
		offset, _ := bits.Div64(high, low, n)
		values = append(values, lower+int64(offset))
	}
	return values
}
