package jdbc_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

func TestCreatedTablesKeepEveryValue(t *testing.T) {
	eachServer(t, func(s *server) {
		s.check("SET TIME ZONE 'Europe/Paris'", "spark.sql.session.timeZone,Europe/Paris")
		values := []string{
			"true", "-128Y", "32767S", "-2147483648", "9223372036854775807L", "1.2345678F", "1e-300D",
			"-123456789012345678901234567890123456.78", `'it\'s "é😀" \\ ?'`, "''", "x'00ff'", "x''", "DATE'0001-01-01'",
			"TIMESTAMP'2024-10-27 00:30:00.000001Z'", "TIMESTAMP'2024-10-27 01:30:00Z'", "TIMESTAMP_NTZ'2024-03-31 02:30:00.000001'",
		}
		if s.postgres {
			values = append(values, "double('NaN')", "float('-Infinity')", `array('a"\\', 'NULL', NULL, '')`,
				"array(1Y, NULL)", "array(1.5, 2.25)", "array(0.1F, float('Infinity'))", "array(true)", "slice(array(1), 1, 0)")
		}
		var items []string
		for i, value := range values {
			items = append(items, "if(id = 0, "+value+", NULL) AS `C "+string(rune('a'+i))+"`")
		}
		s.check("CREATE TEMPORARY VIEW v AS SELECT "+strings.Join(items, ", ")+" FROM range(2)", "")
		s.check("CREATE TABLE t USING jdbc OPTIONS (url '$url', dbtable '$schema.t') AS TABLE v", "")
		s.check("SELECT count(*) FROM (TABLE v INTERSECT ALL TABLE t)", "2")
		s.refuses("CREATE TABLE u USING jdbc OPTIONS (url '$url', dbtable '$schema.t') AS TABLE v", sqlerr.TableOrViewAlreadyExists, "exists")
		s.refuses("CREATE TABLE u USING jdbc OPTIONS (url '$url', dbtable '$schema.u') AS SELECT map(1, 2) AS m", sqlerr.UnsupportedDatatype, "map<")
	})
}

func TestInsert(t *testing.T) {
	eachServer(t, func(s *server) {
		s.remote("CREATE TABLE $schema.t (id bigint)")
		s.check("CREATE TABLE t USING jdbc OPTIONS (connection 'host', dbtable '$schema.t')", "")
		s.check("INSERT INTO t SELECT * FROM range(0, 5000, 1, 4)", "")
		s.check("INSERT OVERWRITE t SELECT -id FROM t WHERE id < 3000", "")
		s.refuses("INSERT OVERWRITE t SELECT 1 div (4999 - id) FROM range(5000)", sqlerr.DivideByZero, "")
		s.check("DROP TABLE t", "")
		s.view("t", "")
		s.check("INSERT INTO t VALUES (7)", "")
		s.check("SELECT count(*), min(id), max(id) FROM t", "3001,-2999,7")
	})
}

func TestWarehouseHoldsNoPassword(t *testing.T) {
	eachServer(t, func(s *server) {
		warehouse := s.TempDir()
		s.open(glint.Config{Warehouse: warehouse})
		s.check("CREATE TABLE t USING jdbc OPTIONS (url '$url', dbtable '$schema.t') AS SELECT 1 AS x", "")
		s.check("CREATE TABLE u USING jdbc OPTIONS (URL '$url', DBTABLE '$schema.t', PASSWORD '"+s.password()+"')", "")
		s.check("SELECT * FROM t JOIN u USING (x)", "1")
		s.view("t", "")
		for _, statement := range []string{
			"DESCRIBE EXTENDED t", "DESCRIBE EXTENDED u", "SHOW CREATE TABLE u", "SHOW TBLPROPERTIES u", "EXPLAIN EXTENDED TABLE u",
		} {
			s.hides(statement, "")
		}
		s.hides("CREATE VIEW v AS SELECT * FROM jdbc.`$schema.t` WITH (url '$url')", sqlerr.UnsupportedFeature)
		s.check("CREATE VIEW v AS SELECT x AS password FROM jdbc.`$schema.t` WITH (connection 'host')", "")
		stored := os.DirFS(warehouse)
		err := fs.WalkDir(stored, ".", func(path string, _ fs.DirEntry, err error) error {
			if data, _ := fs.ReadFile(stored, path); strings.Contains(string(data), s.password()) {
				s.Errorf("%s has the password", path)
			}
			return err
		})
		if err != nil {
			s.Error(err)
		}
		s.open(glint.Config{Warehouse: warehouse})
		s.check("TABLE v", "1")
		s.refuses("TABLE u", sqlerr.FailedJDBC, "no password is stored")
		s.check("DROP TABLE u", "")
	})
}
