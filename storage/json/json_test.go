package json

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/formattest"
	"github.com/glintsql/glint/storage/internal/textfile"
)

type settings = map[string]string

func opener(splitBytes int64) formattest.Open {
	return func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
		return (&Opener{splitBytes: splitBytes}).Open(ctx, list, d)
	}
}

func read(t *testing.T, text string, d catalog.Descriptor, splitBytes int64) ([]string, error) {
	t.Helper()
	return opener(splitBytes).Read(t.Context(), formattest.List(t, "", []byte(text)), d)
}

var idAndName = types.Schema{{Name: "id", Type: types.Int}, {Name: "name", Type: types.String}}

func TestRoundTrip(t *testing.T) {
	opener(0).RoundTrip(t, NewEncoding, vectortest.Types, nil, settings{"compression": "gzip"}, settings{"compression": "zstd"},
		settings{"lineSep": "||", "ignoreNullFields": "false"}, settings{"encoding": "UTF-16LE"}, settings{"pretty": "true", "multiLine": "true"})
}

func TestLayoutsGiveTheSameRowsHoweverTheyAreSplit(t *testing.T) {
	a, b := `{"id":1,"name":"é}\n"}`, `{"name":null,"id":2}`
	want, err := read(t, a+"\n"+b+"\n"+a, catalog.Descriptor{}, 0)
	if len(want) != 3 || !strings.Contains(want[0], `"é}\n"`) {
		t.Fatal(want, err)
	}
	for _, text := range []string{
		"\uFEFF" + a + "\r\n\r\n" + b + "\r\n" + a + "\r\n", a + "\r" + b + "\r" + a, a + b + " " + a, a + ",\n" + b + ",\n" + a + ",\n",
		"[" + a + "," + b + "," + a + "]", "[\n " + a + ",\n " + b + "\n]\n[]\n[" + a + "]\n", a + "\n[" + b + "," + a + "]",
		"{\n'id' : 1, \"name\":\"\\u00e9}\\n\"\n}\n" + b + a,
	} {
		for splitBytes := range int64(len(text)) {
			for _, schema := range []types.Schema{nil, idAndName} {
				if got, err := read(t, text, catalog.Descriptor{Schema: schema}, splitBytes); !slices.Equal(got, want) {
					t.Fatalf("%q in splits of %d: got %q, %v", text, splitBytes, got, err)
				}
			}
		}
	}
}

func TestRecordsStraddleWindows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	records := make([]string, 3000)
	for i := range records {
		records[i] = fmt.Sprintf(`{"id":%d,"name":"%s","in":[{"x":1.5}]}`, i, strings.Repeat("}é", r.IntN(200)+i/2999*textfile.WindowBytes))
	}
	want, err := read(t, strings.Join(records, "\n"), catalog.Descriptor{}, 0)
	got, arrayErr := read(t, "["+strings.Join(records, ",")+"]", catalog.Descriptor{}, 0)
	if len(want) != len(records) || !slices.Equal(got, want) {
		t.Errorf("got %d and %d rows: %v, %v", len(want), len(got), err, arrayErr)
	}
}

func TestMalformedRecordsDoNotDependOnTheColumns(t *testing.T) {
	for _, bad := range []string{`{"id":"x","name":"b"}`, `{"id":2,"name":"b","other":[1,]}`, `{"id":2,"name":"b"} 7`, `[1]`, `{"id":3000000000}`} {
		list := formattest.List(t, "", []byte("{\"id\":1}\n"+bad+"\n{\"id\":3}\n"))
		for mode, want := range map[string]int{"FAILFAST": -1, "PERMISSIVE": 3, "DROPMALFORMED": 2} {
			table, err := opener(0)(t.Context(), list, catalog.Descriptor{Schema: idAndName, Options: settings{"mode": mode}})
			if err != nil {
				t.Fatal(err)
			}
			for _, columns := range [][]int{nil, {0}, {1}, {1, 0}} {
				rows := 0
				if formattest.Scan(t.Context(), table, columns, 2, func(b *vector.Batch) { rows += b.Rows }) != nil {
					rows = -1
				}
				if rows != want {
					t.Errorf("%s, %s, columns %v: got %d rows, want %d", bad, mode, columns, rows, want)
				}
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	var manyNames strings.Builder
	for i := range jsonvalue.MaxNames + 1 {
		fmt.Fprintf(&manyNames, "{\"k%d\":1}\n", i)
	}
	for _, c := range []struct {
		text string
		d    catalog.Descriptor
		want string
	}{
		{"{\"id\":1}\n{\"id\": x}", catalog.Descriptor{}, `part-0: line 2: a value is missing or malformed at column 8, near "{\"id\": x}"`},
		{"{}\n\n{\"id\":\"five\"}", catalog.Descriptor{Schema: idAndName}, "line 3: column `id`: \"five\" cannot be read as int"},
		{"[{\"id\":1},\n{\"id\":2}", catalog.Descriptor{}, "line 2: the file ends within"},
		{"{\n\"id\":1}", catalog.Descriptor{Options: settings{"multiLine": "false"}}, "`multiLine`"},
		{"{\"name\":\"\xe9\"}", catalog.Descriptor{}, "`encoding`"},
		{`{"a":` + strings.Repeat("[", jsonvalue.MaxDepth), catalog.Descriptor{}, "nest more than"},
		{manyNames.String(), catalog.Descriptor{}, "different names"},
		{`{"a":1,"A":2}`, catalog.Descriptor{}, "differ only in case"},
		{"", catalog.Descriptor{}, "no JSON record"},
		{"{}", catalog.Descriptor{Options: settings{"multiLines": "true"}}, "multiLine`"},
		{"{}", catalog.Descriptor{Options: settings{"samplingRatio": "0.1"}}, "`samplingRatio` is not supported"},
	} {
		if _, err := read(t, c.text, c.d, 0); sqlerr.ClassOf(err) == "" || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

// FuzzRead also checks the tokenizer against the standard library's, on a value that is skipped and on one that is read.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,{"b":"\u00e9\n"}],"c":null}`, `[{"id":1},{"id":"2"}]`, "{'a':NaN}\n{\"a\":true}", `-0.10`, `[ ]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mode := range []string{"FAILFAST", "PERMISSIVE", "DROPMALFORMED"} {
			for _, schema := range []types.Schema{nil, idAndName} {
				_ = opener(16).Survive(t, []byte(text), catalog.Descriptor{Schema: schema, Options: settings{"mode": mode}})
			}
		}
		record := []byte(`{"x":[` + text + `]}`)
		if !utf8.Valid(record) || strings.Count(text, "[")+strings.Count(text, "{") > 900 || strings.Count(text, "}") > strings.Count(text, "{") {
			return
		}
		strict := settings{"multiLine": "true", "allowSingleQuotes": "false", "allowNonNumericNumbers": "false"}
		nested := types.Schema{{Name: "x", Type: types.Array(types.String)}}
		_, skipErr := read(t, string(record), catalog.Descriptor{Schema: idAndName[1:], Options: strict}, 0)
		_, readErr := read(t, string(record), catalog.Descriptor{Schema: nested, Options: strict}, 0)
		isOneRecord := !strings.Contains(text, "]}") && !strings.Contains(text, `"x"`)
		if valid := stdjson.Valid(record); isOneRecord && ((skipErr == nil) != valid || (readErr == nil) != valid) {
			t.Fatalf("%s: valid is %t, but got %v and %v", record, valid, skipErr, readErr)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var text []byte
	for i := range 20_000 {
		text = fmt.Appendf(text, `{"id":%d,"part":%d,"quantity":%d.00,"price":%d.25,"flag":"N","day":"2031-01-%02d","mode":"TRUCK",`+
			`"note":"carefully packed, order %d","at":{"x":%d,"tags":["a","b"]}}`+"\n", i, i*7919%200_000, i%50, i*31%90_000, 1+i%28, i, i)
	}
	list := formattest.List(b, "", text)
	table, err := opener(0)(b.Context(), list, catalog.Descriptor{})
	if err != nil {
		b.Fatal(err)
	}
	for name, run := range map[string]func() error{
		"infer": func() error {
			_, err := (&Opener{Threads: 1}).Open(b.Context(), list, catalog.Descriptor{})
			return err
		},
		"count": func() error { return formattest.Scan(b.Context(), table, nil, 2048, func(*vector.Batch) {}) },
		"all": func() error {
			return formattest.Scan(b.Context(), table, formattest.All(table), 2048, func(*vector.Batch) {})
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(int64(len(text))); b.Loop(); {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
