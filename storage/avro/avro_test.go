package avro

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/formattest"
)

var (
	open formattest.Open = func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
		return NewOpener(1).Open(ctx, list, d)
	}
	allTypes = append(slices.Clone(vectortest.Types), types.Date, types.Timestamp, types.TimestampNTZ, types.YearMonth, types.DayTime)
	codecs   = []map[string]string{nil, {"compression": "uncompressed"}, {"compression": "deflate"}, {"compression": "zstandard"}}
)

func TestRoundTrip(t *testing.T) { open.RoundTrip(t, NewEncoding, allTypes, codecs...) }

func sample(tb testing.TB, options map[string]string) []byte {
	tb.Helper()
	schema, batches := formattest.Random(rand.New(rand.NewPCG(3, 0)), vectortest.Types[7:], 6)
	e, err := NewEncoding(catalog.Descriptor{Schema: schema[:2], Options: options})
	if err != nil {
		tb.Fatal(err)
	}
	for _, batch := range batches {
		batch.Columns = batch.Columns[:2]
	}
	return formattest.Write(tb, e, batches...)
}

func TestDamage(t *testing.T) {
	for _, options := range codecs {
		if readable := open.Damage(t, sample(t, options)); len(readable) != 1 {
			t.Errorf("%v: only the header alone is a whole file, but so were the lengths %v", options, readable)
		}
	}
}

// container returns a file of one block.
func container(schema string, records int64, block ...byte) []byte {
	file := appendBytes(appendBytes(binary.AppendVarint([]byte(magic), 1), []byte("avro.schema")), []byte(schema))
	return slices.Concat(file, []byte("\x00a sync of sixteen"[:17]), appendBytes(binary.AppendVarint(nil, records), block), []byte("a sync of sixteen"[:16]))
}

func TestImpossibleClaimsAreRefused(t *testing.T) {
	doubling := `{"type":"record","name":"t0","fields":[]}`
	for i := range 30 {
		doubling = fmt.Sprintf(`{"type":"record","name":"t%d","fields":[{"name":"a","type":%s},{"name":"b","type":"t%d"}]}`, i+1, doubling, i)
	}
	for want, file := range map[string][]byte{
		"claims more":   container(`"null"`, 1<<40),
		"more values":   container(`{"type":"array","items":"null"}`, 1, binary.AppendVarint(nil, 1<<40)...),
		"past the end":  container(`"string"`, 1, binary.AppendVarint(nil, 1<<40)...),
		"more than its": container(`"int"`, 1, 2, 2),
		"out of range":  container(`"int"`, 1, binary.AppendVarint(nil, 1<<40)...),
		"holds itself":  container(`{"type":"record","name":"a.list","fields":[{"name":"next","type":["null","list"]}]}`, 0),
		"100000 types":  container(doubling, 0),
	} {
		if err := open.Survive(t, file, catalog.Descriptor{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFilesAreMergedByName(t *testing.T) {
	record := func(fields string) string {
		return `{"type":"record","name":"r","fields":[{"name":"s","type":{"type":"array","items":{"type":"record","name":"e","fields":[` + fields + `]}}}]}`
	}
	list := formattest.List(t, "", container(record(`{"name":"n","type":"int"}`), 1, 2, 14, 0),
		container(record(`{"name":"b","type":"boolean"},{"name":"N","type":"long"}`), 1, 2, 1, 16, 0))
	element := types.Struct(types.Field{Name: "n", Type: types.BigInt}, types.Field{Name: "b", Type: types.Boolean})
	want := vector.New(types.Array(element), 2)
	want.Elements().Resize(2)
	want.Elements().BorrowField(0, vector.Of[int64](types.BigInt, 7, 8))
	want.Elements().BorrowField(1, vector.Of(types.Boolean, false, true))
	want.Elements().Fields()[1].SetNull(0)
	copy(want.Spans(), []vector.Span{{Start: 0, Len: 1}, {Start: 1, Len: 1}})
	if got, err := open.Read(t.Context(), list, catalog.Descriptor{}); !slices.Equal(got, formattest.Rows(&vector.Batch{Rows: 2, Columns: []*vector.Vector{want}})) {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, options := range codecs {
		f.Add(sample(f, options))
	}
	f.Add(container(`{"type":"map","values":["null","float",{"type":"enum","name":"e","symbols":["A"]}]}`, 1, 2, 2, 'k', 4, 0, 0))
	f.Fuzz(func(t *testing.T, content []byte) { _ = open.Survive(t, content, catalog.Descriptor{}) })
}
