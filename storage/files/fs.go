package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
)

// FromFS returns a file system that reads fsys, such as an embed.FS or a zip archive. A file that is no
// [io.ReaderAt] is held in memory while it is open.
func FromFS(fsys fs.FS) FileSystem { return fromFS{fsys} }

type fromFS struct{ fsys fs.FS }

// unrooted returns a path as package fs spells it.
func unrooted(name string) string { return path.Join(".", strings.TrimLeft(name, "/")) }

func (f fromFS) Stat(_ context.Context, path string) (fs.FileInfo, error) {
	return fs.Stat(f.fsys, unrooted(path))
}

func (f fromFS) ReadDir(_ context.Context, path string) ([]fs.DirEntry, error) {
	return fs.ReadDir(f.fsys, unrooted(path))
}

func (f fromFS) Open(_ context.Context, path string) (Handle, error) {
	file, err := f.fsys.Open(unrooted(path))
	if err != nil {
		return nil, err
	}
	if handle, ok := file.(Handle); ok {
		return handle, nil
	}
	data, err := io.ReadAll(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return bytesHandle{bytes.NewReader(data)}, nil
}
