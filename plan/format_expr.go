package plan

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// maxListed is the most elements of an IN list or an array that are shown.
const maxListed = 20

// String shows the column as name#id.
func (c Column) String() string { return c.Name + "#" + strconv.Itoa(int(c.ID)) }

// String shows the item as its expression and, unless it is passed through, its column.
func (n Named) String() string {
	if n.IsPassed() {
		return n.Column.String()
	}
	return n.Expr.String() + " AS " + n.Column.String()
}

// String shows the key as ORDER BY does, leaving out the defaults.
func (k SortKey) String() string {
	return k.Expr.String() + map[vector.Order]string{
		{NullsLast: true}: " NULLS LAST", {Descending: true}: " DESC NULLS FIRST", {Descending: true, NullsLast: true}: " DESC",
	}[k.Order]
}

// String shows the call and its column.
func (c AggregateCall) String() string { return c.text() + " AS " + c.Column.String() }

func (c AggregateCall) text() string {
	text := c.Name + "(" + when(c.Distinct, "DISTINCT ") + list(c.Args) + ")" + when(c.IgnoreNulls, " IGNORE NULLS")
	if c.Filter != nil {
		text += " FILTER (" + c.Filter.String() + ")"
	}
	return text
}

// String shows the call, its frame and its column.
func (c WindowCall) String() string {
	unit := "ROWS"
	if c.Frame.Range {
		unit = "RANGE"
	}
	return fmt.Sprintf("%s %s %s..%s AS %s", c.text(), unit, c.Frame.Start, c.Frame.End, c.Column)
}

func (b Bound) String() string {
	switch {
	case b.Kind == Unbounded:
		return "unbounded"
	case b.Kind == CurrentRow:
		return "current"
	case b.Value != nil:
		return b.Value.operand()
	default:
		return strconv.FormatInt(b.Rows, 10)
	}
}

// String shows e much as SQL does, with columns as name#id. It leaves out the plans of subqueries.
func (e *Expr) String() string {
	switch e.Kind {
	case ColumnExpr:
		return Column{ID: e.ID, Name: e.Name}.String()
	case LiteralExpr:
		return literalText(e.Value, 0)
	case CallExpr:
		return e.callText()
	case AndExpr:
		return joined(e.Args, " AND ", (*Expr).term)
	case OrExpr:
		return joined(e.Args, " OR ", (*Expr).term)
	case CaseExpr:
		var text strings.Builder
		for i := 0; i+1 < len(e.Args); i += 2 {
			fmt.Fprintf(&text, " WHEN %s THEN %s", e.Args[i], e.Args[i+1])
		}
		return fmt.Sprintf("CASE%s ELSE %s END", &text, e.Args[len(e.Args)-1])
	case CoalesceExpr:
		return "coalesce(" + list(e.Args) + ")"
	case LambdaExpr:
		return fmt.Sprintf("(%s) -> %s", list(e.Args[1:]), e.Args[0])
	case ScalarSubquery:
		return "subquery(" + list(e.Query.Output()) + ")"
	case ExistsSubquery:
		return "EXISTS subquery"
	case InSubquery:
		return fmt.Sprintf("(%s) IN subquery(%s)", list(e.Args), list(e.Query.Output()))
	default:
		return fmt.Sprintf("stage(%d)", e.ID)
	}
}

func (e *Expr) callText() string {
	switch {
	case e.isInfix():
		return e.Args[0].operand() + " " + e.Name + " " + e.Args[1].operand()
	case e.Name == "cast" || e.Name == "try_cast":
		return fmt.Sprintf("%s(%s AS %s)", e.Name, e.Args[0], e.Type)
	case e.Name == "in":
		values := e.Args[1:]
		return fmt.Sprintf("%s IN (%s)", e.Args[0].operand(), abridged(len(values), func(i int) string { return values[i].String() }))
	default:
		return e.Name + "(" + list(e.Args) + ")"
	}
}

func (e *Expr) isInfix() bool {
	return e.Kind == CallExpr && len(e.Args) == 2 && !strings.ContainsFunc(e.Name, unicode.IsLetter)
}

// term shows e as an operand of AND or OR.
func (e *Expr) term() string {
	if e.Kind == AndExpr || e.Kind == OrExpr {
		return "(" + e.String() + ")"
	}
	return e.String()
}

// operand shows e as an operand of an operator.
func (e *Expr) operand() string {
	if e.isInfix() || e.IsCall("in") {
		return "(" + e.String() + ")"
	}
	return e.term()
}

func literalText(v *vector.Vector, i int) string {
	if v.IsNull(i) {
		return "NULL"
	}
	v, i = v.Resolve(i)
	switch t := v.Type(); t.Kind() {
	case types.BooleanKind:
		return strconv.FormatBool(vector.Values[bool](v)[i])
	case types.DecimalKind:
		return v.Decimal(i).Text(t.Scale())
	case types.FloatKind:
		return fmt.Sprint(vector.Values[float32](v)[i], "F")
	case types.DoubleKind:
		return fmt.Sprint(vector.Values[float64](v)[i], "D")
	case types.StringKind:
		quoted := strconv.Quote(v.Text(i))
		return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
	case types.BinaryKind:
		return fmt.Sprintf("X'%X'", v.Bytes(i))
	case types.DateKind:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int64(i))).Format("DATE '2006-01-02'")
	case types.TimestampKind:
		return time.UnixMicro(v.Int64(i)).UTC().Format("TIMESTAMP '2006-01-02 15:04:05.999999Z'")
	case types.TimestampNTZKind:
		return time.UnixMicro(v.Int64(i)).UTC().Format("TIMESTAMP_NTZ '2006-01-02 15:04:05.999999'")
	case types.YearMonthKind:
		return fmt.Sprintf("INTERVAL %d MONTHS", v.Int64(i))
	case types.DayTimeKind:
		return fmt.Sprintf("INTERVAL %d MICROSECONDS", v.Int64(i))
	case types.CalendarKind:
		c := vector.Values[vector.Calendar](v)[i]
		return fmt.Sprintf("INTERVAL %d MONTHS %d DAYS %d MICROSECONDS", c.Months, c.Days, c.Micros)
	case types.ArrayKind, types.MapKind:
		span := v.Spans()[i]
		return "[" + abridged(int(span.Len), func(k int) string { return literalText(v.Elements(), int(span.Start)+k) }) + "]"
	case types.StructKind:
		return "{" + joined(v.Fields(), ", ", func(field *vector.Vector) string { return literalText(field, i) }) + "}"
	default:
		return strconv.FormatInt(v.Int64(i), 10)
	}
}

// abridged lists the first of n items, and counts the rest.
func abridged(n int, item func(int) string) string {
	parts := make([]string, min(n, maxListed))
	for i := range parts {
		parts[i] = item(i)
	}
	return strings.Join(parts, ", ") + when(n > maxListed, fmt.Sprintf(", ... %d more", n-maxListed))
}

func list[T fmt.Stringer](items []T) string { return joined(items, ", ", T.String) }

func joined[T any](items []T, separator string, show func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = show(item)
	}
	return strings.Join(parts, separator)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
