package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
)

// ReadAll returns the content of a small file. Its errors are the file system's own.
func ReadAll(ctx context.Context, system FileSystem, path string) ([]byte, error) {
	handle, err := system.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.NewSectionReader(handle, 0, math.MaxInt64))
	return data, errors.Join(err, handle.Close())
}

// RemoveAll removes a folder and all that it holds. It follows no link within the folder.
func RemoveAll(ctx context.Context, system Writable, folder string) error {
	entries, err := system.ReadDir(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for i := 0; err == nil && i < len(entries); i++ {
		if path := Join(folder, entries[i].Name()); entries[i].IsDir() {
			err = RemoveAll(ctx, system, path)
		} else {
			err = system.Remove(ctx, path)
		}
	}
	if err != nil {
		return err
	}
	return system.Remove(ctx, folder)
}
