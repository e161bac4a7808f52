package csv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

type settings = map[string]string

// save writes the texts as 0.csv, 1.csv and so on.
func save(tb testing.TB, texts ...string) []files.File {
	tb.Helper()
	folder := tb.TempDir()
	for i, text := range texts {
		write(tb, filepath.Join(folder, strconv.Itoa(i)+".csv"), text)
	}
	return list(tb, folder)
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func list(tb testing.TB, path string) []files.File {
	tb.Helper()
	found, err := files.List(tb.Context(), files.Local{}, path)
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

// scan reads some columns of a table, in small batches.
func scan(ctx context.Context, table *Table, columns ...int) (rows [][]string, _ error) {
	splits, _ := table.Splits(ctx, nil)
	r := table.NewReader(catalog.ReadOptions{Columns: columns, BatchRows: 7})
	defer func() { _ = r.Close() }()
	for _, split := range splits {
		err := r.Open(ctx, split)
		for n := 1; n > 0 && err == nil; {
			n, err = r.Next(ctx)
			batch := make([][]string, n)
			for i := 0; i < len(columns) && n > 0 && err == nil; i++ {
				var v *vector.Vector
				v, err = r.Column(i, nil)
				for row := 0; row < n && err == nil; row++ {
					batch[row] = append(batch[row], show(v, row))
				}
			}
			rows = append(rows, batch...)
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func scanAll(ctx context.Context, o *Opener, list []files.File, d catalog.Descriptor) (types.Schema, [][]string, error) {
	table, err := o.Open(ctx, list, d)
	if err != nil {
		return nil, nil, err
	}
	columns := make([]int, len(table.Schema()))
	for i := range columns {
		columns[i] = i
	}
	rows, err := scan(ctx, table, columns...)
	return table.Schema(), rows, err
}

func show(v *vector.Vector, i int) string {
	switch t := v.Type(); {
	case v.IsNull(i):
		return "NULL"
	case t == types.String:
		return strings.Clone(v.Text(i))
	case t == types.Boolean:
		return fmt.Sprint(vector.Values[bool](v)[i])
	case t == types.Double:
		return fmt.Sprint(vector.Values[float64](v)[i])
	case t == types.Date:
		return string(datetime.AppendDate(nil, int32(v.Int64(i))))
	case t == types.Timestamp:
		return string(datetime.AppendTimestamp(nil, v.Int64(i)))
	}
	return fmt.Sprint(v.Int64(i))
}

// describe gives a table as "name type,... / value|value / ...", or else the error.
func describe(tb testing.TB, list []files.File, d catalog.Descriptor) string {
	tb.Helper()
	schema, rows, err := scanAll(tb.Context(), new(Opener), list, d)
	if err != nil {
		return string(sqlerr.ClassOf(err)) + ": " + err.Error()
	}
	var fields []string
	for _, f := range schema {
		fields = append(fields, f.Name+" "+f.Type.String())
	}
	lines := []string{strings.Join(fields, ",")}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return strings.Join(lines, " / ")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "id int,day date,kg double / 1|2031-01-31|1234.5 / 2|2031-02-01|-3"
	const clean = "id,day,kg\n1,2031-01-31,1234.5\n2,2031-02-01,-3\n"
	for name, text := range map[string]string{
		"clean":               clean,
		"no last line end":    strings.TrimSpace(clean),
		"byte-order mark":     "\uFEFF" + clean,
		"UTF-16":              "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":                strings.ReplaceAll(clean, ",", "\t"),
		"spaces":              strings.ReplaceAll(clean, ",", ", "),
		"named separator":     "sep=^\n" + strings.ReplaceAll(clean, ",", "^"),
		"title":               "Weights\nMade on,Monday\n\n" + clean,
		"padded title":        "Weights,,\n,,\n" + clean,
		"trailing separators": strings.ReplaceAll(clean, "\n", ",,\n"),
		"only rows trail":     "id,day,kg\n1,2031-01-31,1234.5,\n2,2031-02-01,-3,\n",
		"only header trails":  strings.Replace(clean, "\n", ",\n", 1),
		"blank rows":          strings.ReplaceAll(clean, "\n", "\n\n  \n,,\n"),
		"all quoted":          `"id","day","kg"` + "\n" + `"1","2031-01-31","1234.5"` + "\n" + `"2","2031-02-01","-3"`,
		"European":            "id;day;kg\n1;31.01.2031;1.234,5\n2;01.02.2031;-3\n",
		"French":              "id;day;kg\n1;31/01/2031;1\u00a0234,5\n2;01/02/2031;-3\n",
		"American":            "id,day,kg\n1,1/31/2031,\"1,234.5\"\n2,2/1/2031,-3\n",
		"month names":         "id,day,kg\n1,31-Jan-2031,1234.5\n2,1-Feb-2031,-3\n",
	} {
		if got := describe(t, save(t, text), catalog.Descriptor{}); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestInference(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,c\n007,12345678901234567890,+4712345678\n": "a string,b string,c string / 007|12345678901234567890|+4712345678",
		"a\n9007199254740993\n0.5\n":                    "a string / 9007199254740993 / 0.5",
		"a\n12345678901234567.5\n":                      "a string / 12345678901234567.5",
		"a,b\n2147483648,TRUE\n-1,false\n":              "a bigint,b boolean / 2147483648|true / -1|false",
		"a,b\n01/02/2031,5f\n":                          "a string,b string / 01/02/2031|5f",
		"a\n1/31/2031 1:05 PM\n2/1/2031\n":              "a timestamp / 2031-01-31 13:05:00 / 2031-02-01 00:00:00",
		"a\n31.01.2031 13:05:09\n1.2.2031 0:00\n":       "a timestamp / 2031-01-31 13:05:09 / 2031-02-01 00:00:00",
		"a,b\n08:30,2031-01\n":                          "a string,b string / 08:30|2031-01",
		"a;b\n1,234;x\n":                                "a string,b string / 1,234|x",
		"a;b;c\n1,234;0,5;1.234\n":                      "a double,b double,c string / 1.234|0.5|1.234",
		"a\tb\tc\n1,2\t0.5\t192.168.100.200\n":          "a string,b double,c string / 1,2|0.5|192.168.100.200",
		"a,b\n\"100,200,300\",\"\"\n":                   "a string,b string / 100,200,300|",
		"1,NA,x\n2,3,y\n":                               "_c0 int,_c1 string,_c2 string / 1|NA|x / 2|3|y",
		"1,5;2,5\n3,5;4,5\n":                            "_c0 double,_c1 double / 1.5|2.5 / 3.5|4.5",
		"land,2030,2031\nPeru,4,5\n":                    "land string,2030 int,2031 int / Peru|4|5",
		",n\nx,1\n":                                     "_c0 string,n int / x|1",
		"a,A,a0\n1,2,3\n":                               "a0_ int,A1 int,a0 int / 1|2|3",
		"a,\n1,\n2,x\n":                                 "a int,_c1 string / 1|NULL / 2|x",
		"size,n\n5\" nail,1\n":                          "size string,n int / 5\" nail|1",
	} {
		if got := describe(t, save(t, text), catalog.Descriptor{}); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestALateWordMakesTheColumnText(t *testing.T) {
	table, err := new(Opener).Open(t.Context(), save(t, "a,b\n"+strings.Repeat("1,2\n", 200_000)+"3,x\n"), catalog.Descriptor{})
	if err != nil {
		t.Fatal(err)
	}
	splits, _ := table.Splits(t.Context(), nil)
	if s := table.Schema(); s[0].Type != types.Int || s[1].Type != types.String || table.RowCount() != 200_001 || len(splits) < 2 {
		t.Errorf("got %v, with %d rows in %d splits", s, table.RowCount(), len(splits))
	}
}

func TestSchemasAndSeveralFiles(t *testing.T) {
	ab := types.Schema{{Name: "a", Type: types.Int}, {Name: "b", Type: types.Decimal(5, 2)}}
	for _, c := range []struct {
		texts []string
		d     catalog.Descriptor
		want  string
	}{
		{[]string{"a,b\n1,2\n", "", "B;c;a\n3.5;x;4\n"}, catalog.Descriptor{}, "a int,b double,c string / 1|2|NULL / 4|3.5|x"},
		{[]string{"1,2\n", "Title\nB,x,A\n3.456,y,4\n", "a;b\n5;-6,5\n"}, catalog.Descriptor{Schema: ab}, "a int,b decimal(5,2) / 1|200 / 4|346 / 5|-650"},
		{[]string{"b,a\n1,2\n"}, catalog.Descriptor{Schema: ab, Options: settings{"header": "true"}}, "a int,b decimal(5,2) / 1|200"},
		{[]string{"a\n007\n"}, catalog.Descriptor{Options: settings{"inferSchema": "true"}}, "a int / 7"},
		{[]string{"a\n2031-01-01 12:00:00\n"}, catalog.Descriptor{TimeZone: "+02:00"}, "a timestamp / 2031-01-01 10:00:00"},
	} {
		if got := describe(t, save(t, c.texts...), c.d); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.texts, got, c.want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	ab := types.Schema{{Name: "a", Type: types.Int}, {Name: "b", Type: types.Decimal(3, 1)}}
	for _, c := range []struct {
		text    string
		options settings
		schema  types.Schema
		want    string
	}{
		{"a,b\r\n\"x\r\ny\",2\r\n3\r\n", nil, nil, `0.csv: line 4: expected 2 fields separated by "," but found 1: "3"`},
		{"a,b\n1,\"x\"y\n", nil, nil, "line 2: the quote that opens field 2"},
		{"a,b\n1,\"x\n2,y\n", nil, nil, "line 2: the quote that opens field 2"},
		{"a,b\n1,\"x\ny\"\n", settings{"multiLine": "false"}, nil, "line 2: the quote that opens field 2"},
		{"a,b\n1,2\nx,3\n", nil, ab, "line 3: column `a`: \"x\" cannot be read as int"},
		{"1,100\n", nil, ab, `"100" cannot be read as decimal(3,1)`},
		{"1,\"1,5\"\n", nil, ab, `"1,5" cannot be read as decimal(3,1)`},
		{"1\t1,234\n", nil, types.Schema{ab[0], {Name: "b", Type: types.Decimal(9, 3)}}, `"1,234" cannot be read as decimal(9,3)`},
		{"b,a\n", settings{"header": "true", "enforceSchema": "false"}, ab, "field 1 of its header is not `a`"},
		{"a\nx\n\xc5sby\n", nil, nil, "line 3: the byte 0xC5 is not valid UTF-8"},
		{"a\x00,\x00b\x00", nil, nil, "`encoding`"},
		{"", nil, nil, "UNABLE_TO_INFER_SCHEMA"},
		{"a", settings{"haeder": "true"}, nil, "`header`"},
		{"a", settings{"samplingRatio": "0.1"}, nil, "`samplingRatio` is not supported"},
		{"a", settings{"mode": "lax"}, nil, "option `mode` must be"},
		{"a", settings{"encoding": "runes"}, nil, "option `encoding` must be"},
		{"a", nil, types.Schema{{Name: "a", Type: types.Array(types.Int)}}, "UNSUPPORTED_DATATYPE"},
		{"a\n" + strings.Repeat("x", MaxRecordBytes), settings{"sep": ","}, nil, "line 2: a record is longer than 64 MiB"},
	} {
		if got := describe(t, save(t, c.text), catalog.Descriptor{Options: c.options, Schema: c.schema}); !strings.Contains(got, c.want) {
			t.Errorf("%.40q\n got %.200s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestMalformedRecordsDoNotDependOnTheColumnsRead(t *testing.T) {
	saved := save(t, "1,2\n3,x\n4\n5,\"6\n7,8\n")
	schema := types.Schema{{Name: "a", Type: types.Int}, {Name: "b", Type: types.Int}}
	for mode, want := range map[string]int{"PERMISSIVE": 5, "DROPMALFORMED": 2, "FAILFAST": 0} {
		table, err := new(Opener).Open(t.Context(), saved, catalog.Descriptor{Schema: schema, Options: settings{"mode": mode}})
		if err != nil {
			t.Fatal(err)
		}
		for _, columns := range [][]int{nil, {0}, {0, 1}} {
			if rows, err := scan(t.Context(), table, columns...); len(rows) != want || errors.Is(err, sqlerr.FailedReadFile) != (want == 0) {
				t.Errorf("%s, columns %v: got %v, %v", mode, columns, rows, err)
			}
		}
	}
}

func TestOnlySelectedRowsAreConvertedAndNothingIsAllocated(t *testing.T) {
	schema := types.Schema{{Name: "a", Type: types.Int}, {Name: "b", Type: types.String}}
	saved := save(t, strings.Repeat("bad,x\n7,\"y,z\"\n", 1000))
	table, err := new(Opener).Open(t.Context(), saved, catalog.Descriptor{Schema: schema})
	if err != nil {
		t.Fatal(err)
	}
	splits, _ := table.Splits(t.Context(), nil)
	r := table.NewReader(catalog.ReadOptions{Columns: []int{0, 1}, BatchRows: 2})
	defer func() { _ = r.Close() }()
	if err := r.Open(t.Context(), splits[0]); err != nil {
		t.Fatal(err)
	}
	second := []int32{1}
	allocations := testing.AllocsPerRun(500, func() {
		_, errNext := r.Next(t.Context())
		a, errA := r.Column(0, second)
		b, errB := r.Column(1, second)
		if err := errors.Join(errNext, errA, errB); err != nil || a.Int64(0) != 7 || b.Text(0) != "y,z" {
			t.Fatalf("got the wrong row, or %v", err)
		}
	})
	if allocations > 0 {
		t.Errorf("a batch allocates %v times", allocations)
	}
}

func TestCompressedFiles(t *testing.T) {
	var packed bytes.Buffer
	w, _ := zstd.NewWriter(&packed)
	_, _ = w.Write([]byte("\uFEFFa\n1\n"))
	_ = w.Close()
	path := filepath.Join(t.TempDir(), "a.csv.zst")
	for text, want := range map[string]string{packed.String(): "a int / 1", packed.String()[:packed.Len()-6]: "FAILED_READ_FILE"} {
		write(t, path, text)
		if got := describe(t, list(t, path), catalog.Descriptor{}); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSurveysAreKeptByFileAndOptions(t *testing.T) {
	opener, saved := new(Opener), save(t, "a\n1\n")
	surveyOf := func(options settings) *survey {
		table, err := opener.Open(t.Context(), list(t, saved[0].Path), catalog.Descriptor{Options: options})
		if err != nil {
			t.Fatal(err)
		}
		return table.files[0].survey
	}
	first := surveyOf(nil)
	if surveyOf(settings{"header": "false"}) == first || surveyOf(nil) != first {
		t.Error("the options are not part of the key, or nothing is kept")
	}
	if write(t, saved[0].Path, "a\n1\n2\n"); surveyOf(nil).rows != 2 {
		t.Error("a changed file was not surveyed again")
	}
}
