package randomsql

import "fmt"

const tableCount = 4

func tableName(i int) string { return fmt.Sprint("t", i) }

// tableColumns are the columns of every table.
var tableColumns = []expr{
	{"k", integer}, {"u", bigint}, {"v", text},
	{"i", integer}, {"j", integer}, {"b", bigint}, {"m", decimal}, {"w", wide},
	{"f", double}, {"s", text}, {"d", date}, {"p", boolean},
	{"l", integer}, {narrowColumn, decimal}, {"y", tinyint}, {"h", smallint}, {"r", float}, {"z", timestamp},
	{"a", list}, {"q", record},
}

// narrowColumn is a decimal that files store in 32 bits, and with a scale of its own.
const narrowColumn = "n"

// stored returns the item of a select list that makes a value the column c.
func stored(c expr, value string) string {
	if value = c.kind.cast(value); c.sql == narrowColumn {
		value = "CAST(" + value + " AS DECIMAL(9, 1))"
	}
	return value + " AS " + c.sql
}

// keyColumns is how many of the first columns repeat no value, or NULL, more than twice in a large database.
const keyColumns = 3

// listedRows returns a query for a few rows, or for none.
func (g *generator) listedRows() string {
	count := pick(g, g.IntN(3), 5, 7, 8, 9, 10, 12, 14, 16, 20)
	rows := make([][]string, max(count, 1))
	var names, outputs []string
	for _, c := range tableColumns {
		nulls, variety := pick(g, 0, 0, 10, 10, 20, 20, 50), pick(g, 2, 5, 20, 20)
		for i := range rows {
			value := pick(g, g.value(c.kind, variety), g.value(c.kind, variety), pick(g, kinds[c.kind].values...))
			if g.chance(nulls) {
				value = "NULL"
			} else if c.kind == double || c.kind == float || c.kind >= list {
				value = c.kind.cast(value) // their literals are of several types
			}
			rows[i] = append(rows[i], value)
		}
		names, outputs = append(names, c.sql), append(outputs, stored(c, c.sql))
	}
	var tuples []string
	for i := range rows {
		if g.chance(15) {
			rows[i] = rows[g.IntN(i+1)]
		}
		tuples = append(tuples, "("+commas(rows[i])+")")
	}
	query := fill("SELECT $1 FROM (VALUES $2) AS listed($3)", commas(outputs), commas(tuples), commas(names))
	if count == 0 {
		query += " WHERE false"
	}
	return query
}

// computedRows returns a query that computes each column from the number of the row.
func (g *generator) computedRows(rows int) string {
	var outputs []string
	for i, c := range tableColumns {
		var value string
		if i < keyColumns {
			value = g.keyColumn(c.kind, rows)
		} else {
			value = g.plainColumn(c.kind, rows)
		}
		outputs = append(outputs, stored(c, value))
	}
	return fill("SELECT $1 FROM range($2) AS numbers(id)", commas(outputs), rows)
}

func (g *generator) keyColumn(k kind, rows int) string {
	number := fill(pick(g, "id", "id", "($1 - id)", "(id * 7919 % 300007)", "(id * 7919 % 300007)", "floor(id / 2)"), rows)
	value := g.spread(k, integer.cast(number))
	if g.chance(40) {
		return value
	}
	outlier := k.cast(pick(g, kinds[k].values...))
	return fill("CASE id WHEN $1 THEN NULL WHEN $2 THEN $3 ELSE $4 END", g.IntN(rows), g.IntN(rows), outlier, value)
}

func (g *generator) plainColumn(k kind, rows int) string {
	number := fill(pick(g,
		"$1 % $2", "$1 % $2", "$1 % $2", "id % $2",
		"floor(id * $2 / $3)",                             // ascending
		"$2 - floor(id * $2 / $3)",                        // descending
		"CASE WHEN $1 % 10 < 8 THEN 1 ELSE id % $2 END",   // skewed
		"CASE WHEN id * 2 < $3 THEN id % 5 ELSE $1 END",   // few values, and then many
		"CASE WHEN id * 2 < $3 THEN $1 ELSE id % 300 END", // the reverse
	), g.noise(), pick(g, 2, 5, 40, 300, 5000, 70000, 250000), rows)
	value := g.spread(k, integer.cast(number))
	for range g.IntN(4) {
		where := fill(pick(g, "$1 % 7 = 0", "$1 % 1000 = 0", "id = $2", "id BETWEEN $2 AND $2 + $3"), g.noise(), g.IntN(rows), rows/8)
		value = fill("CASE WHEN $1 THEN $2 ELSE $3 END", where, k.cast(pick(g, "NULL", pick(g, kinds[k].values...))), value)
	}
	return value
}

// noise returns an expression that scatters the numbers of the rows.
func (g *generator) noise() string {
	return fill("((id * $1 + 17) % 299993 * (id % 1009 + $2) % 299993)", 1000+g.IntN(100000), 1+g.IntN(1000))
}
