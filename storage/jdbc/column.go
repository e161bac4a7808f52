package jdbc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// comparisons says which tests of a column keep at least the rows in the other database that they keep here.
type comparisons uint8

const (
	nothing  comparisons = iota
	equality             // IN and the NULL tests; a collation can only make more strings equal
	order                // the inequalities too
)

// column is a column of the other database, and how its values travel.
type column struct {
	name, quoted string
	typ          types.Type
	pushes       comparisons
	// spelling, unless nil, matches the strings that the database can compare the column with.
	spelling *regexp.Regexp
	// read and parameter are the forms (see apply) in which the column is selected and in which a value is compared with it.
	read, parameter string
	// wallClock marks a timestamp that is stored without a zone. If zone is set, it is read and written in that.
	wallClock bool
	zone      *time.Location
	// suffix follows the text of a timestamp.
	suffix string
}

// decimalType is Spark's choice. Where it is narrower than the column, each value is checked.
func decimalType(precision, scale int64) types.Type {
	const most = types.MaxPrecision
	if precision <= 0 || precision > 1000 { // drivers differ in how they say that none is declared
		return types.Decimal(most, 18)
	}
	return types.Decimal(int(min(max(precision, scale), most)), int(min(scale, most)))
}

// retype gives the column a declared type, and reports whether that is of the same kind.
func (c *column) retype(to types.Type) bool {
	from := c.typ
	switch {
	case from == to, c.wallClock && (to == types.Timestamp || to == types.TimestampNTZ):
	case sameKind(from, to), from.Kind() == types.ArrayKind && to.Kind() == types.ArrayKind && sameKind(from.Elem(), to.Elem()):
		c.pushes = nothing // a value of the declared type may not fit a parameter
	default:
		return false
	}
	c.typ = to
	return true
}

func sameKind(a, b types.Type) bool {
	return a.IsIntegral() && b.IsIntegral() || a.Kind() == types.DecimalKind && b.Kind() == types.DecimalKind
}

// cell receives a column's value in each row of a batch.
type cell struct {
	*column
	values *vector.Vector
	row    int
	clock  *datetime.Zone // of the column's zone
}

func newCell(c *column, a vector.Allocator) *cell {
	return &cell{column: c, values: vector.NewIn(a, c.typ, 0), clock: datetime.NewZone(cmp.Or(c.zone, time.UTC))}
}

// Scan implements [database/sql.Scanner].
func (c *cell) Scan(src any) error {
	if !c.set(c.values, c.row, src) {
		return sqlerr.FailedJDBC.New("column `%s` has the value %.60q, which %s cannot hold exactly; cast it in the option `query`",
			c.name, textOf(src), c.typ)
	}
	return nil
}

// set stores a driver's value, and reports whether it fits exactly.
func (c *cell) set(v *vector.Vector, row int, src any) bool {
	switch t := v.Type(); {
	case src == nil:
		v.SetNull(row)
	case t == types.String, t == types.Binary:
		if b, ok := src.([]byte); ok {
			v.SetBytes(row, b)
		} else {
			v.SetText(row, textOf(src))
		}
	case t == types.Boolean:
		x, err := strconv.ParseBool(textOf(src))
		vector.Values[bool](v)[row] = x
		return err == nil
	case t.IsIntegral():
		return setInteger(v, row, src)
	case t.IsFloating():
		return setFloat(v, row, src)
	case t.IsDatetime():
		return c.setTime(v, row, src)
	case t.Kind() == types.DecimalKind:
		return setDecimal(v, row, textOf(src))
	default:
		return c.setArray(v, row, textOf(src))
	}
	return true
}

func textOf(src any) string {
	switch x := src.(type) {
	case string:
		return x
	case []byte:
		return string(x)
	case bool:
		return strconv.FormatBool(x)
	default:
		return fmt.Sprint(src)
	}
}

func setInteger(v *vector.Vector, row int, src any) bool {
	x, ok := src.(int64)
	if !ok {
		var err error
		x, err = strconv.ParseInt(textOf(src), 10, 64)
		ok = err == nil
	}
	v.SetInt64(row, x)
	return ok && v.Int64(row) == x
}

func setFloat(v *vector.Vector, row int, src any) bool {
	x, ok := src.(float64)
	if !ok {
		var err error
		x, err = strconv.ParseFloat(textOf(src), 8*v.Layout().Width())
		ok = err == nil
	}
	if v.Type() == types.Float {
		vector.Values[float32](v)[row] = float32(x)
	} else {
		vector.Values[float64](v)[row] = x
	}
	return ok
}

func setDecimal(v *vector.Vector, row int, text string) bool {
	_, fraction, _ := strings.Cut(text, ".")
	x, err := decimal.Parse(text, v.Type().Scale())
	if err != nil || !x.Fits(v.Type().Precision()) || len(strings.TrimRight(fraction, "0")) > v.Type().Scale() {
		return false
	}
	v.SetDecimal(row, x)
	return true
}

func (c *cell) setTime(v *vector.Vector, row int, src any) bool {
	const secondsPerDay = 24 * 60 * 60
	t, ok := src.(time.Time)
	if !ok {
		layout := time.DateTime
		if v.Type() == types.Date {
			layout = time.DateOnly
		}
		var err error
		if t, err = time.Parse(layout, textOf(src)); err != nil {
			return false
		}
	}
	switch {
	case v.Type() == types.Date:
		v.SetInt64(row, datetime.FloorDiv(t.Unix(), secondsPerDay))
		return true
	case c.zone != nil:
		v.SetInt64(row, c.clock.ToUTC(t.UnixMicro()))
	default:
		v.SetInt64(row, t.UnixMicro())
	}
	return time.UnixMicro(t.UnixMicro()).Equal(t)
}

// setArray reads a JSON array of the elements' texts.
func (c *cell) setArray(v *vector.Vector, row int, text string) bool {
	var texts []*string
	if json.Unmarshal([]byte(text), &texts) != nil {
		return false
	}
	elements := v.Elements()
	start := elements.Len()
	elements.Resize(start + len(texts))
	v.Spans()[row] = vector.Span{Start: uint32(start), Len: uint32(len(texts))}
	for i, element := range texts {
		if element == nil {
			elements.SetNull(start + i)
		} else if !c.set(elements, start+i, *element) {
			return false
		}
	}
	return true
}

// value returns a copy of a row as a parameter. It fails for a year that not every database can spell.
func (c *column) value(v *vector.Vector, row int) (_ any, ok bool) {
	v, row = v.Resolve(row)
	switch t := v.Type(); {
	case v.IsNull(row):
		return nil, true
	case t == types.String:
		return strings.Clone(v.Text(row)), true
	case t == types.Binary:
		return append([]byte{}, v.Bytes(row)...), true // nil would be NULL
	case t == types.Boolean:
		return vector.Values[bool](v)[row], true
	case t.IsIntegral():
		return v.Int64(row), true
	case t == types.Float:
		return float64(vector.Values[float32](v)[row]), true
	case t == types.Double:
		return vector.Values[float64](v)[row], true
	case t.IsDatetime():
		return c.timeText(v.Int64(row))
	case t.Kind() == types.DecimalKind:
		return v.Decimal(row).Text(t.Scale()), true
	default:
		return c.arrayText(v.Elements(), v.Spans()[row]), true
	}
}

func (c *column) timeText(x int64) (string, bool) {
	t, layout := time.UnixMicro(x).UTC(), "2006-01-02 15:04:05.999999"
	if c.typ == types.Date {
		t, layout = time.Unix(0, 0).UTC().AddDate(0, 0, int(x)), time.DateOnly
	} else if c.zone != nil {
		t = t.In(c.zone)
	}
	return t.Format(layout) + c.suffix, 1 <= t.Year() && t.Year() <= 9999
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// arrayText spells an array as PostgreSQL reads it.
func (c *column) arrayText(elements *vector.Vector, span vector.Span) string {
	text := []byte("{")
	for i := span.Start; i < span.End(); i++ {
		if x, _ := c.value(elements, int(i)); x == nil {
			text = append(text, "NULL,"...)
		} else {
			text = append(text, `"`+arrayEscapes.Replace(textOf(x))+`",`...)
		}
	}
	return string(bytes.TrimSuffix(text, []byte(","))) + "}"
}
