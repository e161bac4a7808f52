package arrow

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	arrowlib "github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/formattest"
)

var open formattest.Open = func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
	return NewOpener(1).Open(ctx, list, d)
}

func TestRoundTrip(t *testing.T) {
	all := append(slices.Clone(vectortest.Types), types.Date, types.Timestamp, types.TimestampNTZ, types.YearMonth, types.DayTime)
	open.RoundTrip(t, NewEncoding, all, nil, map[string]string{"compression": "lz4"}, map[string]string{"compression": "zstd"})
}

// stream returns a stream of one column, with a record batch for each JSON array.
func stream(tb testing.TB, dt arrowlib.DataType, batches ...string) []byte {
	tb.Helper()
	var out bytes.Buffer
	schema := arrowlib.NewSchema([]arrowlib.Field{{Name: "c", Type: dt, Nullable: true}}, nil)
	w := ipc.NewWriter(&out, ipc.WithSchema(schema))
	for _, batch := range batches {
		column, _, err := array.FromJSON(memory.DefaultAllocator, dt, strings.NewReader(batch))
		if err != nil || w.Write(array.NewRecord(schema, []arrowlib.Array{column}, -1)) != nil {
			tb.Fatal(dt, err)
		}
	}
	if err := w.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

var dictionary = &arrowlib.DictionaryType{IndexType: arrowlib.PrimitiveTypes.Int8, ValueType: arrowlib.BinaryTypes.String}

func TestOtherLayoutsReadAsThePlainOnes(t *testing.T) {
	text, int64s := arrowlib.BinaryTypes.String, arrowlib.PrimitiveTypes.Int64
	texts, lists := []string{`["a", null, "longer than twelve bytes", "a"]`, `[]`, `["", "b"]`}, []string{`[[1, null], null, [3, 4]]`}
	for _, c := range []struct {
		other, plain arrowlib.DataType
		batches      []string
	}{
		{arrowlib.BinaryTypes.LargeString, text, texts},
		{arrowlib.BinaryTypes.StringView, text, texts},
		{dictionary, text, texts},
		{arrowlib.ListOf(dictionary), arrowlib.ListOf(text), []string{`[["a", null], [], ["b", "a"]]`}},
		{arrowlib.LargeListOf(int64s), arrowlib.ListOf(int64s), lists},
		{arrowlib.ListViewOf(int64s), arrowlib.ListOf(int64s), lists},
		{arrowlib.FixedSizeListOf(2, int64s), arrowlib.ListOf(int64s), lists},
		{arrowlib.PrimitiveTypes.Uint32, int64s, []string{`[4294967295, null]`}},
		{arrowlib.FixedWidthTypes.Timestamp_s, arrowlib.FixedWidthTypes.Timestamp_us, []string{`["1969-12-31 23:59:59", null]`}},
		{arrowlib.FixedWidthTypes.Timestamp_ns, arrowlib.FixedWidthTypes.Timestamp_us, []string{`["2031-01-01 00:00:00.000001"]`}},
		{&arrowlib.Decimal256Type{Precision: 50, Scale: 2}, &arrowlib.Decimal128Type{Precision: 38, Scale: 2}, []string{`["-1.25", null]`}},
	} {
		got, err := open.Read(t.Context(), formattest.List(t, "", stream(t, c.other, c.batches...)), catalog.Descriptor{})
		want, _ := open.Read(t.Context(), formattest.List(t, "", stream(t, c.plain, c.batches...)), catalog.Descriptor{})
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", c.other, got, err, want)
		}
	}
}

func samples(tb testing.TB) [][]byte {
	tb.Helper()
	schema, batches := formattest.Random(rand.New(rand.NewPCG(3, 0)), vectortest.Types[7:], 6)
	e, err := NewEncoding(catalog.Descriptor{Schema: schema[:2], Options: map[string]string{"compression": "zstd"}})
	if err != nil {
		tb.Fatal(err)
	}
	return [][]byte{
		formattest.Write(tb, e, batches...), stream(tb, arrowlib.ListViewOf(dictionary), `[["a", null], null]`, `[["b"]]`),
		stream(tb, arrowlib.MapOf(arrowlib.BinaryTypes.StringView, arrowlib.Null), `[[{"key": "longer than twelve bytes", "value": null}]]`),
	}
}

func TestDamage(t *testing.T) {
	for i, content := range samples(t) {
		if readable := open.Damage(t, content); len(readable) > 0 {
			t.Errorf("sample %d read when it was cut to the lengths %v", i, readable)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range samples(f) {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) { _ = open.Survive(t, content, catalog.Descriptor{}) })
}
