// Package objectstore makes a file system of the buckets that gocloud.dev/blob opens: S3, Google Cloud
// Storage, Azure Blob Storage and others. It links no cloud's SDK: the program imports the drivers that it wants.
//
//	import _ "gocloud.dev/blob/s3blob"
//
//	s3 := objectstore.New(objectstore.URLs("s3", "region=eu-west-1"))
//	defer s3.Close()
//	engine, err := glint.Open(glint.Config{FileSystems: map[string]files.FileSystem{"s3": s3}})
package objectstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Driver is how a [Store] reaches one cloud.
type Driver struct {
	// Open is called when a path first names a bucket.
	Open func(ctx context.Context, bucket string) (*blob.Bucket, error)
	// ETag, unless nil, returns the entity tag of the object that a reader reads, as [blob.Attributes]
	// spells it. Without it, each read is followed by a request that checks the object's version.
	ETag func(*blob.Reader) string
}

// URLs returns the driver that opens "scheme://bucket?parameters" with [blob.OpenBucket].
func URLs(scheme, parameters string) Driver {
	return Driver{Open: func(ctx context.Context, bucket string) (*blob.Bucket, error) {
		return blob.OpenBucket(ctx, scheme+"://"+bucket+"?"+parameters)
	}}
}

// Store is a [github.com/glintsql/glint/storage/files.Writable] whose paths are "bucket/key".
// A folder exists while some key starts with its name and a slash.
type Store struct {
	driver Driver

	mu      sync.Mutex
	buckets map[string]*bucket // nil once closed
}

type bucket struct {
	*blob.Bucket
	// conditional says that the bucket has been seen to honour a conditional write.
	conditional atomic.Bool
}

// New returns a store. It looks for no credentials and makes no request until a path is used.
func New(driver Driver) *Store { return &Store{driver: driver, buckets: map[string]*bucket{}} }

// Close closes the buckets. It comes after the closing of the engines that use the store.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.buckets {
		err = errors.Join(err, b.Close())
	}
	s.buckets = nil
	return err
}

// bucketName keeps a path from adding credentials or an endpoint to a driver's URL.
var bucketName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// object is a key in a bucket, which need not exist. The empty key is the bucket's root.
type object struct {
	bucket    *bucket
	key, path string
}

func (s *Store) locate(ctx context.Context, location string) (object, error) {
	name, key, _ := strings.Cut(location, "/")
	o := object{key: path.Clean("/" + key)[1:], path: location}
	if !bucketName.MatchString(name) { // the path is not shown, since it may have a secret key
		return o, sqlerr.InvalidOptions.New("a bucket's name has only letters, digits, dots, hyphens and underscores, and no credentials")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buckets == nil {
		return o, o.fail("open", fs.ErrClosed)
	}
	if s.buckets[name] == nil {
		// Drivers keep the context, to refresh their credentials with.
		opened, err := s.driver.Open(context.WithoutCancel(ctx), name)
		if err != nil {
			return o, o.fail("open", err)
		}
		s.buckets[name] = &bucket{Bucket: opened}
	}
	o.bucket = s.buckets[name]
	return o, nil
}

// fail gives err the form of a file system's errors.
func (o object) fail(op string, err error) error {
	if err == nil {
		return nil
	}
	if notFound(err) {
		err = fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	}
	return &fs.PathError{Op: op, Path: o.path, Err: err}
}

func notFound(err error) bool { return gcerrors.Code(err) == gcerrors.NotFound }
