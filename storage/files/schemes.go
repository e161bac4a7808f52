package files

import (
	"context"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// A scheme has two letters or more, so that a Windows drive is none.
var schemePrefix = regexp.MustCompile(`^(?:([A-Za-z][A-Za-z0-9+.-]+)://|(file):)`)

// CutScheme splits a location such as "s3://bucket/key" into "s3" and "bucket/key". A local path has no scheme.
func CutScheme(location string) (scheme, rest string) {
	if strings.Contains(location, ":/") {
		if m := schemePrefix.FindStringSubmatch(location); m != nil {
			return strings.ToLower(m[1] + m[2]), location[len(m[0]):]
		}
	}
	return "", location
}

// Join is [filepath.Join] for a location that may have a scheme.
func Join(location string, elements ...string) string {
	scheme, rest := CutScheme(location)
	if elements = append([]string{rest}, elements...); scheme == "" || scheme == "file" {
		return filepath.Join(elements...)
	}
	return scheme + "://" + strings.TrimPrefix(path.Clean("/"+path.Join(elements...)), "/")
}

// Dir is [filepath.Dir] for a location that may have a scheme.
func Dir(location string) string { return Join(location, "..") }

// Schemes is the file system of all locations. It hands each to the file system of its scheme, which is
// the key in lower case and sees "s3://bucket/key" as "bucket/key". Other paths are [Local].
type Schemes map[string]FileSystem

// Resolve returns the file system of a location, and its path there.
func (s Schemes) Resolve(location string) (FileSystem, string, error) {
	scheme, rest := CutScheme(location)
	if scheme == "" || scheme == "file" {
		scheme = "file"
		if s[scheme] == nil {
			return Local{}, rest, nil
		}
	}
	if s[scheme] == nil {
		return nil, "", sqlerr.UnsupportedFeature.New("%s:// paths are not supported: Config.FileSystems has no file system for them", scheme)
	}
	return s[scheme], rest, nil
}

func (s Schemes) writable(location string) (Writable, string, error) {
	system, path, err := s.Resolve(location)
	w, ok := system.(Writable)
	if err == nil && !ok {
		err = sqlerr.UnsupportedFeature.New("cannot write %s: its file system is read-only", location)
	}
	return w, path, err
}

// Stat implements [FileSystem].
func (s Schemes) Stat(ctx context.Context, location string) (fs.FileInfo, error) {
	system, path, err := s.Resolve(location)
	if err != nil {
		return nil, err
	}
	return system.Stat(ctx, path)
}

// ReadDir implements [FileSystem].
func (s Schemes) ReadDir(ctx context.Context, location string) ([]fs.DirEntry, error) {
	system, path, err := s.Resolve(location)
	if err != nil {
		return nil, err
	}
	return system.ReadDir(ctx, path)
}

// Open implements [FileSystem].
func (s Schemes) Open(ctx context.Context, location string) (Handle, error) {
	system, path, err := s.Resolve(location)
	if err != nil {
		return nil, err
	}
	return system.Open(ctx, path)
}

// Create implements [Writable].
func (s Schemes) Create(ctx context.Context, location string) (io.WriteCloser, error) {
	system, path, err := s.writable(location)
	if err != nil {
		return nil, err
	}
	return system.Create(ctx, path)
}

// Put implements [Writable].
func (s Schemes) Put(ctx context.Context, location string, data []byte) error {
	system, path, err := s.writable(location)
	if err != nil {
		return err
	}
	return system.Put(ctx, path, data)
}

// PutIfAbsent implements [Writable].
func (s Schemes) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	system, path, err := s.writable(location)
	if err != nil {
		return err
	}
	return system.PutIfAbsent(ctx, path, data)
}

// Rename implements [Writable], within one scheme.
func (s Schemes) Rename(ctx context.Context, from, to string) error {
	system, path, err := s.writable(from)
	if err != nil {
		return err
	}
	fromScheme, _ := CutScheme(Join(from))
	toScheme, target := CutScheme(Join(to))
	if fromScheme != toScheme {
		return sqlerr.UnsupportedFeature.New("cannot move %s to %s, which is on another file system", from, to)
	}
	return system.Rename(ctx, path, target)
}

// Remove implements [Writable].
func (s Schemes) Remove(ctx context.Context, location string) error {
	system, path, err := s.writable(location)
	if err != nil {
		return err
	}
	return system.Remove(ctx, path)
}
