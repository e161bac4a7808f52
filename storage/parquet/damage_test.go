package parquet

import (
	"bytes"
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// readDamaged reads some rows of whatever data holds, with little memory. If that fails, the
// error must have the right class and name the file.
func readDamaged(t *testing.T, data []byte) (err error) {
	t.Helper()
	enough := errors.New("enough rows")
	table, err := openBytes(t, data, nil)
	if err == nil {
		for i := range table.schema {
			table.ColumnStats(i)
		}
		options := catalog.ReadOptions{Columns: allColumns(table), BatchRows: 200, Allocator: &budget{left: 64 << 20}}
		err = scan(t, table, options, func(r catalog.Reader, first, n int) error {
			for i := range table.schema {
				rows := [][]int32{nil, {int32(n - 1)}}[(i+first/200)%2]
				values, err := r.Column(i, rows)
				if err != nil {
					return err
				}
				vector.Hash(make([]uint64, n), values.Clone()) // this follows every code and span
			}
			if first > 5000 {
				return enough
			}
			return nil
		})
	}
	if err != nil && !errors.Is(err, enough) && (!errors.Is(err, sqlerr.FailedReadFile) || !strings.Contains(err.Error(), "made.parquet")) {
		t.Fatalf("got the error %v", err)
	}
	return err
}

func TestDamageIsNamed(t *testing.T) {
	ints := required(format.Type_INT32)
	summed := plainPage[int32](1, 2)
	summed[0].checksum = new(int32(crc32.ChecksumIEEE(summed[0].body)))
	if err := readDamaged(t, draft{column: ints, pages: summed}.bytes(t)); err != nil {
		t.Fatal(err)
	}
	summed[0].body[0]++
	dictionary := draftPage{dictionary: true, values: 2, body: littleEndian[int32](10, 20)}
	thirdEntry := draftPage{values: 1, encoding: format.Encoding_RLE_DICTIONARY, body: []byte{2, 2, 2}}
	edited := func(edit func(*format.ColumnMetaData)) []byte {
		return draft{column: ints, pages: plainPage[int32](1), edit: func(m *format.FileMetaData) { edit(m.RowGroups[0].Columns[0].MetaData) }}.bytes(t)
	}
	for want, data := range map[string][]byte{
		"too short":                  nil,
		"of another format":          []byte("id,name\n1,Ada\n2,Grace\n"),
		"longer than the file":       []byte("PAR1....\xff\xff\xff\x7fPAR1"),
		"encrypted":                  []byte("PARE....\x04\x00\x00\x00PARE"),
		"footer is damaged":          []byte("PAR1\x29\xfc\xff\xff\xff\x3f\x06\x00\x00\x00PAR1"),
		"checksum":                   draft{column: ints, pages: summed}.bytes(t),
		"past the end of its dict":   draft{column: ints, pages: []draftPage{dictionary, thirdEntry}}.bytes(t),
		"dictionary page is missing": draft{column: ints, pages: []draftPage{thirdEntry}}.bytes(t),
		"fewer values":               draft{column: required(format.Type_BYTE_ARRAY), pages: plainPage[int32](math.MaxInt32)}.bytes(t),
		"outside the file":           edited(func(m *format.ColumnMetaData) { m.TotalCompressedSize = 1 << 40 }),
		"2 values in a row group":    edited(func(m *format.ColumnMetaData) { m.NumValues = 2 }),
		"codec LZO is not supported": edited(func(m *format.ColumnMetaData) { m.Codec = format.CompressionCodec_LZO }),
		"a ZSTD page is damaged":     edited(func(m *format.ColumnMetaData) { m.Codec = format.CompressionCodec_ZSTD }),
	} {
		if err := readDamaged(t, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func sampleBytes(tb testing.TB) (contents [][]byte) {
	tb.Helper()
	for _, path := range samplePaths(tb) {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		contents = append(contents, data)
	}
	return contents
}

func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, sound := range sampleBytes(t) {
		for range 60 {
			data := bytes.Clone(sound)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = []byte{0, 0x7f, 0xff, byte(random.Uint32())}[random.IntN(4)]
			}
			_ = readDamaged(t, data) // some damage cannot be seen
		}
		if readDamaged(t, sound[:random.IntN(len(sound))]) == nil {
			t.Error("a file that was cut short was read")
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, data := range sampleBytes(f) {
		if len(data) < 8<<10 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		defer func() { // a file may truly hold more than the budget
			if recovered := recover(); recovered != nil && !errors.Is(sqlerr.FromPanic(recovered, nil), sqlerr.UnableToAcquireMemory) {
				panic(recovered)
			}
		}()
		_ = readDamaged(t, data)
	})
}
