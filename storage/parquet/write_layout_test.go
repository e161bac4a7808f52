package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	format "github.com/xitongsys/parquet-go/parquet"
	other "github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// otherFile is a file as parquet-go wants it.
type otherFile struct {
	source.ParquetFile
	io.ReadSeeker
	data []byte
}

func (f otherFile) Open(string) (source.ParquetFile, error) {
	return otherFile{ReadSeeker: bytes.NewReader(f.data), data: f.data}, nil
}
func (f otherFile) Read(buf []byte) (int, error)             { return f.ReadSeeker.Read(buf) }
func (f otherFile) Seek(to int64, whence int) (int64, error) { return f.ReadSeeker.Seek(to, whence) }

// storedText shows a row as parquet-go's value for it prints.
func storedText(v *vector.Vector, i int, l *leaf) string {
	switch {
	case v.IsNull(i):
		return "<nil>"
	case l.physical == format.Type_FIXED_LEN_BYTE_ARRAY, v.Layout() == vector.Int128Layout:
		return v.Decimal(i).Text(0)
	case l.stored == types.Binary:
		return v.Text(i)
	case l.stored == types.Boolean:
		return fmt.Sprint(vector.Values[bool](v)[i])
	case l.stored == types.Float:
		return fmt.Sprint(vector.Values[float32](v)[i])
	case l.stored == types.Double:
		return fmt.Sprint(vector.Values[float64](v)[i])
	default:
		return fmt.Sprint(v.Int64(i))
	}
}

func TestAnotherReaderAgrees(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, r *rand.Rand) {
		t.Helper()
		schema, options := types.Schema{{Name: "v", Type: pick(r, leafTypes...)}}, randomOptions(r)
		batches, whole := randomBatches(r, schema)
		options["compression"] = pick(r, "snappy", "zstd", "gzip", "none")
		w := write(t, schema, options, batches...)
		file, _ := otherFile{data: w.file.data}.Open("")
		reader, err := other.NewParquetColumnReader(file, 1)
		if err != nil {
			t.Fatal(err)
		}
		if batches == nil {
			return
		}
		values, _, _, err := reader.ReadColumnByIndex(0, reader.GetNumRows())
		if err != nil || len(values) != whole[0].Len() {
			t.Fatalf("it reads %d of %d rows, %v", len(values), whole[0].Len(), err)
		}
		l := w.files[0].columns[0].leaf
		for i, value := range values {
			got := fmt.Sprint(value)
			if l.physical == format.Type_FIXED_LEN_BYTE_ARRAY && value != nil {
				x, _ := decimal.FromBigEndian([]byte(got))
				got = x.Text(0)
			}
			if want := storedText(whole[0], i, l); got != want {
				t.Fatalf("row %d of %s is read as %q, not %q", i, schema[0].Type, got, want)
			}
		}
	})
}

func (w *written) chunk(group int) *format.ColumnMetaData {
	return w.files[0].groups[group].Columns[0].MetaData
}

func TestWrittenBounds(t *testing.T) {
	long, doubles := strings.Repeat("a", boundBytes-1), func(x ...float64) string { return string(littleEndian(x...)) }
	negativeZero, ones := math.Copysign(0, -1), strings.Repeat("\xff", boundBytes+1)
	for name, c := range map[string]struct {
		values *vector.Vector
		want   []string // the least and the greatest, if there are any
	}{
		"zero":             {vector.Of(types.Double, 0.0), []string{doubles(negativeZero), doubles(0)}},
		"negative zero":    {vector.Of(types.Double, negativeZero), []string{doubles(negativeZero), doubles(0)}},
		"infinities":       {vector.Of(types.Double, -1, math.Inf(1), math.Inf(-1)), []string{doubles(math.Inf(-1)), doubles(math.Inf(1))}},
		"NaN":              {vector.Of(types.Double, 1, math.NaN()), nil},
		"negative NaN":     {vector.Of(types.Float, 1, math.Float32frombits(0xffc0_0000)), nil},
		"only NULL":        {vector.Null(types.Int), nil},
		"empty string":     {vector.OfText(types.String, "é", "", "z"), []string{"", "é"}},
		"longest kept":     {vector.OfText(types.String, long+"b"), []string{long + "b", long + "b"}},
		"long":             {vector.OfText(types.String, long+"bb"), []string{long + "b", long + "c"}},
		"cut at character": {vector.OfText(types.String, long+"éé"), []string{long, long[1:] + "b"}},
		"last character":   {vector.OfText(types.String, long[3:]+"\U0010ffff!"), []string{long[3:] + "\U0010ffff", long[4:] + "b"}},
		"nothing above":    {vector.OfText(types.Binary, ones), nil},
		"wide decimal": {
			vector.Of(types.Decimal(19, 0), decimal.FromInt64(1), decimal.FromInt64(-1)),
			[]string{ones[:9], strings.Repeat("\x00", 8) + "\x01"},
		},
	} {
		w := writeColumn(t, c.values, nil)
		var got []string
		if stats := w.chunk(0).Statistics; stats.MinValue != nil || stats.MaxValue != nil {
			got = []string{string(stats.MinValue), string(stats.MaxValue)}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the bounds are %q, not %q", name, got, c.want)
		}
	}
}

func TestEncodingChoice(t *testing.T) {
	const rows = 50_000
	swelling := vector.New(types.String, rows)
	for i := range rows {
		swelling.SetText(i, fmt.Sprint(i))
	}
	swelling.SetText(0, strings.Repeat("long", 1000))
	for name, c := range map[string]struct {
		values   *vector.Vector
		options  map[string]string
		want     string
		distinct int64
	}{
		"few values":       {sequence(rows, func(i int64) int64 { return i % 700 }), nil, "[RLE_DICTIONARY]", 700},
		"switched off":     {sequence(rows, func(i int64) int64 { return i % 700 }), map[string]string{dictionaryOption: "false", deltaOption: "false"}, "[PLAIN]", 0},
		"not worthwhile":   {sequence(rows, func(i int64) int64 { return i / 2 }), nil, "[DELTA_BINARY_PACKED]", rows / 2},
		"full":             {sequence(rows, func(i int64) int64 { return int64(vector.HashInt64(i)) }), nil, "[PLAIN]", 0},
		"full of the long": {swelling, map[string]string{"parquet.dictionary.page.size": "100000"}, "[RLE_DICTIONARY PLAIN]", 0},
	} {
		w := writeColumn(t, c.values, c.options)
		w.expect(t, c.values)
		var encodings []format.Encoding
		for _, s := range w.chunk(0).EncodingStats {
			if s.PageType == format.PageType_DATA_PAGE {
				encodings = append(encodings, s.Encoding)
			}
		}
		if distinct := w.chunk(0).Statistics.GetDistinctCount(); fmt.Sprint(encodings) != c.want || distinct != c.distinct {
			t.Errorf("%s: the pages are %v, with %d different values", name, encodings, distinct)
		}
	}
}

func TestLargeValuesKeepMemoryBounded(t *testing.T) {
	const groupBytes = 2 << 20
	var repeated vector.Vector
	repeated.Repeat(vector.OfText(types.String, strings.Repeat("0123456789", 10_000)), 0, 300)
	w := writeColumn(t, &repeated, map[string]string{
		"compression": "none", dictionaryOption: "false", "parquet.page.size": "200000", "parquet.block.size": fmt.Sprint(groupBytes),
	})
	if groups := len(w.files[0].groups); groups < 8 || w.memory.peak > 4*groupBytes {
		t.Errorf("%d bytes went into %d row groups, with a peak of %d", len(w.file.data), groups, w.memory.peak)
	}
}

func TestVoidIsWritten(t *testing.T) {
	list := vector.New(types.Array(types.Null), 1)
	list.Elements().AppendNull()
	list.Spans()[0].Len = 1
	for _, v := range []*vector.Vector{vector.Null(types.Null), list} {
		w := writeColumn(t, v, nil)
		var err error
		if w.Table, err = openBytes(t, w.file.data, types.Schema{{Name: "v", Type: v.Type()}}); err != nil {
			t.Fatal(err)
		}
		w.expect(t, v)
	}
}

func TestEncodingRefusals(t *testing.T) {
	for _, c := range []struct {
		typ           types.Type
		option, value string
		class         sqlerr.Class
		want          string
	}{
		{types.Array(types.Calendar), "compression", "none", sqlerr.UnsupportedDataTypeForDatasource, "column `v`"},
		{types.Array(types.Struct()), "compression", "none", sqlerr.EmptySchemaNotSupportedForDatasource, "column `v`"},
		{types.Int, "compression", "lzo", sqlerr.CodecNotAvailable, "lz4_raw"},
		{types.Int, "compressor", "zstd", sqlerr.InvalidOptions, "`compression`"},
		{types.Int, "parquet.page.size", "0", sqlerr.InvalidOptions, "whole number"},
		{types.Int, bloomOption + "#w", "true", sqlerr.InvalidOptions, "names no column"},
		{types.Int, bloomErrorOption + "#v", "1", sqlerr.InvalidOptions, "between 0 and 1"},
	} {
		_, err := NewEncoding(types.Schema{{Name: "v", Type: c.typ}}, map[string]string{c.option: c.value})
		if !errors.Is(err, c.class) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s = %s: %v", c.typ, c.option, c.value, err)
		}
	}
}

// fullDisk takes room bytes.
type fullDisk struct{ room int }

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.room -= len(data); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(data), nil
}

func TestWriteFailuresAreReported(t *testing.T) {
	values, options := sequence(30_000, func(i int64) int64 { return i }), map[string]string{"parquet.block.row.count.limit": "10000"}
	whole := writeColumn(t, values, options)
	for _, room := range []int{0, len(whole.file.data) / 2, len(whole.file.data) - 1} {
		b, err := newBlueprint(whole.Schema(), options)
		if err != nil {
			t.Fatal(err)
		}
		var memory countedMemory
		w := newFileWriter(b, &fullDisk{room}, &memory)
		_ = w.Write(&vector.Batch{Rows: values.Len(), Columns: []*vector.Vector{values}})
		if err := w.Close(); !errors.Is(err, io.ErrShortWrite) || memory.blocks != 0 {
			t.Errorf("with room for %d bytes, Close gives %v and keeps %d blocks", room, err, memory.blocks)
		}
	}
}
