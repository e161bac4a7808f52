package csv

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/formattest"
)

var openWritten formattest.Open = func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
	return new(Opener).Open(ctx, list, d)
}

func TestWrittenFilesReadBack(t *testing.T) {
	flat := slices.DeleteFunc(slices.Clone(vectortest.Types), func(t types.Type) bool { return t.IsNested() || t == types.String })
	openWritten.RoundTrip(t, NewEncoding, flat, nil, map[string]string{"compression": "zstd", "sep": "."},
		map[string]string{"quoteAll": "true", "nullValue": "NA", "header": "false", "lineSep": "\r\n"})
}

func TestDefaultsKeepEveryValue(t *testing.T) {
	texts := vector.OfText(types.String, " a ", "", "null", `say "hi", \`, "two\r\nlines", " ", "x;y", "\uFEFF#")
	times := vector.Of[int64](types.Timestamp, 0, 1, 0, -1, 1_500_000, 253402300799999999, -62135596800000000, 1000)
	texts.SetNull(2)
	times.SetNull(2)
	batch := &vector.Batch{Rows: texts.Len(), Columns: []*vector.Vector{texts, times}}
	schema := types.Schema{{Name: "s", Type: types.String}, {Name: "at", Type: types.Timestamp}}
	// East of Greenwich the latest time falls in the year 10000, which is read but not inferred.
	for zone, declared := range map[string]types.Schema{"UTC": nil, "Asia/Kathmandu": schema} {
		e, err := NewEncoding(catalog.Descriptor{Schema: schema, TimeZone: zone})
		if err != nil {
			t.Fatal(err)
		}
		file := formattest.Write(t, e, batch)
		if got, err := openWritten.Read(t.Context(), formattest.List(t, e.Extension, file), catalog.Descriptor{Schema: declared}); !slices.Equal(got, formattest.Rows(batch)) {
			t.Errorf("%s\nread back as %q, %v", file, got, err)
		}
		if want := "s,at\n a ,1970-01-01T00:00:00.000Z\n\"\",1970-01-01T00:00:00.000001Z\n,\n\"say \"\"hi\"\", \\\","; zone == "UTC" && !strings.HasPrefix(string(file), want) {
			t.Errorf("got %q, want it to start with %q", file, want)
		}
	}
}

func TestALoneNullIsRefused(t *testing.T) {
	e, err := NewEncoding(catalog.Descriptor{Schema: types.Schema{{Name: "s", Type: types.String}}})
	if err != nil {
		t.Fatal(err)
	}
	encoder, err := e.NewEncoder(io.Discard, nil)
	if err == nil {
		err = encoder.Write(&vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.Null(types.String)}})
	}
	if sqlerr.ClassOf(err) != sqlerr.InvalidOptions {
		t.Errorf("got %v", err)
	}
}
