package files

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// List returns the files that paths name, path by path and each in order of name. A path is a file,
// a folder or a glob. As in Spark, a folder stands for the files directly in it, and folders and
// globs leave out names that start with a dot or an underscore. An empty folder gives no files.
func List(ctx context.Context, system FileSystem, paths ...string) ([]File, error) {
	l := lister{system: system}
	for _, path := range paths {
		matches, err := expand(ctx, system, path)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if err := l.add(ctx, match, l.addFolder); err != nil {
				return nil, err
			}
		}
	}
	return l.files, nil
}

type lister struct {
	system FileSystem
	files  []File
}

// add lists path if it is a file, and hands it to onFolder if it is a folder.
func (l *lister) add(ctx context.Context, path string, onFolder func(context.Context, string) error) error {
	if err := ctx.Err(); err != nil {
		return sqlerr.Canceled.New("listing %s: %w", path, err)
	}
	info, err := l.system.Stat(ctx, path)
	switch {
	case err != nil:
		return ReadError(path, err)
	case info.IsDir():
		return onFolder(ctx, path)
	case info.Mode()&fs.ModeType != 0:
		return sqlerr.FailedReadFile.New("cannot read %s: it is a pipe or a device, not a regular file", path)
	}
	l.files = append(l.files, File{Path: path, Size: info.Size(), ModTime: info.ModTime(), System: l.system})
	return nil
}

func (l *lister) addFolder(ctx context.Context, folder string) error {
	entries, err := l.system.ReadDir(ctx, folder)
	if err != nil {
		return ReadError(folder, err)
	}
	for _, entry := range entries {
		if hidden(entry.Name()) {
			continue
		}
		if err := l.add(ctx, Join(folder, entry.Name()), refusePartition); err != nil {
			return err
		}
	}
	return nil
}

// refusePartition stops a listing that would leave out a partition's rows.
func refusePartition(_ context.Context, folder string) error {
	if strings.Contains(filepath.Base(folder), "=") {
		return sqlerr.UnsupportedFeature.New("partition directories are not supported: %s", folder)
	}
	return nil
}

// hidden reports whether name is a writer's marker, checksum or unfinished copy rather than data.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "._COPYING_") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}
