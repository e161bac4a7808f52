package jdbc_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

type typeCase struct{ remote, value, wantType, want string }

var postgresCases = []typeCase{
	{"boolean", "true", "boolean", "true"},
	{"smallint", "-32768", "smallint", "-32768"},
	{"bigint", "9223372036854775807", "bigint", "9223372036854775807"},
	{"real", "0.1", "float", "0.1"},
	{"float8", "'NaN'", "double", "NaN"},
	{"numeric(38, 2)", "-123456789012345678901234567890123456.78", "decimal(38,2)", "-123456789012345678901234567890123456.78"},
	{"numeric", "1.5", "decimal(38,18)", "1.500000000000000000"},
	{"numeric(2, -3)", "12000", "decimal(5,0)", "12000"},
	{"char(3)", "'é'", "string", "é  "},
	{"bytea", `'\x00ff'`, "binary", "00FF"},
	{"date", "'1500-03-01'", "date", "1500-03-01"},
	{"timestamp", "'2024-03-31 02:30:00.000001'", "timestamp", "2024-03-31 02:30:00.000001"},
	{"timestamptz", "'2024-01-01 00:00:00+05'", "timestamp", "2023-12-31 19:00:00"},
	{"uuid", "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", "string", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
	{"jsonb", "'[ 1 ]'", "string", "[1]"},
	{"interval", "'36 hours'", "string", "36:00:00"},
	{"int[]", "'{1,NULL}'", "array<int>", `"[1, null]"`},
	{"text[]", `'{"a}b"}'`, "array<string>", "[a}b]"},
}

var mysqlCases = []typeCase{
	{"boolean", "true", "boolean", "true"},
	{"bit(1)", "0", "boolean", "false"},
	{"tinyint", "-128", "tinyint", "-128"},
	{"int unsigned", "4294967295", "bigint", "4294967295"},
	{"bigint unsigned", "18446744073709551615", "decimal(20,0)", "18446744073709551615"},
	{"float", "1.2345678", "float", "1.2345678"},
	{"double", "0.1234567890123456", "double", "0.1234567890123456"},
	{"decimal(38, 2)", "-123456789012345678901234567890123456.78", "decimal(38,2)", "-123456789012345678901234567890123456.78"},
	{"varchar(3)", "'é '", "string", "é "},
	{"enum('a', 'b')", "'b'", "string", "b"},
	{"blob", "x'00ff'", "binary", "00FF"},
	{"date", "'1500-03-01'", "date", "1500-03-01"},
	{"datetime(6)", "'2024-03-31 02:30:00.000001'", "timestamp", "2024-03-31 02:30:00.000001"},
	{"timestamp NULL", "from_unixtime(86400)", "timestamp", "1970-01-02 00:00:00"},
}

func TestTypes(t *testing.T) {
	eachServer(t, func(s *server) {
		cases := mysqlCases
		if s.postgres {
			cases = postgresCases
		}
		for _, c := range cases {
			s.remote("CREATE TABLE $schema.t (x "+c.remote+")", "INSERT INTO $schema.t VALUES ("+c.value+"), (NULL)")
			s.view("t", "")
			s.check("SELECT replace(typeof(x), ',', ';'), x FROM t ORDER BY x IS NULL",
				fmt.Sprintf("%[1]s,%[2]s\n%[1]s,", strings.ReplaceAll(c.wantType, ",", ";"), c.want))
			s.remote("DROP TABLE $schema.t")
		}
	})
}

func TestWhatCannotBeCarriedIsRefused(t *testing.T) {
	eachServer(t, func(s *server) {
		query := func(q string) string {
			return `SELECT * FROM jdbc.` + "`(SELECT " + q + " AS x) q` WITH (connection 'host')"
		}
		s.refuses(query("CAST('10:00' AS TIME)"), sqlerr.UnsupportedDatatype, "TIME")
		s.refuses(query("CAST(1e40 AS DECIMAL(50, 0))"), sqlerr.FailedJDBC, "column `x` has the value")
		s.refuses(query("1 AS x, 2"), sqlerr.Class(s.either("COLUMN_ALREADY_EXISTS", "FAILED_JDBC")), "x")
		if s.postgres {
			for _, value := range []string{"'NaN'::numeric", "0.1234567890123456789", "'infinity'::date", "'{{1},{2}}'::int[]"} {
				s.refuses(query(value), sqlerr.FailedJDBC, "cannot hold exactly")
			}
		}
	})
}

func TestWallClocksAreInTheSessionZone(t *testing.T) {
	eachServer(t, func(s *server) {
		s.remote("CREATE TABLE $schema.t (x "+s.either("timestamp", "datetime")+")",
			"INSERT INTO $schema.t VALUES ('2024-01-01 00:00:00'), ('2024-03-31 02:30:00')")
		s.check("SET TIME ZONE 'Europe/Paris'", "spark.sql.session.timeZone,Europe/Paris")
		s.view("t", "")
		s.check("SELECT unix_seconds(min(x)) FROM t", "1704063600")
		s.check("SELECT x FROM t WHERE x > '2024-03-31 03:00:00'", "2024-03-31 03:30:00")
		s.view("t", ", preferTimestampNTZ true")
		s.check("SELECT typeof(x), x FROM t WHERE x > '2024-03-31 02:00:00'", "timestamp_ntz,2024-03-31 02:30:00")
	})
}

func TestPushedFiltersChangeNoAnswer(t *testing.T) {
	eachServer(t, func(s *server) {
		s.remote("CREATE TABLE $schema.t (id int, i smallint, f float4, d decimal(30, 1), day date, c char(3), "+
			s.either(`at timestamptz, s text COLLATE "unicode", u uuid)`, "at timestamp(6) NULL, s varchar(9) CHARSET latin1, u char(36))"),
			`INSERT INTO $schema.t VALUES (1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
			(2, -1, 0.1, 10000000000000000000000000000.1, '2024-02-29', 'a', '2024-01-01 00:00:00.000001', 'a', NULL),
			(3, 7, -0.0, 10000000000000000000000000000.2, '0001-01-01', 'A', '2024-01-01 04:00:00', 'B', NULL),
			(4, 7, `+s.either("'NaN'", "1e30")+`, 0, '9999-12-31', 'a b', '1999-01-01', 'a ', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')`)
		literals := map[string][]string{
			"i": {"7S", "-1S", "100000"}, "f": {"0.1F", "0F", "float('NaN')", "0.1D"},
			"d":   {"10000000000000000000000000000.1", "10000000000000000000000000000.2"},
			"day": {"DATE'2024-02-29'", "DATE'-0005-01-01'", "DATE'+10000-01-01'"}, "c": {"'a'", "'a  '"},
			"at": {"TIMESTAMP'2024-01-01 00:00:00.000001'", "TIMESTAMP'2023-12-31 23:00:00'", "TIMESTAMP'1900-01-01'"},
			"s":  {"'a'", "'b'", "'a '", "'😀'", `'\u0000'`, `'\' OR 1=1 --'`}, "u": {"'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "'x'"},
		}
		for name, values := range literals {
			conditions := []string{" IS NULL", " IS NOT NULL", " IN (" + strings.Join(values, ", ") + ")"}
			for _, value := range values {
				conditions = append(conditions, " = "+value, " < "+value, " <= "+value, " > "+value, " >= "+value)
			}
			for _, condition := range conditions {
				const query = "SELECT id FROM jdbc.`$schema.t` WITH (connection 'host', pushDownPredicate %t) WHERE %s ORDER BY id"
				want, err := s.run(fmt.Sprintf(query, false, name+condition))
				if err != nil {
					s.Fatal(err)
				}
				s.check(fmt.Sprintf(query, true, name+condition), want)
			}
		}
	})
}

func TestColumnsAndFiltersArePushed(t *testing.T) {
	eachServer(t, func(s *server) {
		// Fetching the second row's amount is an error.
		s.remote("CREATE TABLE $schema.t (id int, name text, amount decimal(50, 0))", "INSERT INTO $schema.t VALUES (1, 'a', 1), (2, 'b', 1e40)")
		s.view("t", "")
		s.check("SELECT count(*), max(id) FROM t", "2,2")
		s.check("SELECT amount FROM t WHERE id < 2", "1")
		s.check("SELECT amount FROM t WHERE name = 'a'", "1")
		s.view("t", ", pushDownPredicate false")
		s.refuses("SELECT amount FROM t WHERE id < 2", sqlerr.FailedJDBC, "amount")
	})
}

func TestRangesReadEachRowOnce(t *testing.T) {
	eachServer(t, func(s *server) {
		s.remote("CREATE TABLE $schema.t (id int, k smallint, f float8, day date, at timestamp NULL)", `INSERT INTO $schema.t VALUES
			(1, NULL, NULL, NULL, NULL), (2, -32768, -1e300, '0001-01-01', '1980-01-01'), (3, 0, 0, '2024-01-01', '2024-01-01'),
			(4, 5, 4.5, '2024-01-06', '2024-01-06'), (5, 10, 10, '2024-01-11', '2024-01-11'),
			(6, 32767, `+s.either("'NaN'", "1e300")+`, '9999-12-31', '2030-01-01')`)
		for _, r := range [][3]string{
			{"k", "0", "10"}, {"K", "5", "5"}, {"k", "-9223372036854775808", "9223372036854775807"}, {"f", "0", "10"},
			{"day", "2024-01-01", "2024-01-11"}, {"at", "2024-01-01", "2024-01-11 00:00:00"},
		} {
			for _, parts := range []int{2, 12} {
				s.view("t", fmt.Sprintf(", partitionColumn '%s', lowerBound '%s', upperBound '%s', numPartitions %d", r[0], r[1], r[2], parts))
				s.check("SELECT id FROM t WHERE id > 0 ORDER BY id", "1\n2\n3\n4\n5\n6")
			}
		}
	})
}

func TestNamesAreQuoted(t *testing.T) {
	eachServer(t, func(s *server) {
		quoted := s.either(`"Odd ""t"" ?"`, "`Odd \"t\" ?`")
		s.remote("CREATE TABLE $schema."+quoted+" ("+quoted+" int)", "INSERT INTO $schema."+quoted+" VALUES (1)")
		s.check(`CREATE TEMPORARY VIEW v USING jdbc OPTIONS (url '$url', dbtable '$schema."Odd ""t"" ?"')`, "")
		s.check("SELECT * FROM v WHERE `odd \"t\" ?` = 1", "1")
		s.refuses(`CREATE TEMPORARY VIEW w USING jdbc OPTIONS (url '$url', dbtable 't; DROP TABLE t')`, sqlerr.InvalidOptions, "dbtable")
		s.refuses(`CREATE TEMPORARY VIEW w USING jdbc OPTIONS (url '$url', dbtable '$schema.absent')`, sqlerr.FailedJDBC, "absent")
	})
}

func TestConnectionsEndWithTheQuery(t *testing.T) {
	eachServer(t, func(s *server) {
		// The rows must flow at once: a server that is sending nothing does not notice that its client has gone.
		s.remote("CREATE TABLE $schema.t (x int)", "INSERT INTO $schema.t VALUES (1)"+strings.Repeat(", (1)", 999))
		const endless = "SELECT /*+ NO_BNL() */ a.x FROM $schema.t a, $schema.t b, $schema.t c, $schema.t d"
		s.db.SetMaxOpenConns(1)
		for _, source := range []string{"url '$url'", "connection 'host'"} {
			s.check("CREATE OR REPLACE TEMPORARY VIEW v USING jdbc OPTIONS ("+source+", query '"+endless+" -- comment')", "")
			s.check("SELECT x FROM v LIMIT 1", "1")
		}
		s.check("CREATE OR REPLACE TEMPORARY VIEW v USING jdbc OPTIONS (url '$url', queryTimeout 1, query '"+endless+"')", "")
		s.refuses("SELECT count(*) FROM v", sqlerr.FailedJDBC, "queryTimeout")
		count := s.either("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'",
			"SELECT count(*) FROM information_schema.processlist WHERE db = database()")
		for open, deadline := 0, time.Now().Add(20*time.Second); open != 1; time.Sleep(20 * time.Millisecond) {
			if err := s.db.QueryRowContext(s.Context(), count).Scan(&open); err != nil || time.Now().After(deadline) {
				s.Fatalf("%d connections are open: %v", open, err)
			}
		}
	})
}

func TestHostConnectionsGoBackAsTheyCame(t *testing.T) {
	eachServer(t, func(s *server) {
		s.db.SetMaxOpenConns(1)
		s.remote(s.either("SET TIME ZONE 'Asia/Tokyo'", "SET time_zone = '+09:00'"))
		s.check("SELECT * FROM jdbc.`(SELECT 1 AS x) q` WITH (connection 'host')", "1")
		var zone string
		err := s.db.QueryRowContext(s.Context(), s.either("SHOW timezone", "SELECT @@time_zone")).Scan(&zone)
		if zone != s.either("Asia/Tokyo", "+09:00") {
			s.Errorf("the zone is now %q: %v", zone, err)
		}
	})
}

func TestCacheTableKeepsTheRows(t *testing.T) {
	eachServer(t, func(s *server) {
		s.remote("CREATE TABLE $schema.t (x int)", "INSERT INTO $schema.t VALUES (1)")
		s.view("t", "")
		s.check("CACHE TABLE t", "")
		s.remote("INSERT INTO $schema.t VALUES (2)")
		s.check("SELECT count(*) FROM t", "1")
		s.check("UNCACHE TABLE t", "")
		s.check("SELECT count(*) FROM t", "2")
	})
}
