package jdbc

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/types"
)

const postgresTable = `to_regclass(concat_ws('.', quote_ident($1), quote_ident($2)))`

var postgres = &dialect{
	name:    "PostgreSQL",
	schemes: []string{"postgresql"}, classes: []string{"org.postgresql.Driver"}, drivers: []string{"pgx", "postgres"},
	dsn:     postgresDSN,
	version: regexp.MustCompile(`^PostgreSQL `),

	quoteMark: `"`, fold: lowerASCII,
	marker: func(n int) string { return "$" + strconv.Itoa(n) }, wholeNumber: "CAST(@ AS BIGINT)",

	column: postgresColumn, declare: postgresDeclare, atomicDDL: true, lock: "LOCK TABLE @ IN EXCLUSIVE MODE",

	exists: `SELECT 'yes' WHERE ` + postgresTable + ` IS NOT NULL`,
	cascades: `SELECT conname FROM pg_constraint WHERE confrelid = ` + postgresTable +
		` AND conrelid <> confrelid AND confdeltype IN ('c', 'n', 'd')`,
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		return r
	}, s)
}

// postgresParameters translates the Java driver's parameters. Those that only tune it become nothing.
var postgresParameters = map[string]string{
	"ApplicationName": "application_name", "connectTimeout": "connect_timeout", "currentSchema": "search_path",
	"options": "options", "sslcert": "sslcert", "sslkey": "sslkey", "sslmode": "sslmode", "sslrootcert": "sslrootcert",
	"ssl": "", "defaultRowFetchSize": "", "prepareThreshold": "", "reWriteBatchedInserts": "", "stringtype": "",
}

func postgresDSN(a address) (string, error) {
	given, err := a.checkParameters(postgresParameters)
	if err != nil {
		return "", err
	}
	query := url.Values{"connect_timeout": {strconv.Itoa(connectSeconds)}, "application_name": {"glint"}}
	if ssl, ok := given["ssl"]; ok && !strings.EqualFold(ssl, "false") {
		query.Set("sslmode", "verify-full")
	}
	for name, value := range given {
		if translated := postgresParameters[name]; translated != "" {
			query.Set(translated, value)
		}
	}
	// libpq's form of URL takes no + for a space.
	u := url.URL{Scheme: "postgres", Host: a.host, Path: "/" + a.database, RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20")}
	if a.password != "" {
		u.User = url.UserPassword(a.user, a.password)
	} else if a.user != "" {
		u.User = url.User(a.user)
	}
	return u.String(), nil
}

// PostgreSQL orders NaN and -0.0 as Spark does, and gives a parameter the type of the column that it
// is compared with, so floats of both widths can be pushed.
var postgresColumns = map[string]column{
	"BOOL": {typ: types.Boolean, pushes: equality}, "BYTEA": {typ: types.Binary, pushes: equality},
	"INT2": {typ: types.SmallInt, pushes: order}, "INT4": {typ: types.Int, pushes: order}, "INT8": {typ: types.BigInt, pushes: order},
	"FLOAT4": {typ: types.Float, pushes: order}, "FLOAT8": {typ: types.Double, pushes: order},
	"OID":  {typ: types.BigInt},
	"TEXT": {typ: types.String, pushes: equality}, "VARCHAR": {typ: types.String, pushes: equality},
	"BPCHAR":      {typ: types.String, pushes: equality},
	"UUID":        {typ: types.String, pushes: equality, spelling: regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)},
	"DATE":        {typ: types.Date, pushes: order},
	"TIMESTAMP":   {typ: types.Timestamp, pushes: order, wallClock: true},
	"TIMESTAMPTZ": {typ: types.Timestamp, pushes: order, suffix: "+00"},
}

func postgresColumn(typeName string, precision, scale int64) (column, bool) {
	if element, isArray := strings.CutPrefix(typeName, "_"); isArray {
		c, ok := postgresColumn(element, precision, scale)
		// The text of dates and bytes depends on the server's settings.
		ok = ok && !c.typ.IsDatetime() && c.typ != types.Binary
		return column{typ: types.Array(c.typ), read: "to_json(@::text[])"}, ok
	}
	switch typeName {
	case "NUMERIC":
		const scaleBits = 11 // of a type's modifier, in two's complement
		if scale >= 1<<(scaleBits-1) {
			precision, scale = precision+1<<scaleBits-scale, 0
		}
		return column{typ: decimalType(precision, scale), pushes: order}, true
	case "TIME", "TIMETZ", "1266", "BIT": // pgx names a type that it does not know by its number
		return column{}, false
	}
	c := postgresColumns[typeName]
	c.typ = cmp.Or(c.typ, types.String) // as in Spark, the rest are read as their text
	return c, true
}

var postgresTypes = map[types.Type]string{
	types.Boolean: "BOOL", types.TinyInt: "INT2", types.SmallInt: "INT2", types.Int: "INT4", types.BigInt: "INT8",
	types.Float: "FLOAT4", types.Double: "FLOAT8", types.String: "TEXT", types.Binary: "BYTEA",
	types.Date: "DATE", types.Timestamp: "TIMESTAMPTZ", types.TimestampNTZ: "TIMESTAMP",
}

func postgresDeclare(t types.Type) (ddl, typeName string) {
	switch {
	case t.Kind() == types.DecimalKind:
		return t.String(), "NUMERIC"
	case t.Kind() == types.ArrayKind && !t.Elem().IsNested():
		if ddl, typeName = postgresDeclare(t.Elem()); ddl != "" {
			return ddl + "[]", "_" + typeName
		}
	}
	return postgresTypes[t], postgresTypes[t]
}
