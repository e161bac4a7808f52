package delta_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/delta"
	"github.com/glintsql/glint/storage/files"
)

// awkward has, for each type without parts, values that a partition value or a statistic could lose.
var awkward = map[string][]string{
	"boolean": {"true", "false"}, "tinyint": {"-128", "127"}, "smallint": {"-32768"}, "int": {"0", "2147483647"},
	"bigint": {"9007199254740993", "-9223372036854775808"},
	"float":  {"0.1", "'NaN'", "'-Infinity'"}, "double": {"1e-300", "'NaN'", "'Infinity'", "1e21"},
	"decimal(5,2)": {"-0.05", "999.99"}, "decimal(38,20)": {"1.00000000000000000001", "1"},
	"string": {"''", "' '", "'null'", "'a/b=c%41+:?#é'", "'__HIVE_DEFAULT_PARTITION__'", "repeat('z', 40)", "repeat('z', 32) || '😀'", `'\uFFFDa'`},
	"binary": {"X''", "X'000141'"}, "date": {"'0001-01-01'", "'2031-03-04'", "'+12345-01-01'", "'-0044-03-15'"},
	"timestamp":              {"'2031-03-04 05:06:07.123456'", "'1969-12-31 23:59:59.999999'", "'9999-12-31 23:59:59.999999'"},
	"timestamp_ntz":          {"'2031-03-04 05:06:07.000001'", "'1500-01-01'"},
	"interval day to second": {"INTERVAL '-1 02:03:04.5' DAY TO SECOND"}, "interval year": {"INTERVAL '3' YEAR"},
}

func TestValuesSurviveAsDataAndAsPartitions(t *testing.T) {
	for name, values := range awkward {
		for _, partitionBy := range [][]string{nil, {"v"}} {
			t.Run(fmt.Sprint(name, partitionBy), func(t *testing.T) {
				f := newTable(t, "v "+name+", id int", partitionBy...)
				f.run("SET TIME ZONE 'UTC'", "INSERT INTO $t VALUES (NULL, -1)")
				for id, value := range values {
					f.run(fmt.Sprintf("INSERT INTO $t SELECT CAST(%s AS %s), %d", value, name, id))
				}
				f = f.reopened()
				f.want("SELECT id FROM $t WHERE v IS NULL", "-1")
				for id, value := range values {
					value = fmt.Sprintf("CAST(%s AS %s)", value, name)
					f.want("SELECT id FROM $t WHERE v = "+value, fmt.Sprint(id))
					f.want("SELECT id FROM $t WHERE v >= "+value+" AND v <= "+value, fmt.Sprint(id))
				}
			})
		}
	}
}

func TestNestedIntervalsAreStoredAsIntegers(t *testing.T) {
	f := newTable(t, "s struct<waits: array<interval hour>, m: map<string, interval month>>")
	f.run("INSERT INTO $t SELECT struct(array(INTERVAL '2' HOUR), map('a', INTERVAL '5' MONTH))")
	f.want(allRows, "{{[INTERVAL '02' HOUR], {a -> INTERVAL '5' MONTH}}}")
	if log := f.read(f.entry(0, "json")); !strings.Contains(log, `\"elementType\":\"long\"`) {
		t.Errorf("other engines cannot read %s", log)
	}
}

func TestStatisticsSpareOpeningFiles(t *testing.T) {
	f := newTable(t, "id int, name string")
	f.run("INSERT INTO $t VALUES (1, 'a'), (3, 'b')", "INSERT INTO $t VALUES (7, 'x'), (9, NULL)")
	f.check(f.system.Remove(t.Context(), f.scanned()[0]))
	f = f.reopened()
	f.want("SELECT id FROM $t WHERE id > 3", "7|9")
	f.want("SELECT id FROM $t WHERE name >= 'c'", "7")
	f.want("SELECT id FROM $t WHERE name IS NULL", "9")
	f.refuses("SELECT id FROM $t", sqlerr.PathNotFound, ".parquet")
	if rows := f.latest().RowCount(); rows != 4 {
		t.Errorf("counted %d rows", rows)
	}
}

func TestOtherWritersLooseStatisticsLoseNoRow(t *testing.T) {
	f := newTable(t, "s string, at timestamp, x double, d decimal(38,20)")
	f.run("INSERT INTO $t VALUES ('abc😀', TIMESTAMP'2031-01-01 00:00:00.0019', double('NaN'), 1.00000000000000000001)")
	before, _, _ := strings.Cut(f.read(f.entry(1, "json")), `"stats":`)
	for _, cut := range []string{"abc", "abc\uFFFD"} {
		bounds := `{"s":"` + cut + `","at":"2031-01-01T00:00:00.001Z","x":1.5,"d":1.0}`
		f.put(f.entry(1, "json"), before+fmt.Sprintf(`"stats":%q}}`, `{"numRecords":1,"minValues":`+bounds+`,"maxValues":`+bounds+`}`))
		f.reopened().want("SELECT count(*) FROM $t WHERE s = 'abc😀' AND at > '2031-01-01 00:00:00.0015' AND x > 2 AND d > 1", "1")
	}
}

func TestOverwriteModes(t *testing.T) {
	for want, mode := range map[string]catalog.WriteMode{
		"{1, 1, 1}|{2, 1, 2}|{3, 2, 1}|{9, 1, 1}": {},
		"{9, 1, 1}":                     {Overwrite: true},
		"{3, 2, 1}|{9, 1, 1}":           {Overwrite: true, Partition: equals(1, 1)},
		"{2, 1, 2}|{3, 2, 1}|{9, 1, 1}": {Overwrite: true, Dynamic: true},
	} {
		f := newTable(t, "id int, p int, q int", "p", "q")
		f.run("INSERT INTO $t VALUES (1, 1, 1), (2, 1, 2), (3, 2, 1)")
		f.check(f.pending(must(f.latest().BeginWrite(t.Context(), mode))(t), 9, 1, 1).Commit(t.Context()))
		f.want(allRows, want)
	}
}

func TestPartitionsAndTruncate(t *testing.T) {
	f := newTable(t, "id int, p int", "p")
	f.run("INSERT INTO $t VALUES (1, 1), (2, NULL), (3, 2)", "INSERT INTO $t VALUES (4, 1)")
	if partitions := f.latest().Partitions(); partitions.Rows != 3 {
		t.Errorf("%d partitions", partitions.Rows)
	}
	overwrite := func(partition []catalog.Predicate) (catalog.Write, error) {
		return f.latest().BeginWrite(t.Context(), catalog.WriteMode{Overwrite: true, Partition: partition})
	}
	f.check(must(overwrite(equals(1, 1)))(t).Commit(t.Context()))
	f.check(must(overwrite([]catalog.Predicate{{Column: 1, Op: catalog.IsNull}}))(t).Commit(t.Context()))
	f.want(allRows, "{3, 2}")
	_, err := overwrite(equals(0, 3))
	wantError(t, err, sqlerr.UnsupportedFeature, "`id`")
	f.check(must(overwrite(nil))(t).Commit(t.Context()))
	f.want(allRows, "")
}

func TestMetadataIsKeptAndAltered(t *testing.T) {
	m := metadata(t, "id int, code string, p int", "p")
	m.Columns[0].NotNull, m.Columns[1].Comment, m.Columns[1].Default, m.Columns[1].CharType = true, "a code", "'x'", "varchar(3)"
	m.Buckets, m.BucketBy, m.SortBy, m.Comment, m.Properties["owner"] = 4, []string{"id"}, []string{"code"}, "codes", "me"
	f := on(t, new(files.Memory), "t").create(m)
	f.run("INSERT INTO $t VALUES (1, 'a', 1)")
	got := f.reopened().latest().Metadata()
	if c := got.Columns[1]; !got.Columns[0].NotNull || c.NotNull || c.Comment != "a code" || c.Default != "'x'" || c.CharType != "varchar(3)" {
		t.Errorf("columns %+v", got.Columns)
	}
	if got.Columns, m.Columns = nil, nil; !reflect.DeepEqual(got, m) {
		t.Errorf("got %+v, want %+v", got, m)
	}
	alter := func(edit func(*delta.Metadata)) error {
		table := f.latest()
		m := table.Metadata()
		edit(&m)
		return table.Alter(t.Context(), m)
	}
	f.check(alter(func(m *delta.Metadata) {
		m.Columns = append(m.Columns, delta.Column{Name: "at", Type: types.TimestampNTZ})
	}))
	f.want(allRows, "{1, a, 1, null}")
	f.want("SELECT CAST(struct(*) AS STRING) FROM $t VERSION AS OF 1", "{1, a, 1}")
	if log := f.read(f.entry(2, "json")); !strings.Contains(log, `"readerFeatures":["timestampNtz"],"writerFeatures":["appendOnly","invariants","timestampNtz"]`) {
		t.Errorf("the protocol was not raised: %s", log)
	}
	for words, edit := range map[string]func(*delta.Metadata){
		"retype column `id`":          func(m *delta.Metadata) { m.Columns[0].Type = types.String },
		"`at` NOT NULL":               func(m *delta.Metadata) { m.Columns[3].NotNull = true },
		"partitions or buckets":       func(m *delta.Metadata) { m.Buckets = 5 },
		"delta.enableDeletionVectors": func(m *delta.Metadata) { m.Properties["delta.enableDeletionVectors"] = "true" },
	} {
		wantError(t, alter(edit), sqlerr.UnsupportedFeature, words)
	}
}

func TestCreateAndReplace(t *testing.T) {
	f := on(t, new(files.Memory), "t")
	f.refuses(allRows, sqlerr.PathNotFound, "no Delta table")
	for columns, class := range map[string]sqlerr.Class{
		"p int, a array<void>": sqlerr.UnsupportedDataTypeForDatasource, "p int, a interval": sqlerr.UnsupportedDataTypeForDatasource,
		"p int, P int": sqlerr.ColumnAlreadyExists, "p int": sqlerr.AllPartitionColumnsNotAllowed, "a int": sqlerr.UnresolvedColumn,
		"p array<int>, a int": sqlerr.InvalidSchema,
	} {
		_, err := f.log.Create(t.Context(), metadata(t, columns, "p"))
		wantError(t, err, class)
	}
	first := f.pending(must(f.log.BeginCreate(t.Context(), metadata(t, "a int")))(t), 1)
	second := f.pending(must(f.log.BeginCreate(t.Context(), metadata(t, "b int")))(t), 2)
	f.check(first.Commit(t.Context()))
	wantError(t, second.Commit(t.Context()), sqlerr.TableOrViewAlreadyExists)
	f.want(allRows, "{1}")
	f.check(f.pending(must(f.latest().BeginReplace(t.Context(), metadata(t, "x int, y int", "x")))(t), 3, 4).Commit(t.Context()))
	f.want("SELECT x * y FROM $t", "12")
	f.want("SELECT a FROM $t VERSION AS OF 0", "1")
}

func TestNotNull(t *testing.T) {
	m := metadata(t, "id int, s struct<a: int, b: int>, list array<int>, m map<int, int>")
	m.Columns[0].NotNull = true
	f := on(t, new(files.Memory), "t").create(m)
	const fieldA = `\"a\",\"type\":\"integer\",\"nullable\":`
	strict := strings.NewReplacer(`ontainsNull\":true`, `ontainsNull\":false`, fieldA+"true", fieldA+"false")
	f.put(f.entry(0, "json"), strict.Replace(f.read(f.entry(0, "json"))))
	f.run("INSERT INTO $t VALUES (1, NULL, NULL, NULL), (2, struct(1, NULL), array(1), map(1, 1))")
	for row, path := range map[string]string{
		"NULL, NULL, NULL, NULL": "`id`", "3, struct(NULL, 1), NULL, NULL": "`s`.`a`",
		"3, NULL, array(1, NULL), NULL": "`list`.`element`", "3, NULL, NULL, map(1, NULL)": "`m`.`value`",
	} {
		f.refuses("INSERT INTO $t SELECT "+row, sqlerr.NotNullAssertViolation, path)
	}
	f.refuses("UPDATE $t SET id = NULL WHERE id = 2", sqlerr.NotNullAssertViolation, "`id`")
	f.want("SELECT id FROM $t", "1|2")
}

func TestBucketsOutlastChangesAndOtherWriters(t *testing.T) {
	m := metadata(t, "id int, n int")
	m.Buckets, m.BucketBy = 4, []string{"id"}
	f := on(t, new(files.Memory), "t").create(m)
	f.run("INSERT INTO $t SELECT id, 0 FROM range(40)", "UPDATE $t SET id = id + 100 WHERE id < 9", "INSERT INTO $t SELECT id, 1 FROM range(40)")
	f.put(f.entry(3, "json"), strings.ReplaceAll(f.read(f.entry(3, "json")), "glint.bucket", "other"))
	if f = f.reopened(); f.latest().Layout().Buckets != 0 {
		t.Error("a file without a bucket left the table bucketed")
	}
	f.run("OPTIMIZE $t", "OPTIMIZE $t")
	if buckets, paths := f.latest().Layout().Buckets, f.scanned(); buckets != 4 || len(paths) != 4 {
		t.Errorf("%d buckets in %v", buckets, paths)
	}
	wanted := []catalog.Predicate{{Op: catalog.In, Values: vector.Of[int32](types.Int, 20)}}
	table := f.latest()
	splits := must(table.Splits(t.Context(), wanted))(t)
	f.want("SELECT pmod(hash(20), 4)", fmt.Sprint(table.Bucket(splits[len(splits)-1])))
	f.want("SELECT count(*) FROM $t WHERE id IN (3, 20, 103)", "4")
}
