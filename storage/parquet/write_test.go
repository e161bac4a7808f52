package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var leafTypes = []types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double, types.String, types.Binary,
	types.Decimal(9, 2), types.Decimal(18, 0), types.Decimal(23, 3), types.Decimal(38, 2),
	types.Date, types.Timestamp, types.TimestampNTZ, types.YearMonth, types.Interval(types.Hour, types.Minute),
}

var codecNames = []string{"snappy", "zstd", "gzip", "lz4_raw", "lz4", "brotli", "none"}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomType(r *rand.Rand, depth int) types.Type {
	switch kind := r.IntN(6); {
	case depth == 0 || kind > 2:
		return pick(r, leafTypes...)
	case kind == 0:
		return types.Array(randomType(r, depth-1))
	case kind == 1:
		return types.Map(pick(r, leafTypes...), randomType(r, depth-1))
	default:
		return types.Struct(randomSchema(r, depth-1)...)
	}
}

func randomSchema(r *rand.Rand, depth int) (schema types.Schema) {
	for i := range 1 + r.IntN(3) {
		schema = append(schema, types.Field{Name: fmt.Sprint("f", i), Type: randomType(r, depth)})
	}
	return schema
}

// randomColumn mends what vectortest leaves invalid: NULL keys and entries of maps, and decimals of too many digits.
func randomColumn(r *rand.Rand, t types.Type, rows, values int) *vector.Vector {
	var mend func(v *vector.Vector)
	mend = func(v *vector.Vector) {
		switch v, _ = v.Resolve(0); v.Type().Kind() {
		case types.DecimalKind:
			for i := range v.Len() {
				if !v.Decimal(i).Fits(v.Type().Precision()) {
					v.SetDecimal(i, decimal.FromInt64(-999_999_999))
				}
			}
		case types.MapKind:
			clear(v.Elements().MutableNulls())
			clear(v.Elements().Fields()[0].MutableNulls())
			mend(v.Elements())
		case types.ArrayKind:
			mend(v.Elements())
		case types.StructKind:
			for _, field := range v.Fields() {
				mend(field)
			}
		}
	}
	v := vectortest.Random(r, t, rows, values)
	mend(v)
	return v
}

// randomBatches also repeats batches and their dictionaries. It returns all their rows by column too.
func randomBatches(r *rand.Rand, schema types.Schema) (batches []*vector.Batch, whole []*vector.Vector) {
	for _, f := range schema {
		whole = append(whole, vector.New(f.Type, 0))
	}
	for range r.IntN(6) {
		batch, values := &vector.Batch{Rows: 1 + r.IntN(400)}, pick(r, 1, 5, 40, 100_000)
		for _, f := range schema {
			batch.Columns = append(batch.Columns, randomColumn(r, f.Type, batch.Rows, values))
		}
		for range 1 + r.IntN(2) {
			batches = append(batches, batch)
			for i, column := range batch.Columns {
				whole[i].Append(column)
			}
		}
	}
	return batches, whole
}

func randomOptions(r *rand.Rand) map[string]string {
	options := map[string]string{"compression": pick(r, "snappy", "none", pick(r, codecNames...)), bloomOption: pick(r, "true", "false")}
	for _, name := range []string{
		"parquet.page.row.count.limit", "parquet.page.size", "parquet.block.row.count.limit", "parquet.block.size", "parquet.dictionary.page.size",
	} {
		if r.IntN(3) == 0 {
			options[name] = strconv.Itoa(30 + r.IntN(1000))
		}
	}
	return options
}

// countedMemory is an allocator that hands out dirty blocks and counts those in use.
type countedMemory struct{ blocks, bytes, peak int }

func (m *countedMemory) Alloc(size int) []byte {
	m.blocks, m.bytes = m.blocks+1, m.bytes+size
	m.peak = max(m.peak, m.bytes)
	return bytes.Repeat([]byte{0xa5}, size+8)[:size:size]
}

func (m *countedMemory) Free(block []byte) { m.blocks, m.bytes = m.blocks-1, m.bytes-cap(block) }

// written is a file that the encoder wrote.
type written struct {
	*Table
	file    *memoryFile
	encoder Encoder
	memory  countedMemory
}

func write(tb testing.TB, schema types.Schema, options map[string]string, batches ...*vector.Batch) *written {
	tb.Helper()
	encoding, err := NewEncoding(schema, options)
	if err != nil {
		tb.Fatal(err)
	}
	var out bytes.Buffer
	w := new(written)
	encoder, err := encoding.NewEncoder(&out, &w.memory)
	for i := 0; err == nil && i < len(batches); i++ {
		err = encoder.Write(batches[i])
	}
	if err != nil {
		tb.Fatal(err)
	}
	if err := encoder.Close(); err != nil || w.memory.blocks != 0 {
		tb.Fatalf("Close: %v, with %d blocks still in use", err, w.memory.blocks)
	}
	w.file, w.encoder = &memoryFile{data: out.Bytes()}, encoder.(Encoder)
	if w.Table, err = Open(tb.Context(), w.file.list(), options, nil, nil); err != nil {
		tb.Fatal(err)
	}
	return w
}

// writeColumn writes one column, named v.
func writeColumn(tb testing.TB, v *vector.Vector, options map[string]string) *written {
	tb.Helper()
	return write(tb, types.Schema{{Name: "v", Type: v.Type()}}, options, &vector.Batch{Rows: v.Len(), Columns: []*vector.Vector{v}})
}

func (w *written) expect(tb testing.TB, want ...*vector.Vector) {
	tb.Helper()
	got, err := readAll(tb, w.Table)
	if err != nil {
		tb.Fatal(err)
	}
	for i, column := range want {
		if got[i].Type() != column.Type() || !slices.Equal(vectortest.Rows(got[i]), vectortest.Rows(column)) {
			tb.Fatalf("column %d was written as %s %.200v\nand read as %s %.200v", i, column.Type(), fmt.Sprint(vectortest.Rows(column)), got[i].Type(), fmt.Sprint(vectortest.Rows(got[i])))
		}
	}
}

func eachSeed(t *testing.T, seeds uint64, test func(t *testing.T, r *rand.Rand)) {
	t.Helper()
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

func TestRoundTrip(t *testing.T) {
	eachSeed(t, 200, func(t *testing.T, r *rand.Rand) {
		t.Helper()
		schema := randomSchema(r, 3)
		batches, whole := randomBatches(r, schema)
		w := write(t, schema, randomOptions(r), batches...)
		w.expect(t, whole...)
		if rows := w.encoder.RowCount(); rows != int64(whole[0].Len()) {
			t.Errorf("it counts %d of %d rows", rows, whole[0].Len())
		}
		for c, column := range whole {
			stats, nulls := w.encoder.ColumnStats(c), int64(0)
			for i := range column.Len() {
				if column.IsNull(i) {
					nulls++
				} else if stats.Min != nil && vector.Compare(stats.Min, 0, column, i) > 0 || stats.Max != nil && vector.Compare(stats.Max, 0, column, i) < 0 {
					t.Fatalf("%s is out of bounds", vectortest.Row(column, i))
				}
			}
			if stats.Nulls != nulls {
				t.Errorf("it counts %d of %d NULLs", stats.Nulls, nulls)
			}
		}
	})
}
