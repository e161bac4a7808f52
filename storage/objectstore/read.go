package objectstore

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"gocloud.dev/blob"

	"github.com/glintsql/glint/storage/files"
)

const (
	// windowBytes is the least that is fetched: a request's delay is about the time that this takes to arrive.
	windowBytes = 1 << 20
	// maxWindows are kept for each open file, since a Parquet reader advances through its columns in turn.
	maxWindows = 32

	attempts   = 4
	firstPause = 50 * time.Millisecond
)

var errReplaced = errors.New("it was replaced while it was being read")

// handle reads one version of an object.
type handle struct {
	object
	ctx     context.Context
	version *blob.Attributes
	etag    func(*blob.Reader) string

	// mu is held while a window is fetched, so that neighbouring reads share the request.
	mu      sync.Mutex
	windows []window // the last used is last
}

type window struct {
	offset int64
	data   []byte
}

// Open implements files.FileSystem. Reads end when ctx does.
func (s *Store) Open(ctx context.Context, location string) (files.Handle, error) {
	o, err := s.locate(ctx, location)
	if err != nil {
		return nil, err
	}
	version, err := o.bucket.Attributes(ctx, o.key)
	if err != nil {
		return nil, o.fail("open", err)
	}
	return &handle{object: o, ctx: ctx, version: version, etag: s.driver.ETag}, nil
}

func (h *handle) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, h.fail("read", fs.ErrInvalid)
	}
	n = int(max(0, min(int64(len(p)), h.version.Size-offset)))
	if n >= windowBytes {
		err = h.fetch(p[:n], offset)
	} else {
		err = h.readWindows(p[:n], offset)
	}
	switch {
	case err != nil:
		return 0, h.fail("read", err)
	case n < len(p):
		return n, io.EOF
	}
	return n, nil
}

func (h *handle) readWindows(p []byte, offset int64) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for len(p) > 0 {
		var w window
		if i := slices.IndexFunc(h.windows, func(w window) bool { return w.offset <= offset && offset < w.end() }); i >= 0 {
			w = h.windows[i]
			h.windows = slices.Delete(h.windows, i, i+1)
		} else {
			// A window at the end reaches back, to take in a footer along with its length.
			size := min(windowBytes, h.version.Size)
			w = window{min(offset, h.version.Size-size), make([]byte, size)}
			if err := h.fetch(w.data, w.offset); err != nil {
				return err
			}
		}
		n := copy(p, w.data[offset-w.offset:])
		if p, offset = p[n:], offset+int64(n); len(p) == 0 { // a window that a read has run through is done with
			h.windows = append(slices.Delete(h.windows, 0, len(h.windows)/maxWindows), w)
		}
	}
	return nil
}

func (w window) end() int64 { return w.offset + int64(len(w.data)) }

// fetch fills p. The SDKs retry a request that fails, so this resumes only a reply that breaks off.
func (h *handle) fetch(p []byte, offset int64) error {
	for attempt := 1; ; attempt++ {
		r, err := h.bucket.NewRangeReader(h.ctx, h.key, offset, int64(len(p)), nil)
		if err != nil {
			if errors.Is(h.checkVersion(), errReplaced) { // a shorter one has no such range
				return errReplaced
			}
			return err
		}
		if r.Size() != h.version.Size || h.etag != nil && h.etag(r) != h.version.ETag {
			_ = r.Close()
			return errReplaced
		}
		n, err := io.ReadFull(r, p)
		_ = r.Close()
		switch {
		case err == nil && h.etag == nil:
			return h.checkVersion()
		case err == nil, attempt == attempts, !pause(h.ctx, attempt):
			return err
		}
		p, offset = p[n:], offset+int64(n)
	}
}

func (h *handle) checkVersion() error {
	now, err := h.bucket.Attributes(h.ctx, h.key)
	if err == nil && (now.ETag != h.version.ETag || !now.ModTime.Equal(h.version.ModTime)) {
		return errReplaced
	}
	return err
}

// pause waits after a failed attempt, and reports whether ctx allows another.
func pause(ctx context.Context, attempt int) bool {
	select {
	case <-time.After(firstPause << (2 * (attempt - 1))):
		return true
	case <-ctx.Done():
		return false
	}
}

func (*handle) Close() error { return nil }
