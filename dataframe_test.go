package glint_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

func TestCollectStructs(t *testing.T) {
	type point struct{ X, Y float32 }
	type audit struct{ CreatedAt time.Time }
	type order struct {
		audit
		ID      uint16
		Total   string `glint:"amount"`
		Amount  float64
		Note    *string
		Rating  sql.Null[int]
		Wait    time.Duration
		Tags    []string
		Stock   map[string]*int
		Where   *point
		Raw     []byte
		Skipped int `glint:"-"`
	}
	wantRows(t, newEngine(t, glint.Config{}), []order{{
		audit: audit{time.Date(2024, 2, 29, 1, 2, 3, 0, time.UTC)},
		ID:    7, Total: "19.90", Amount: 19.9, Rating: sql.Null[int]{V: 4, Valid: true}, Wait: time.Minute,
		Tags: []string{"a", "b"}, Stock: map[string]*int{"x": new(1), "y": nil}, Where: &point{1, 2.5}, Raw: []byte{},
	}}, `SELECT 7 AS id, 19.90 AS amount, NULL AS note, 4 AS rating, INTERVAL 1 MINUTE AS wait, array('a', 'b') AS tags,
		map('x', 1, 'y', NULL) AS stock, struct(1 AS x, 2.5 AS y) AS where, X'' AS raw, 9 AS skipped,
		TIMESTAMP '2024-02-29 01:02:03' AS created_at, 'not asked for' AS extra`)
}

func TestCollectWithoutAType(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	wantRows(t, engine, [][]any{{
		nil, true, int64(1), 0.5, "1.50", []byte{0xAB}, time.Date(1969, 12, 31, 0, 0, 0, 0, time.UTC), "INTERVAL '1' YEAR",
		[]any{int64(1), nil},
		map[any]any{"[1]": "a"},
		map[string]any{"a": "b"},
	}}, `SELECT NULL, true, 1Y, 0.5F, 1.50, X'AB', DATE '1969-12-31', INTERVAL 1 YEAR,
		array(1, NULL), map(array(1), 'a'), struct('b' AS a)`)
	wantRows(t, engine, []map[string]any{{"a": int64(1), "b": nil}}, "SELECT 1 AS a, NULL AS b")
}

func TestCollectRefusesToLoseData(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	type row struct{ Count int8 }
	for statement, want := range map[string]struct {
		class   sqlerr.Class
		mention string
	}{
		"SELECT nullif(id, 1) AS count FROM range(2)": {sqlerr.NotNullAssertViolation, "column `count`"},
		"SELECT 128 AS count":                         {sqlerr.CastOverflow, "128"},
		"SELECT 1.5 AS count":                         {sqlerr.CannotUpCastDatatype, "decimal(2,1)"},
		"SELECT 1 AS cuont":                           {sqlerr.UnresolvedColumn, "did you mean `cuont`"},
		"SELECT 1 AS count, 2 AS COUNT":               {sqlerr.AmbiguousReference, "Count"},
	} {
		_, err := collect[row](t, engine, statement)
		wantError(t, err, want.class, want.mention)
	}
	_, err := collect[int](t, engine, "SELECT 1, 2")
	wantError(t, err, sqlerr.NumColumnsMismatch)
	_, err = collect[uint](t, engine, "SELECT -1")
	wantError(t, err, sqlerr.CastOverflow)
	_, err = collect[map[string]any](t, engine, "SELECT 1 AS a, 2 AS a")
	wantError(t, err, sqlerr.AmbiguousReference)
}

func TestRowsStreamsManyBatches(t *testing.T) {
	const rows = 300_000
	df := mustSQL(t, newEngine(t, glint.Config{}), "SELECT id, nullif(id % 3, 0) AS rest FROM range(?)", rows)
	next := 0
	for row, err := range glint.Rows[struct {
		ID   int
		Rest *int
	}](t.Context(), df) {
		if err != nil || row.ID != next || (row.Rest == nil) != (next%3 == 0) {
			t.Fatalf("row %d is %v, %v", next, row, err)
		}
		next++
	}
	if next != rows {
		t.Errorf("got %d rows, want %d", next, rows)
	}
}

func TestRecords(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	for _, c := range []struct{ value, arrowType, json string }{
		{"NULL", "null", "null"},
		{"true", "bool", "true"},
		{"-3S", "int16", "-3"},
		{"0.5D", "float64", "0.5"},
		{"-1.25", "decimal(3, 2)", `"-1.25"`},
		{"100000000000000000000", "decimal(21, 0)", `"100000000000000000000"`},
		{"'héllo'", "utf8", `"héllo"`},
		{"X'00FF'", "binary", `"AP8="`},
		{"DATE '1969-12-31'", "date32", `"1969-12-31"`},
		{"TIMESTAMP '2024-02-29 01:02:03.5'", "timestamp[us, tz=UTC]", `"2024-02-29 01:02:03.5"`},
		{"INTERVAL 14 MONTHS", "month_interval", `{"months":14}`},
		{"INTERVAL 2 SECONDS", "duration[us]", `"2000000us"`},
		{"make_interval(0, 1, 0, 2, 0, 0, 3)", "month_day_nano_interval", `{"months":1,"days":2,"nanoseconds":3000000000}`},
		{"array(array('a', NULL), NULL)", "list<item: list<item: utf8, nullable>, nullable>", `[["a",null],null]`},
		{"map('k', 1)", "map<utf8, int32, items_nullable>", `[{"key":"k","value":1}]`},
		{"struct(1 AS a, array(2) AS b)", "struct<a: int32, b: list<item: int32, nullable>>", `{"a":1,"b":[2]}`},
	} {
		records, err := mustSQL(t, engine, "SELECT if(id = 1, NULL, "+c.value+") AS v FROM range(3)").Records(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var lines strings.Builder
		for records.Next() {
			if err := array.RecordToJSON(records.Record(), &lines); err != nil {
				t.Fatal(err)
			}
		}
		value := `{"v":` + c.json + "}\n"
		if want := value + "{\"v\":null}\n" + value; lines.String() != want || records.Err() != nil {
			t.Errorf("%s gave %s%v\nwant %s", c.value, &lines, records.Err(), want)
		}
		if got := fmt.Sprint(records.Schema().Field(0).Type); got != c.arrowType {
			t.Errorf("%s has the Arrow type %s, want %s", c.value, got, c.arrowType)
		}
		records.Release()
	}
}

func TestPrint(t *testing.T) {
	df := mustSQL(t, newEngine(t, glint.Config{}), `SELECT * FROM VALUES
		(1.50, 'a,"b"\nc', X'0AFF', 1e10, map(1, array('x'))),
		(-20.00, '', X'', double('NaN'), map()),
		(NULL, '日本\u001b', NULL, NULL, NULL) AS t(price, `+"`the, name`"+`, raw, ratio, m)`)
	for format, want := range map[glint.Format]string{
		glint.CSV: `price,"the, name",raw,ratio,m
1.50,"a,""b""
c",0AFF,1.0E10,{1 -> [x]}
-20.00,"","",NaN,{}
,日本` + "\x1b" + `,,,
`,
		glint.JSON: `{"price":1.50,"the, name":"a,\"b\"\nc","raw":"0AFF","ratio":1.0E10,"m":{"1":["x"]}}
{"price":-20.00,"the, name":"","raw":"","ratio":"NaN","m":{}}
{"price":null,"the, name":"日本\u001b","raw":null,"ratio":null,"m":null}
`,
		glint.Table: `+--------+-----------+------+--------+------------+
|  price | the, name | raw  |  ratio | m          |
+--------+-----------+------+--------+------------+
|   1.50 | a,"b"     | 0AFF | 1.0E10 | {1 -> [x]} |
|        | c         |      |        |            |
| -20.00 |           |      |    NaN | {}         |
|   NULL | 日本\x1b  | NULL |   NULL | NULL       |
+--------+-----------+------+--------+------------+
`,
	} {
		var got strings.Builder
		if err := df.Print(t.Context(), &got, format); err != nil || got.String() != want {
			t.Errorf("%s gave %v\n%s\nwant\n%s", format, err, &got, want)
		}
		for line := range strings.Lines(got.String()) {
			if format == glint.JSON && !json.Valid([]byte(line)) {
				t.Errorf("%s is not JSON", line)
			}
		}
	}
	wantError(t, df.Print(t.Context(), io.Discard, "xml"), sqlerr.InvalidOptions, "xml")
}
