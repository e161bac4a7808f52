// Package files finds the files of a table and opens them. The file formats build on it.
package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

// FileSystem is a place where files are kept. A path that does not exist gives an error that
// matches [fs.ErrNotExist]. It must be safe for concurrent use.
type FileSystem interface {
	// Stat describes a file or folder, following links.
	Stat(ctx context.Context, path string) (fs.FileInfo, error)
	// ReadDir lists a folder in order of name.
	ReadDir(ctx context.Context, path string) ([]fs.DirEntry, error)
	Open(ctx context.Context, path string) (Handle, error)
}

// Handle is an open file. Several goroutines may read from it at once.
type Handle interface {
	io.ReaderAt
	io.Closer
}

// File is a file as it was when it was listed.
type File struct {
	Path    string
	Size    int64
	ModTime time.Time
	System  FileSystem
}

// Open opens the file for reading. Its errors are classed and name the file. A file that has changed
// since it was listed is refused, because what was learned from it then would misread it now.
func (f File) Open(ctx context.Context) (Handle, error) {
	h, err := f.System.Open(ctx, f.Path)
	if err != nil {
		return nil, accessError(f.Path, err)
	}
	if info, err := f.System.Stat(ctx, f.Path); err != nil || info.Size() != f.Size || !info.ModTime().Equal(f.ModTime) {
		_ = h.Close()
		return nil, sqlerr.FailedReadFile.New("cannot read %s: it changed after the query was planned", f.Path)
	}
	return h, nil
}

func accessError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return sqlerr.PathNotFound.New("path does not exist: %s", path)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // its text would repeat the path
	}
	return sqlerr.FailedReadFile.New("cannot read %s: %w", path, err)
}

// Local is the operating system's file system.
type Local struct{}

// Stat implements [FileSystem].
func (Local) Stat(_ context.Context, path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements [FileSystem].
func (Local) ReadDir(_ context.Context, path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Open implements [FileSystem].
func (Local) Open(_ context.Context, path string) (Handle, error) { return os.Open(path) }
