package csv

import (
	"encoding/csv"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
)

// randomCSV returns well-formed text whose quoted fields are apt to look like records.
func randomCSV(random *rand.Rand, separator rune) string {
	pieces := []string{"a", "1", " ", "word of some length", string(separator), "\n", `"`, "é"}
	pieces = pieces[:1+random.IntN(len(pieces))]
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	row := make([]string, 2+random.IntN(4))
	for range 1 + random.IntN(60) {
		for k := range row {
			row[k] = ""
			for range random.IntN(6) {
				row[k] += pieces[random.IntN(len(pieces))]
			}
		}
		_ = w.Write(row)
	}
	w.Flush()
	return text.String()
}

func TestTinySplitsAgreeWithEncodingCSV(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		separator := []rune{',', '\t', '¦'}[random.IntN(3)] // the last takes two bytes, and so the general tokenizer
		text := randomCSV(random, separator)
		reference := csv.NewReader(strings.NewReader(text))
		reference.Comma = separator
		want, err := reference.ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range want {
			for k := range row {
				if row[k] == "" {
					row[k] = "NULL"
				}
			}
		}
		_, got, err := scanAll(t.Context(), &Opener{splitBytes: 1 + random.Int64N(1<<random.IntN(12))}, save(t, text),
			catalog.Descriptor{Options: settings{"sep": string(separator), "header": "false", "inferSchema": "false"}})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v\n got %q\nwant %q", seed, err, got, want)
		}
	}
}

// FuzzRead checks that any bytes give rows or a classed error, that inferred types fit, and that
// neither the splits nor the tokenizer change the outcome.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,\"x\n\"\"y\"\n", "T;;\r\na;b;c\r\n1,5;1.2.2031;1.234\r\n", "a\tb\n\"x\" \t5\"\n\"", "\xff\xfea\x00", "a,b\n\"1,234.5\",2031-01-01T01:02:03Z\n",
	} {
		f.Add(seed, uint8(3))
	}
	path := save(f, "")[0].Path
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		write(t, path, text)
		saved, options := list(t, path), settings{}
		if size%2 == 0 {
			options["mode"] = "PERMISSIVE"
		}
		wantSchema, want, wantErr := scanAll(t.Context(), new(Opener), saved, catalog.Descriptor{Options: options})
		schema, got, err := scanAll(t.Context(), &Opener{splitBytes: int64(size) + 1}, saved, catalog.Descriptor{Options: options})
		if class := sqlerr.ClassOf(err); err != nil && (class == "" || class == sqlerr.Internal || strings.Contains(err.Error(), "cannot be read as")) {
			t.Fatal(err)
		}
		if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(schema, wantSchema) || !reflect.DeepEqual(got, want) {
			t.Fatalf("in splits: %v %q, %v\nwhole: %v %q, %v", schema, got, err, wantSchema, want, wantErr)
		}

		d := dialect{separator: ",", quote: '"', multiLine: size%4 < 2}
		usual, general := tokenizer{dialect: d}, tokenizer{dialect: d, starts: []uint32{0}}
		usual.tokenize([]byte(text+"\n"), true)
		general.tokenizeGeneral(text+"\n", true)
		if !reflect.DeepEqual(usual.records, general.records) || !reflect.DeepEqual(usual.starts, general.starts) {
			t.Fatalf("the tokenizers differ: %v and %v", usual, general)
		}
	})
}
