package objectstore

import (
	"context"
	"hash/crc32"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"gocloud.dev/blob"
)

// pageKeys is the most that S3 lists at a time.
const pageKeys = 1000

type info struct {
	name    string
	size    int64
	modTime time.Time
	mode    fs.FileMode
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.mode }
func (i info) ModTime() time.Time { return i.modTime }
func (i info) IsDir() bool        { return i.mode.IsDir() }
func (info) Sys() any             { return nil }

// fileInfo gives a time that tells versions apart, which caches rely on. Listings and single
// requests agree only to the second, so the part below a millisecond comes from the content's digest.
func fileInfo(name string, size int64, modTime time.Time, md5 []byte) info {
	fraction := time.Duration(crc32.ChecksumIEEE(md5)) % time.Millisecond
	return info{name: name, size: size, modTime: modTime.Truncate(time.Second).Add(fraction)}
}

// Stat implements files.FileSystem.
func (s *Store) Stat(ctx context.Context, location string) (fs.FileInfo, error) {
	o, err := s.locate(ctx, location)
	if err != nil {
		return nil, err
	}
	var file fs.FileInfo
	if o.key != "" {
		a, err := o.bucket.Attributes(ctx, o.key)
		if err == nil {
			file = fileInfo(path.Base(o.key), a.Size, a.ModTime, a.MD5)
		} else if !notFound(err) {
			return nil, o.fail("stat", err)
		}
	}
	if file != nil && file.Size() > 0 { // some stores and tools mark a folder with an empty object
		return file, nil
	}
	first, _, err := o.bucket.ListPage(ctx, blob.FirstPageToken, 1, o.children())
	switch {
	case err != nil:
		return nil, o.fail("stat", err)
	case len(first) > 0 || o.key == "":
		return info{name: path.Base(location), mode: fs.ModeDir}, nil
	case file == nil:
		return nil, o.fail("stat", fs.ErrNotExist)
	}
	return file, nil
}

func (o object) children() *blob.ListOptions {
	return &blob.ListOptions{Prefix: strings.TrimPrefix(o.key+"/", "/"), Delimiter: "/"}
}

// ReadDir implements files.FileSystem.
func (s *Store) ReadDir(ctx context.Context, location string) ([]fs.DirEntry, error) {
	o, err := s.locate(ctx, location)
	if err != nil {
		return nil, err
	}
	options, found := o.children(), map[string]info{}
	for token := blob.FirstPageToken; len(token) > 0; {
		var page []*blob.ListObject
		if page, token, err = o.bucket.ListPage(ctx, token, pageKeys, options); err != nil {
			return nil, o.fail("readdir", err)
		}
		for _, child := range page {
			name := strings.TrimSuffix(strings.TrimPrefix(child.Key, options.Prefix), "/")
			// Where a file and a folder have one name, the choice is that of Stat.
			if other, both := found[name]; child.IsDir && other.size == 0 {
				found[name] = info{name: name, mode: fs.ModeDir}
			} else if !child.IsDir && (!both || child.Size > 0) {
				found[name] = fileInfo(name, child.Size, child.ModTime, child.MD5)
			}
		}
	}
	if len(found) == 0 && o.key != "" {
		return nil, o.fail("readdir", fs.ErrNotExist)
	}
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if name != "" && name != "." && name != ".." { // the folder's own marker, and keys that no path can name
			entries = append(entries, fs.FileInfoToDirEntry(found[name]))
		}
	}
	return entries, nil
}
