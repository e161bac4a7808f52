package main

import (
	"database/sql"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"
)

// floatTolerance is the relative gap allowed where a side is a double, since sums depend on their order.
const floatTolerance = 1e-9

// leastQuotientScale is the fewest digits after the point that Spark keeps of a decimal quotient.
const leastQuotientScale = 6

// cell is a value in a form that compares across engines.
type cell struct {
	text string
	// number is set for a finite number. Unless it is a float, it is exact to scale digits after the point.
	number *big.Rat
	float  bool
	scale  int
	// decimal is set if the number's type is a decimal, whose last digit may be rounded.
	decimal bool
}

func (c cell) String() string { return c.text }

type row []cell

func (a answer) cells() []row {
	rows := make([]row, len(a.rows))
	for i, values := range a.rows {
		for j, value := range values {
			rows[i] = append(rows[i], newCell(value, a.columns[j]))
		}
	}
	return rows
}

func newCell(value any, column *sql.ColumnType) cell {
	c := cell{text: fmt.Sprint(value), decimal: strings.HasPrefix(column.DatabaseTypeName(), "DECIMAL")}
	switch value := value.(type) {
	case nil:
		return cell{text: "NULL"}
	case time.Time:
		return cell{text: value.UTC().Format(time.RFC3339Nano)}
	case string:
		if !c.decimal {
			return cell{text: fmt.Sprintf("%q", value)}
		}
	case float32, float64:
		c.float = true
	}
	if c.decimal {
		c.scale = decimalScale(column)
	}
	c.number, _ = new(big.Rat).SetString(c.text)
	return c
}

func decimalScale(column *sql.ColumnType) int {
	precision, scale, ok := column.DecimalSize()
	if !ok { // DuckDB's driver tells it only in the name
		_, _ = fmt.Sscanf(column.DatabaseTypeName(), "DECIMAL(%d,%d)", &precision, &scale)
	}
	return int(scale)
}

// matches allows for what the engines may rightly disagree on. Where Spark rounds a quotient to a
// decimal, DuckDB keeps a double or another scale, so those may differ by one in the last digit that both have.
func (c cell) matches(other cell) bool {
	if c.number == nil || other.number == nil {
		return c.text == other.text
	}
	if c.float {
		c, other = other, c
	}
	gap, _ := new(big.Rat).Sub(c.number, other.number).Float64()
	size, _ := c.number.Float64()
	allowed := 0.0
	switch {
	case c.decimal && other.float && c.scale > leastQuotientScale:
		// It may be computed from a quotient that Spark has rounded, so its last digits need not be the double's.
		allowed = max(math.Pow10(-c.scale), floatTolerance*math.Abs(size))
	case c.decimal && other.float:
		// A double's own error counts only where it reaches the decimal's last digit.
		allowed = math.Pow10(-c.scale) + 1e-13*math.Abs(size)
	case other.float:
		allowed = floatTolerance * max(math.Abs(size), 1e-3)
	case c.decimal && other.decimal && c.scale != other.scale:
		allowed = math.Pow10(-min(c.scale, other.scale))
	}
	return math.Abs(gap) <= allowed
}

func (r row) matches(other row) bool { return slices.EqualFunc(r, other, cell.matches) }
