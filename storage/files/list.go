package files

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Lister finds the files that paths name. A path is a file, a folder or a glob. As in Spark, a folder
// stands for the files in it and below its partition directories, and [Hidden] names are left out.
type Lister struct {
	System FileSystem
	// Recursive takes in every folder below a path.
	Recursive bool
	// Keep, unless nil, chooses files by name.
	Keep func(name string) bool
	// Visit, unless nil, sees each entry of each folder that is read. It may return [fs.SkipDir] to leave it out.
	Visit func(folder string, entry fs.DirEntry) error
}

// Found is a listed file.
type Found struct {
	File
	// Below names the directories between the folder that a path named and the file.
	Below []string
}

// List returns the files that a plain [Lister] finds.
func List(ctx context.Context, system FileSystem, paths ...string) ([]File, error) {
	found, err := Lister{System: system}.List(ctx, paths...)
	var list []File
	for _, f := range found {
		list = append(list, f.File)
	}
	return list, err
}

// List returns the files path by path, and each path's in order of name. An empty folder gives none.
func (l Lister) List(ctx context.Context, paths ...string) ([]Found, error) {
	w := walk{Lister: l}
	for _, path := range paths {
		if scheme, rest := CutScheme(path); scheme == "file" {
			path = rest
		}
		matches, err := expand(ctx, l.System, path)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if err := w.addMatch(ctx, match); err != nil {
				return nil, err
			}
		}
	}
	return w.found, nil
}

type walk struct {
	Lister
	found []Found
}

func (w *walk) addMatch(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return sqlerr.Canceled.New("listing %s: %w", path, err)
	}
	info, err := w.System.Stat(ctx, path)
	switch {
	case err != nil:
		return ReadError(path, err)
	case info.IsDir():
		return w.addFolder(ctx, path, nil)
	}
	return w.addFile(path, info, nil)
}

func (w *walk) addFile(path string, info fs.FileInfo, below []string) error {
	switch {
	case w.Keep != nil && !w.Keep(filepath.Base(path)):
	case info.Mode()&fs.ModeType != 0:
		return sqlerr.FailedReadFile.New("cannot read %s: it is a pipe or a device, not a regular file", path)
	default:
		w.found = append(w.found, Found{File{Path: path, Size: info.Size(), ModTime: info.ModTime(), System: w.System}, below})
	}
	return nil
}

func (w *walk) addFolder(ctx context.Context, folder string, below []string) error {
	if err := ctx.Err(); err != nil {
		return sqlerr.Canceled.New("listing %s: %w", folder, err)
	}
	entries, err := w.System.ReadDir(ctx, folder)
	if below != nil && Absent(err) {
		return nil // a writer has just removed it for being empty
	} else if err != nil {
		return ReadError(folder, err)
	}
	for _, entry := range entries {
		if w.Visit != nil {
			err = w.Visit(folder, entry)
		}
		if err == nil && !Hidden(entry.Name()) {
			err = w.addEntry(ctx, Join(folder, entry.Name()), entry, below)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

func (w *walk) addEntry(ctx context.Context, path string, entry fs.DirEntry, below []string) error {
	if !entry.IsDir() {
		info, err := entry.Info()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err = w.System.Stat(ctx, path)
		}
		if err != nil {
			return ReadError(path, err)
		}
		if !info.IsDir() {
			return w.addFile(path, info, below)
		}
	}
	if w.Recursive || below != nil || IsPartition(entry.Name()) {
		return w.addFolder(ctx, path, append(slices.Clip(below), entry.Name()))
	}
	return nil
}

// IsPartition reports whether a directory's name is of the form column=value.
func IsPartition(name string) bool { return strings.Index(name, "=") > 0 }

// Hidden reports whether name is a writer's marker, checksum or unfinished copy rather than data.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "._COPYING_") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}
