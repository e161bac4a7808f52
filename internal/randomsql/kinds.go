package randomsql

import (
	"fmt"
	"math/rand/v2"
)

// kind is a type, with a promise about the size of its values.
type kind int

const (
	integer kind = iota // far enough from its limits to add up
	bigint              // any value
	decimal             // far enough from its limits to add up
	wide                // a decimal of more than 64 bits
	double              // a multiple of a quarter, so that sums are exact, or not finite
	text
	date
	boolean
	tinyint
	smallint
	float
	timestamp
	list   // with no NULL inside, since the engines sort those differently
	record // likewise
)

// kinds describes each kind. The templates make one value from others.
var kinds = [...]struct {
	typeName string
	// values are the literals that tables and queries draw on, the plainest first.
	values []string
	// ofInteger are templates over an integer. Those of the key columns keep different integers apart.
	ofInteger []string
	// toInteger are templates over a value of this kind. The first depends on all of the value that it can.
	toInteger []string
	// operators are templates over two values of this kind.
	operators []string
}{
	integer: {
		"INT", []string{"1", "2", "0", "3", "4", "-1", "7", "-3", "100", "65536", "-40000"},
		[]string{"$1", "($1 - 5000)", "($1 * 3)"},
		[]string{"$1", "($1 % 3)", "($1 % 1000)", "abs($1)"},
		[]string{
			"($1 + $2)", "($1 - $2)", "($1 + 1)", "(2 - $1)", "(- $1)", "($1 % 100 * ($2 % 100))", "($1 % nullif($2, 0))",
			"CASE WHEN $2 = 0 THEN $1 ELSE $1 % $2 END",
		},
	},
	bigint: {
		"BIGINT", []string{
			"1", "2", "0", "9223372036854775807", "-9223372036854775808", "3", "-1", "4294967296",
			"4294967297", "2147483647", "-2147483648", "9223372036854775806", "-9223372036854775807",
		},
		[]string{"CAST($1 AS BIGINT)", "(CAST($1 AS BIGINT) * 4294967296)", "(CAST($1 AS BIGINT) * 1000003 - 7000021)"},
		[]string{"CAST($1 % 99991 AS INT)", "CAST($1 % 4 AS INT)", "CASE WHEN $1 BETWEEN -999999 AND 999999 THEN CAST($1 AS INT) END"},
		[]string{"($1 & $2)", "($1 | $2)"},
	},
	decimal: {
		"DECIMAL(18, 2)", []string{"1.00", "2.00", "0.00", "1.50", "-0.01", "2.25", "-1.50", "99999.99"},
		[]string{"CAST($1 AS DECIMAL(18, 2))", "CAST($1 * 0.25 AS DECIMAL(18, 2))"},
		[]string{"CAST(CAST($1 * 100 AS BIGINT) % 99991 AS INT)", "CAST(floor($1) % 1000 AS INT)"},
		[]string{"CAST($1 + $2 AS DECIMAL(18, 2))", "CAST($1 - $2 AS DECIMAL(18, 2))", "abs($1)", "(- $1)"},
	},
	wide: {
		"DECIMAL(28, 4)", []string{
			"1.0000", "2.0000", "0.0000", "1844674407370956.1616", "-1.5000", "-1844674407370955.1616",
			"922337203685477.5808", "-0.0001", "12345678901234567.8901",
		},
		[]string{"CAST($1 AS DECIMAL(28, 4))", "CAST(CAST($1 AS DECIMAL(19, 0)) * 123456789012.0001 AS DECIMAL(28, 4))"},
		[]string{"CAST(floor($1) % 99991 AS INT)"},
		[]string{"CAST($1 + $2 AS DECIMAL(28, 4))", "abs($1)", "(- $1)"},
	},
	double: {
		"DOUBLE", []string{"1", "2", "0", "1.5", "'NaN'", "'-0.0'", "-2.25", "'Infinity'", "'-Infinity'", "1000000.75"},
		[]string{"CAST($1 AS DOUBLE)", "(CAST($1 AS DOUBLE) / 4 - 8)"},
		[]string{"CASE WHEN abs($1) < 1e8 THEN CAST($1 * 4 AS INT) % 99991 ELSE 7 END"},
		[]string{"($1 + $2)", "($1 - $2)", "abs($1)", "(- $1)"},
	},
	text: {
		"STRING", []string{
			"'a'", "'b'", "''", "'ab'", "'1'", "'A'", "'a '", "'é'", "'abcdefg'", "'abcdefgh'",
			"'a long shared prefix 1'", "'a long shared prefix 2'", "'日本語'",
		},
		[]string{"CAST($1 AS STRING)", "('a long shared prefix ' || CAST($1 AS STRING))", "(CAST($1 AS STRING) || 'é')"},
		[]string{"(length($1) + 31 * ascii(right($1, 1)) + 7 * ascii(right($1, 3)))", "length($1)"},
		[]string{"($1 || $2)", "upper($1)", "substr($1, 2, 3)", "left($1, 1)", "right($1, 2)", "replace($1, 'a', 'b')"},
	},
	date: {
		"DATE", []string{"'1970-01-02'", "'1970-01-03'", "'1970-01-01'", "'1969-12-31'", "'2024-02-29'", "'2000-01-01'", "'1900-03-01'"},
		[]string{"(DATE '1970-01-01' + CAST($1 % 500000 AS INT))"},
		[]string{"(year($1) * 7 + dayofyear($1))", "month($1)", "year($1)"},
		[]string{"($1 + 1)", "($1 - 30)", "last_day($1)"},
	},
	boolean: {
		"BOOLEAN", []string{"true", "false"},
		[]string{"($1 % 2 = 0)", "($1 > 1)"},
		[]string{"CAST($1 AS INT)"},
		[]string{"($1 AND $2)", "($1 OR $2)", "(NOT $1)"},
	},
	tinyint: {
		"TINYINT", []string{"1", "2", "0", "-1", "127", "-128"},
		[]string{"CAST($1 % 128 AS TINYINT)", "CAST(abs($1) % 256 - 128 AS TINYINT)"},
		[]string{"CAST($1 AS INT)"},
		[]string{"($1 & $2)"},
	},
	smallint: {
		"SMALLINT", []string{"1", "2", "0", "-1", "32767", "-32768", "256"},
		[]string{"CAST($1 % 32768 AS SMALLINT)", "CAST(abs($1) % 256 * 256 - 32768 AS SMALLINT)"},
		[]string{"CAST($1 AS INT)"},
		[]string{"($1 | $2)"},
	},
	float: {
		"FLOAT", []string{"1", "2", "0", "'NaN'", "'-0.0'", "-1.5", "'Infinity'", "'-Infinity'"},
		[]string{"CAST($1 AS FLOAT)", "CAST(CAST($1 AS DOUBLE) / 4 - 8 AS FLOAT)"},
		[]string{"CASE WHEN abs($1) < 1e6 THEN CAST($1 * 4 AS INT) % 99991 ELSE 7 END"},
		[]string{"abs($1)", "(- $1)"},
	},
	timestamp: {
		"TIMESTAMP", []string{
			"'1970-01-02 00:00:00'", "'1970-01-01 00:00:00'", "'1970-01-02 00:00:00.000001'",
			"'1969-12-31 23:59:59.999999'", "'2024-02-29 12:30:00'",
		},
		[]string{"(TIMESTAMP '1970-01-01 00:00:00' + $1 * INTERVAL '1' HOUR)"},
		[]string{"(dayofyear($1) * 24 + hour($1))", "year($1)"},
		[]string{"($1 + INTERVAL '1' DAY)", "date_trunc('DAY', $1)"},
	},
	list: {
		"ARRAY<INT>", []string{"array(1)", "array(1, 2)", "array()", "array(2, 1)", "array(0)", "array(1, 2, -3)"},
		[]string{"array(coalesce($1, 0))", "filter(array(1, $1 % 7, $1), e -> e > 1)"},
		[]string{"CAST(size($1) + 5 * coalesce(try_element_at($1, -1), 0) AS INT)", "try_element_at($1, 1)", "CAST(size($1) AS INT)"},
		[]string{"transform($1, e -> e + 1)", "filter($1, e -> e > 1)"},
	},
	record: {
		"STRUCT<a: INT, b: STRING>", []string{"struct(1, 'a')", "struct(1, 'b')", "struct(2, 'a')", "struct(0, '')"},
		[]string{"CAST(struct(coalesce($1 % 3, 0), CAST(coalesce($1, 0) AS STRING)) AS STRUCT<a: INT, b: STRING>)"},
		[]string{"(($1).a + 5 * ascii(right(($1).b, 1)))", "($1).a"},
		[]string{"coalesce($2, $1)"},
	},
}

func (k kind) cast(value string) string { return "CAST(" + value + " AS " + kinds[k].typeName + ")" }

func (k kind) addsUp() bool { return k <= double }

func (g *generator) kind() kind {
	return pick(g, tableColumns...).kind
}

// value returns one of the first n values of a kind, with a bias toward the plain ones.
func (g *generator) value(k kind, n int) string {
	values := kinds[k].values
	return values[g.IntN(1+g.IntN(min(n, len(values))))]
}

// spread returns the value of a kind that stands for a number. A database keeps to one template for
// each kind, so that its columns and literals have values in common.
func (g *generator) spread(k kind, number string) string {
	templates := kinds[k].ofInteger
	return fill(templates[rand.New(rand.NewPCG(g.seed, uint64(k))).IntN(len(templates))], number)
}

func (g *generator) literal(k kind) string {
	if g.large && g.chance(65) {
		return g.spread(k, fmt.Sprint(g.IntN(pick(g, 2, 10, 1000, 30000))))
	}
	value := pick(g, g.value(k, 4), pick(g, kinds[k].values...))
	if k == integer || k == text || k == boolean {
		return value
	}
	return k.cast(value)
}
