package files_test

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

func eachWritable(t *testing.T, test func(t *testing.T, system files.Writable, root string)) {
	t.Helper()
	t.Run("local", func(t *testing.T) { test(t, files.Schemes{}, "file://"+t.TempDir()) })
	t.Run("memory", func(t *testing.T) { test(t, files.Schemes{"mem": new(files.Memory)}, "mem://root") })
}

func wantContent(t *testing.T, system files.FileSystem, path, want string) {
	t.Helper()
	if got, err := files.ReadAll(t.Context(), system, path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestWritableMovesAndRemoves(t *testing.T) {
	eachWritable(t, func(t *testing.T, system files.Writable, root string) {
		t.Helper()
		ctx, first, second := t.Context(), files.Join(root, "a", "b", "first"), files.Join(root, "c", "second")
		w, err := system.Create(ctx, first)
		if err != nil {
			t.Fatal(err)
		}
		_, err = w.Write([]byte("new"))
		if err := errors.Join(err, w.Close(), system.Put(ctx, second, []byte("older")), system.Put(ctx, second, []byte("old"))); err != nil {
			t.Fatal(err)
		}
		wantContent(t, system, second, "old")
		if err := system.Rename(ctx, first, second); err != nil {
			t.Fatal(err)
		}
		if err := system.Rename(ctx, first, second); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("moving a file twice gave %v", err)
		}
		if err := system.Remove(ctx, files.Dir(second)); err == nil {
			t.Error("a folder was removed with its file")
		}
		wantContent(t, system, second, "new")
		if err := errors.Join(system.Remove(ctx, first), files.RemoveAll(ctx, system, root)); err != nil {
			t.Fatal(err)
		}
		if _, err := system.Stat(ctx, root); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the removed folder gave %v", err)
		}
	})
}

func TestCanceledFileFailsToClose(t *testing.T) {
	eachWritable(t, func(t *testing.T, system files.Writable, root string) {
		t.Helper()
		ctx, cancel := context.WithCancel(t.Context())
		w, err := system.Create(ctx, files.Join(root, "file"))
		if cancel(); err != nil {
			t.Fatal(err)
		}
		if err := w.Close(); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestPutIfAbsentHasOneWinner(t *testing.T) {
	eachWritable(t, func(t *testing.T, system files.Writable, root string) {
		t.Helper()
		var group sync.WaitGroup
		var winners atomic.Int32
		path := files.Join(root, "log", "1")
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			group.Go(func() {
				if err := system.PutIfAbsent(t.Context(), path, []byte(name)); err == nil {
					winners.Add(1)
					wantContent(t, system, path, name)
				} else if !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if entries, err := system.ReadDir(t.Context(), files.Dir(path)); winners.Load() != 1 || len(entries) != 1 {
			t.Errorf("%d callers won, and left %v, %v", winners.Load(), entries, err)
		}
	})
}

func TestSchemesReadAnFS(t *testing.T) {
	system := files.Schemes{"app": files.FromFS(fstest.MapFS{"data/k=1/a.csv": {Data: []byte("x")}})}
	for _, path := range []string{"app://data", "APP://data/*/*.csv", "app://*/k=1/"} {
		list, err := files.List(t.Context(), system, path)
		if err != nil || len(list) != 1 || list[0].Path != "app://data/k=1/a.csv" {
			t.Fatalf("%s gave %v, %v", path, list, err)
		}
		wantContent(t, system, list[0].Path, "x")
	}
	for _, path := range []string{"app://data/b.csv", "other://b.csv"} {
		if err := system.Put(t.Context(), path, nil); !errors.Is(err, sqlerr.UnsupportedFeature) {
			t.Errorf("writing %s gave %v", path, err)
		}
	}
}

func TestJoinKeepsSchemes(t *testing.T) {
	for location, want := range map[string]string{
		"s3://bucket//a/": "s3://bucket/a/x",
		"s3://":           "s3://x",
		"file:///tmp":     filepath.FromSlash("/tmp/x"),
		"file:/tmp":       filepath.FromSlash("/tmp/x"),
		"at=12:/b":        filepath.FromSlash("at=12:/b/x"),
	} {
		if got := files.Join(location, "x"); got != want {
			t.Errorf("%s gave %s, want %s", location, got, want)
		}
	}
}
