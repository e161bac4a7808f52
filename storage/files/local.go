package files

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// The process's umask narrows these, as it does for other tools that write data.
const fileMode, folderMode = 0o666, 0o777

// Local is the operating system's file system. It is [Writable] where that has hard links.
type Local struct{}

// Stat implements [FileSystem].
func (Local) Stat(_ context.Context, path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements [FileSystem].
func (Local) ReadDir(_ context.Context, path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Open implements [FileSystem].
func (Local) Open(_ context.Context, path string) (Handle, error) { return os.Open(path) }

// Create implements [Writable].
func (Local) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	file, err := createFile(path)
	if err != nil {
		return nil, err
	}
	return &localWriter{file, ctx}, nil
}

type localWriter struct {
	*os.File
	ctx context.Context
}

func (w *localWriter) Close() error {
	err := w.ctx.Err()
	if err == nil {
		err = w.Sync()
	}
	if err = errors.Join(err, w.File.Close()); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(w.Name()))
}

// Put implements [Writable].
func (Local) Put(_ context.Context, path string, data []byte) error {
	return publish(path, data, os.Rename)
}

// PutIfAbsent implements [Writable].
func (Local) PutIfAbsent(_ context.Context, path string, data []byte) error {
	return publish(path, data, os.Link)
}

// publish writes data to a hidden file, and then has place give it its name.
func publish(path string, data []byte, place func(from, to string) error) error {
	folder := filepath.Dir(path)
	file, err := createFile(filepath.Join(folder, "."+rand.Text()+".tmp"))
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = place(file.Name(), path)
	}
	_ = os.Remove(file.Name())
	if err != nil {
		return err
	}
	return syncFolder(folder)
}

// Rename implements [Writable], in one step.
func (Local) Rename(_ context.Context, from, to string) error {
	if _, err := os.Lstat(from); err != nil {
		return err
	}
	if err := inFolder(to, func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	return errors.Join(syncFolder(filepath.Dir(to)), syncFolder(filepath.Dir(from)))
}

// Remove implements [Writable].
func (Local) Remove(_ context.Context, path string) error {
	if err := os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func createFile(path string) (file *os.File, err error) {
	err = inFolder(path, func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
		return err
	})
	return file, err
}

// inFolder runs an action that makes path, and makes the folders that it lacks. It tries several
// times, since another writer may remove a folder for being empty.
func inFolder(path string, action func() error) error {
	const tries = 5
	err, folder := action(), filepath.Dir(path)
	for try := 0; try < tries && errors.Is(err, fs.ErrNotExist) && folder != path; try++ {
		if err = inFolder(folder, func() error { return os.Mkdir(folder, folderMode) }); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err = syncFolder(filepath.Dir(folder)); err == nil {
			err = action()
		}
	}
	return err
}

// syncFolder makes a folder's entries durable. Windows, and some network file systems, have no such call.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
