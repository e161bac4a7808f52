package objectstore

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

const (
	contentType = "application/octet-stream"
	// writerKey is the metadata by which a conditional write knows its own object.
	writerKey = "glintwriter"
	// maxCopyBytes is the most that S3 copies in one request.
	maxCopyBytes = 5 << 30
)

// Create implements files.Writable. The object shows, whole, when Close succeeds.
func (s *Store) Create(ctx context.Context, location string) (io.WriteCloser, error) {
	o, err := s.locate(ctx, location)
	if err != nil {
		return nil, err
	}
	// Each part in flight is a buffer, and many files are written at once.
	w, err := o.bucket.NewWriter(ctx, o.key, &blob.WriterOptions{ContentType: contentType, MaxConcurrency: 2})
	if err != nil {
		return nil, o.fail("create", err)
	}
	return w, nil
}

// Put implements files.Writable.
func (s *Store) Put(ctx context.Context, location string, data []byte) error {
	o, err := s.locate(ctx, location)
	if err != nil {
		return err
	}
	return o.fail("put", o.bucket.WriteAll(ctx, o.key, data, &blob.WriterOptions{ContentType: contentType}))
}

// PutIfAbsent implements files.Writable, by a conditional write. It refuses a store that ignores the condition.
func (s *Store) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	o, err := s.locate(ctx, location)
	if err != nil {
		return err
	}
	if err := o.checkConditional(ctx); err != nil {
		return o.fail("put", err)
	}
	return o.fail("put", o.putIfAbsent(ctx, data))
}

func (o object) putIfAbsent(ctx context.Context, data []byte) error {
	writer := rand.Text()
	options := &blob.WriterOptions{ContentType: contentType, IfNotExist: true, Metadata: map[string]string{writerKey: writer}}
	for attempt := 1; ; attempt++ {
		err := o.bucket.WriteAll(ctx, o.key, data, options)
		if err == nil {
			return nil
		}
		// The error alone does not tell who won. When a reply is lost, the SDK's retry is refused
		// because of our own object; and S3 refuses a write while another, which may yet fail, is in flight.
		found, lookErr := o.bucket.Attributes(ctx, o.key)
		switch {
		case lookErr == nil && found.Metadata[writerKey] == writer:
			return nil
		case lookErr == nil:
			return fs.ErrExist
		case gcerrors.Code(err) != gcerrors.FailedPrecondition, attempt == attempts, !pause(ctx, attempt):
			return err
		}
	}
}

// checkConditional tries the condition on a scratch object, once for each bucket. Some stores that
// speak S3's protocol overwrite in spite of it, and would lose commits.
func (o object) checkConditional(ctx context.Context) error {
	if o.bucket.conditional.Load() {
		return nil
	}
	probe := object{bucket: o.bucket, key: path.Join(path.Dir(o.key), ".glint-probe-"+rand.Text())}
	if err := probe.putIfAbsent(ctx, []byte{1}); err != nil {
		return err
	}
	err := probe.putIfAbsent(ctx, []byte{2})
	_ = o.bucket.Delete(context.WithoutCancel(ctx), probe.key) // one that stays is hidden from queries
	if errors.Is(err, fs.ErrExist) {
		o.bucket.conditional.Store(true)
		return nil
	}
	if err == nil {
		err = errors.New("the store ignores conditional writes, without which a commit is not safe")
	}
	return err
}

// Rename implements files.Writable, by copying and then removing.
func (s *Store) Rename(ctx context.Context, from, to string) error {
	source, err := s.locate(ctx, from)
	if err != nil {
		return err
	}
	target, err := s.locate(ctx, to)
	if err != nil {
		return err
	}
	a, err := source.bucket.Attributes(ctx, source.key)
	switch {
	case err != nil:
	case source.bucket == target.bucket && source.key == target.key:
		return nil
	// The S3 driver sends a space in the source of a copy as +, which servers read in different ways.
	case source.bucket == target.bucket && a.Size <= maxCopyBytes && !strings.Contains(source.key, " "):
		err = source.bucket.Copy(ctx, target.key, source.key, nil)
	default:
		err = source.streamTo(ctx, target)
	}
	if err == nil {
		err = source.remove(ctx, source.key)
	}
	return source.fail("rename", err)
}

func (o object) streamTo(ctx context.Context, target object) error {
	r, err := o.bucket.NewReader(ctx, o.key, nil)
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // it is only read
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	w, err := target.bucket.NewWriter(ctx, target.key, &blob.WriterOptions{ContentType: contentType})
	if err != nil {
		return err
	}
	if _, err = io.Copy(w, r); err != nil {
		abandon()
	}
	return errors.Join(err, w.Close())
}

// Remove implements files.Writable. It leaves a folder that is not empty as it is.
func (s *Store) Remove(ctx context.Context, location string) error {
	o, err := s.locate(ctx, location)
	if err != nil || o.key == "" {
		return err
	}
	if err := o.bucket.Delete(ctx, o.key); !notFound(err) {
		return o.fail("remove", err)
	}
	marker := o.key + "/"
	first, _, err := o.bucket.ListPage(ctx, blob.FirstPageToken, 2, o.children())
	if err == nil && (len(first) == 0 || len(first) == 1 && first[0].Key == marker) {
		err = o.remove(ctx, marker)
	}
	return o.fail("remove", err)
}

func (o object) remove(ctx context.Context, key string) error {
	if err := o.bucket.Delete(ctx, key); !notFound(err) {
		return err
	}
	return nil
}
