package text

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/formattest"
	"github.com/glintsql/glint/storage/internal/textfile"
)

var open formattest.Open = func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
	return Open(ctx, list, d)
}

func TestLinesReadBackAcrossWindowsAndSplits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	lines := vector.New(types.String, 0)
	for range 100_000 {
		lines.AppendText(strings.Repeat("é", r.IntN(4)))
	}
	lines.AppendText(strings.Repeat("x", 3*textfile.WindowBytes))
	batch := &vector.Batch{Rows: lines.Len(), Columns: []*vector.Vector{lines}}
	want := formattest.Rows(batch)
	for _, lineEnd := range []string{"\n", "\r\n", "\r", ";;"} {
		d := catalog.Descriptor{Schema: types.Schema{{Name: "line", Type: types.String}}, Options: map[string]string{"lineSep": lineEnd}}
		e, err := NewEncoding(d)
		if err != nil {
			t.Fatal(err)
		}
		if lineEnd != ";;" {
			d.Options = nil
		}
		if got, err := open.Read(t.Context(), formattest.List(t, "", formattest.Write(t, e, batch)), d); !slices.Equal(got, want) {
			t.Errorf("%q: read %d lines of %d, or other ones: %v", lineEnd, len(got), len(want), err)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for want, content := range map[sqlerr.Class][]byte{
		sqlerr.LimitExceeded: make([]byte, textfile.MaxRecordBytes+1), sqlerr.FailedReadFile: []byte("ok\ncaf\xe9\n"),
	} {
		if err := open.Survive(t, content, catalog.Descriptor{}); sqlerr.ClassOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATruncatedArchiveIsAnError(t *testing.T) {
	for _, codec := range []string{"gzip", "zstd"} {
		e, err := NewEncoding(catalog.Descriptor{Schema: types.Schema{{Name: "line", Type: types.String}}, Options: map[string]string{"compression": codec}})
		if err != nil {
			t.Fatal(err)
		}
		file := formattest.Write(t, e, &vector.Batch{Rows: 2, Columns: []*vector.Vector{vector.OfText(types.String, "a", "b")}})
		for size := 1; size < len(file); size++ {
			if _, err := open.Read(t.Context(), formattest.List(t, e.Extension, file[:size]), catalog.Descriptor{}); sqlerr.ClassOf(err) != sqlerr.FailedReadFile {
				t.Errorf("%s, %d bytes: got %v", codec, size, err)
			}
		}
	}
}
