package objectstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"gocloud.dev/blob"
	"gocloud.dev/blob/driver"
	"gocloud.dev/blob/memblob"
	"gocloud.dev/gcerrors"

	"github.com/glintsql/glint/storage/files"
)

// flaky is a bucket in memory that counts its reads and misbehaves on demand.
type flaky struct {
	driver.Bucket // the methods that the store does not call
	inner         *blob.Bucket
	reads         atomic.Int64
	// brokenReplies are cut off after one byte. lostReplies are writes that succeed and are then sent again.
	brokenReplies, lostReplies int
	ignoresConditions          bool
}

func newStore(t *testing.T) (*Store, *flaky) {
	t.Helper()
	f := &flaky{inner: memblob.OpenBucket(nil)}
	s := New(Driver{Open: func(context.Context, string) (*blob.Bucket, error) { return blob.NewBucket(f), nil }})
	t.Cleanup(func() { must(t, s.Close()) })
	return s, f
}

func newMemoryStore() *Store { return New(URLs("mem", "")) }

func (*flaky) ErrorCode(err error) gcerrors.ErrorCode { return gcerrors.Code(err) }
func (f *flaky) Close() error                         { return f.inner.Close() }

func (f *flaky) Delete(ctx context.Context, key string, _ *driver.DeleteOptions) error {
	return f.inner.Delete(ctx, key)
}

func (f *flaky) Attributes(ctx context.Context, key string) (*driver.Attributes, error) {
	a, err := f.inner.Attributes(ctx, key)
	if err != nil {
		return nil, err
	}
	return &driver.Attributes{Size: a.Size, ETag: string(a.MD5), Metadata: a.Metadata}, nil
}

type flakyReader struct {
	io.Reader
	inner *blob.Reader
}

func (r flakyReader) Close() error { return r.inner.Close() }
func (flakyReader) As(any) bool    { return false }
func (r flakyReader) Attributes() *driver.ReaderAttributes {
	return &driver.ReaderAttributes{Size: r.inner.Size()}
}

func (f *flaky) NewRangeReader(ctx context.Context, key string, offset, length int64, _ *driver.ReaderOptions) (driver.Reader, error) {
	f.reads.Add(1)
	r, err := f.inner.NewRangeReader(ctx, key, offset, length, nil)
	if f.brokenReplies > 0 {
		f.brokenReplies--
		return flakyReader{io.MultiReader(io.LimitReader(r, 1), iotest.ErrReader(errors.New("connection reset"))), r}, err
	}
	return flakyReader{r, r}, err
}

type flakyWriter struct {
	bytes.Buffer
	put func([]byte) error
}

func (w *flakyWriter) Close() error { return w.put(w.Bytes()) }

func (f *flaky) NewTypedWriter(ctx context.Context, key, _ string, o *driver.WriterOptions) (driver.Writer, error) {
	options := &blob.WriterOptions{Metadata: o.Metadata, IfNotExist: o.IfNotExist && !f.ignoresConditions}
	return &flakyWriter{put: func(data []byte) error {
		err := f.inner.WriteAll(ctx, key, data, options)
		if err == nil && f.lostReplies > 0 {
			f.lostReplies--
			err = f.inner.WriteAll(ctx, key, data, options)
		}
		return err
	}}, nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func putRandom(t *testing.T, s *Store, seed byte) ([]byte, files.Handle) {
	t.Helper()
	data := make([]byte, 3*windowBytes+17)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	must(t, s.Put(t.Context(), "b/f", data))
	h, err := s.Open(t.Context(), "b/f")
	must(t, err)
	return data, h
}

func TestRangedReads(t *testing.T) {
	s, _ := newStore(t)
	data, h := putRandom(t, s, 1)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		offset, size := random.IntN(len(data)+10), random.IntN(1<<random.IntN(22))
		got, want := make([]byte, size), data[min(offset, len(data)):min(offset+size, len(data))]
		n, err := h.ReadAt(got, int64(offset))
		if !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (n < size) {
			t.Fatalf("%d bytes at %d: got %d, %v", size, offset, n, err)
		}
	}
}

func TestSmallReadsShareRequests(t *testing.T) {
	s, f := newStore(t)
	_, h := putRandom(t, s, 1)
	for offset := int64(0); offset < windowBytes; offset += 1024 {
		for column := range int64(3) {
			_, err := h.ReadAt(make([]byte, 1024), column*windowBytes+offset)
			must(t, err)
		}
	}
	if n := f.reads.Load(); n != 3 {
		t.Errorf("%d requests, want 3", n)
	}
}

func TestBrokenRepliesAreResumed(t *testing.T) {
	s, f := newStore(t)
	data, h := putRandom(t, s, 1)
	got := make([]byte, len(data))
	f.brokenReplies = attempts - 1
	if _, err := h.ReadAt(got, 0); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got other bytes, or %v", err)
	}
	f.brokenReplies = attempts
	if _, err := h.ReadAt(got, 0); err == nil || !strings.Contains(err.Error(), "connection reset") {
		t.Errorf("got %v", err)
	}
}

func TestReplacedObjectIsAnError(t *testing.T) {
	s, _ := newStore(t)
	_, h := putRandom(t, s, 1)
	putRandom(t, s, 2)
	if _, err := h.ReadAt(make([]byte, 1), 0); !errors.Is(err, errReplaced) {
		t.Errorf("got %v", err)
	}
}

func TestPutIfAbsentHasOneWinner(t *testing.T) {
	s := newMemoryStore()
	var wg sync.WaitGroup
	var winners atomic.Int64
	for i := range 8 {
		wg.Go(func() {
			if err := s.PutIfAbsent(t.Context(), "b/log/1", []byte{byte(i)}); err == nil {
				winners.Add(1)
			} else if !errors.Is(err, fs.ErrExist) {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if entries, err := s.ReadDir(t.Context(), "b/log"); winners.Load() != 1 || len(entries) != 1 {
		t.Errorf("%d winners, and %v, %v", winners.Load(), entries, err)
	}
}

func TestPutIfAbsentKnowsItsOwnWrite(t *testing.T) {
	s, f := newStore(t)
	f.lostReplies = 2
	must(t, s.PutIfAbsent(t.Context(), "b/1", []byte("same")))
	if err := s.PutIfAbsent(t.Context(), "b/1", []byte("same")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}

func TestStoreThatIgnoresConditionsIsRefused(t *testing.T) {
	s, f := newStore(t)
	f.ignoresConditions = true
	must(t, s.Put(t.Context(), "b/1", []byte("old")))
	err := s.PutIfAbsent(t.Context(), "b/1", []byte("new"))
	if kept, _ := files.ReadAll(t.Context(), s, "b/1"); string(kept) != "old" || err == nil || errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, and the object holds %q", err, kept)
	}
}

func TestListing(t *testing.T) {
	s, ctx := newMemoryStore(), t.Context()
	for i := range pageKeys + 1 {
		must(t, s.Put(ctx, fmt.Sprintf("b/d/%04d", i), []byte{1}))
	}
	for _, key := range []string{"d/z", "d/z/", "d/z/f", "d/z-1", "d/"} {
		must(t, s.buckets["b"].WriteAll(ctx, key, nil, nil))
	}
	entries, err := s.ReadDir(ctx, "b/d/")
	must(t, err)
	if got := fmt.Sprint(len(entries), entries[pageKeys:]); got != "1003 [- 1000 d z/ - z-1]" {
		t.Errorf("got %s", got)
	}
	for _, entry := range entries[pageKeys:] {
		listed, _ := entry.Info()
		if stated, err := s.Stat(ctx, "b/d/"+entry.Name()); stated != listed {
			t.Errorf("listed as %v, but Stat gives %v, %v", listed, stated, err)
		}
	}
	if _, err := s.Stat(ctx, "b/d/0"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the start of a name: got %v", err)
	}
	if _, err := s.Stat(ctx, "b?endpoint=x/d"); err == nil || !strings.Contains(err.Error(), "a bucket's name") {
		t.Errorf("a bucket with parameters: got %v", err)
	}
}

func TestCreateRenameRemove(t *testing.T) {
	s, ctx := newMemoryStore(), t.Context()
	abandoned, abandon := context.WithCancel(ctx)
	defer abandon()
	for path, ctx := range map[string]context.Context{"b/kept": ctx, "b/abandoned": abandoned} {
		w, err := s.Create(ctx, path)
		must(t, err)
		_, err = io.WriteString(w, "text")
		must(t, err)
		if ctx == abandoned {
			abandon()
		}
		if err := w.Close(); (err != nil) != (ctx == abandoned) {
			t.Errorf("closing %s: %v", path, err)
		}
	}
	must(t, s.Rename(ctx, "b/kept", "b/d/moved"))
	must(t, s.Rename(ctx, "b/d/moved", "other/d/moved"))
	if got, err := files.ReadAll(ctx, s, "other/d/moved"); string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
	must(t, files.RemoveAll(ctx, s, "other/d"))
	for _, bucket := range []string{"b", "other"} {
		if entries, err := s.ReadDir(ctx, bucket); entries != nil || err != nil {
			t.Errorf("%s holds %v, %v", bucket, entries, err)
		}
	}
}
