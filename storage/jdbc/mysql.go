package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

const mysqlTable = `table_schema = coalesce(?, database()) AND table_name = ?`

var mysql = &dialect{
	name:    "MySQL",
	schemes: []string{"mysql", "mariadb"}, drivers: []string{"mysql"},
	classes: []string{"com.mysql.cj.jdbc.Driver", "com.mysql.jdbc.Driver", "org.mariadb.jdbc.Driver"},
	dsn:     mysqlDSN,
	version: regexp.MustCompile(`^\d+\.\d+\.\d+`),

	quoteMark: "`", fold: func(name string) string { return name },
	marker: func(int) string { return "?" },
	// A TIMESTAMP travels as text in the connection's zone. Outside strict mode, a value that does not fit is cut in silence.
	enter: `SET @glint_zone = @@time_zone, @glint_mode = @@sql_mode,
		time_zone = '+00:00', sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'STRICT_ALL_TABLES')`,
	leave: `SET time_zone = @glint_zone, sql_mode = @glint_mode`,

	column: mysqlColumn, typeNames: mysqlBooleans, declare: mysqlDeclare,

	exists: `SELECT 'yes' FROM information_schema.tables WHERE ` + mysqlTable,
	cascades: `SELECT constraint_name FROM information_schema.referential_constraints
		WHERE unique_constraint_schema = coalesce(?, database()) AND referenced_table_name = ?
		AND (table_name <> referenced_table_name OR constraint_schema <> unique_constraint_schema)
		AND delete_rule IN ('CASCADE', 'SET NULL')`,
	untransacted: `SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE ` + mysqlTable + ` AND transactions <> 'YES'`,
}

// mysqlParameters are those of the Java driver that are taken. Most only tune it.
var mysqlParameters = map[string]string{
	"connectTimeout": "", "sslMode": "", "useSSL": "", "allowPublicKeyRetrieval": "", "characterEncoding": "",
	"permitMysqlScheme": "", "rewriteBatchedStatements": "", "useCursorFetch": "", "useUnicode": "",
}

var mysqlTLSModes = map[string]string{
	"DISABLED": "false", "PREFERRED": "preferred", "REQUIRED": "skip-verify", "VERIFY_IDENTITY": "true",
}

func mysqlDSN(a address) (string, error) {
	given, err := a.checkParameters(mysqlParameters)
	if err != nil {
		return "", err
	}
	mode := map[string]string{"true": "REQUIRED", "false": "DISABLED"}[strings.ToLower(given["useSSL"])]
	tls := mysqlTLSModes[strings.ToUpper(cmp.Or(given["sslMode"], mode, "PREFERRED"))]
	if tls == "" {
		return "", sqlerr.InvalidOptions.New("the url's sslMode must be DISABLED, PREFERRED, REQUIRED or VERIFY_IDENTITY")
	}
	if strings.Contains(a.user, ":") || strings.ContainsAny(a.host, "()") {
		return "", sqlerr.InvalidOptions.New("a MySQL user cannot have a colon in its name, nor a host a bracket")
	}
	query := url.Values{"tls": {tls}, "timeout": {cmp.Or(given["connectTimeout"], strconv.Itoa(1000*connectSeconds)) + "ms"}}
	return fmt.Sprintf("%s:%s@tcp(%s)/%s?%s", a.user, a.password, a.host, url.PathEscape(a.database), query.Encode()), nil
}

// Dates are read as text, so that the driver's settings cannot shift them. Floats are never pushed,
// because FLOAT(m, d) compares loosely, and are read as doubles, because their text has only six digits.
var mysqlColumns = map[string]column{
	"BOOLEAN": {typ: types.Boolean, read: "@ + 0"},
	"TINYINT": {typ: types.TinyInt, pushes: order}, "UNSIGNED TINYINT": {typ: types.SmallInt, pushes: order},
	"SMALLINT": {typ: types.SmallInt, pushes: order}, "UNSIGNED SMALLINT": {typ: types.Int, pushes: order},
	"MEDIUMINT": {typ: types.Int, pushes: order}, "UNSIGNED MEDIUMINT": {typ: types.Int, pushes: order},
	"INT": {typ: types.Int, pushes: order}, "UNSIGNED INT": {typ: types.BigInt, pushes: order},
	"BIGINT": {typ: types.BigInt, pushes: order},
	"FLOAT":  {typ: types.Float, read: "@ + 0e0"}, "DOUBLE": {typ: types.Double},
	"ENUM": {typ: types.String}, "SET": {typ: types.String}, "JSON": {typ: types.String}, "BIT": {typ: types.Binary},
	"DATE":      {typ: types.Date, pushes: order, read: "CAST(@ AS CHAR)", parameter: "CAST(@ AS DATE)"},
	"DATETIME":  {typ: types.Timestamp, pushes: order, read: "CAST(@ AS CHAR)", parameter: "CAST(@ AS DATETIME(6))", wallClock: true},
	"TIMESTAMP": {typ: types.Timestamp, pushes: order, read: "CAST(@ AS CHAR)", parameter: "CAST(@ AS DATETIME(6))"},
}

func mysqlColumn(typeName string, precision, scale int64) (column, bool) {
	switch {
	case typeName == "UNSIGNED BIGINT":
		return mysqlColumn("DECIMAL", 20, 0)
	case typeName == "DECIMAL": // a bare parameter would be compared as a double
		return column{typ: decimalType(precision, scale), pushes: order, parameter: fmt.Sprintf("CAST(@ AS DECIMAL(65, %d))", scale)}, true
	case strings.HasSuffix(typeName, "CHAR"), strings.HasSuffix(typeName, "TEXT"):
		return column{typ: types.String, pushes: equality}, true
	case strings.HasSuffix(typeName, "BINARY"), strings.HasSuffix(typeName, "BLOB"):
		return column{typ: types.Binary}, true
	}
	c, ok := mysqlColumns[typeName]
	return c, ok
}

// mysqlBooleans finds the columns that are MySQL's two spellings of a boolean.
func mysqlBooleans(ctx context.Context, conn *sql.Conn, table string) (map[string]string, error) {
	rows, err := conn.QueryContext(ctx, "SHOW COLUMNS FROM "+table+" WHERE Type IN ('bit(1)', 'tinyint(1)')") //nolint:gosec // the name is quoted
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names := map[string]string{}
	for rows.Next() {
		var name string
		var other sql.NullString
		if err := rows.Scan(&name, &other, &other, &other, &other, &other); err != nil {
			return nil, err
		}
		names[name] = "BOOLEAN"
	}
	return names, rows.Err()
}

var mysqlTypes = map[types.Type]string{
	types.Boolean: "BOOLEAN", types.TinyInt: "TINYINT", types.SmallInt: "SMALLINT", types.Int: "INT", types.BigInt: "BIGINT",
	types.Float: "FLOAT", types.Double: "DOUBLE", types.String: "LONGTEXT", types.Binary: "LONGBLOB", types.Date: "DATE",
}

func mysqlDeclare(t types.Type) (ddl, typeName string) {
	switch t.Kind() {
	case types.DecimalKind:
		return t.String(), "DECIMAL"
	case types.TimestampKind:
		return "TIMESTAMP(6) NULL", "TIMESTAMP"
	case types.TimestampNTZKind:
		return "DATETIME(6)", "DATETIME"
	default:
		return mysqlTypes[t], mysqlTypes[t]
	}
}
