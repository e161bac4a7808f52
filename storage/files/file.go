// Package files finds the files of a table and opens them. The file formats build on it.
package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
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
		return nil, ReadError(f.Path, err)
	}
	info, err := f.System.Stat(ctx, f.Path)
	if err == nil && (info.Size() != f.Size || !info.ModTime().Equal(f.ModTime)) {
		err = errors.New("it changed after the query was planned")
	}
	if err != nil {
		_ = h.Close()
		return nil, ReadError(f.Path, err)
	}
	return h, nil
}

// ReadError gives err a class, unless it has one, and names the path.
func ReadError(path string, err error) error {
	if sqlerr.ClassOf(err) != "" {
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return sqlerr.PathNotFound.New("path does not exist: %s", path)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // its text would repeat the path
	}
	return sqlerr.FailedReadFile.New("cannot read %s: %w", path, err)
}

// WriteError gives err a class, unless it is nil or has one, and names the path.
func WriteError(path string, err error) error {
	switch {
	case err == nil || sqlerr.ClassOf(err) != "":
		return err
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return sqlerr.Canceled.New("writing %s: %w", path, err)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == path {
		err = e.Err
	}
	return sqlerr.TaskWriteFailed.New("cannot write %s: %w", path, err)
}
