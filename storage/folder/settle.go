package folder

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// maxTries bounds how often a listing or a commit starts again because another write got in its way.
const maxTries = 100

// listSettled lists paths as they are between two commits. It finishes the commits that it comes across,
// and lists again if any journal that bears on the paths has moved meanwhile.
func listSettled(ctx context.Context, system files.Writable, lister files.Lister, paths []string) ([]files.Found, error) {
	versions := map[string]int64{} // by folder
	for _, path := range paths {
		for _, folder := range homes(path) {
			versions[folder] = 0
		}
	}
	lister.System = watcher{system, versions}
	if _, err := settleAll(ctx, system, versions); err != nil {
		return nil, err
	}
	for range maxTries {
		found, listErr := lister.List(ctx, paths...)
		if moved, err := settleAll(ctx, system, versions); err != nil {
			return nil, err
		} else if !moved {
			for i := range found {
				found[i].System = system
			}
			return found, listErr
		}
	}
	return nil, sqlerr.ConcurrentWrite.New("cannot list %s: other writers keep changing it", strings.Join(paths, ", "))
}

// homes returns the folders whose journals may cover a path: itself, and those that it is a partition of or a glob in.
func homes(path string) (folders []string) {
	for path = files.Join(path); ; path = files.Dir(path) {
		if !isGlob(path) {
			folders = append(folders, path)
		}
		if name := filepath.Base(path); !strings.ContainsAny(name, "=*?[{") && !isGlob(path) || path == files.Dir(path) {
			return folders
		}
	}
}

// settleAll brings the folders' versions up to date, and reports whether any has changed.
func settleAll(ctx context.Context, system files.Writable, versions map[string]int64) (moved bool, err error) {
	for folder, old := range versions {
		if versions[folder], err = (journal{system, folder}).settle(ctx); err != nil {
			return false, err
		}
		moved = moved || versions[folder] != old
	}
	return moved, nil
}

// watcher notes the folders in which a listing sees a journal.
type watcher struct {
	files.FileSystem
	versions map[string]int64
}

func (w watcher) ReadDir(ctx context.Context, folder string) ([]fs.DirEntry, error) {
	entries, err := w.FileSystem.ReadDir(ctx, folder)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == journalName }) {
		if _, known := w.versions[files.Join(folder)]; !known {
			w.versions[files.Join(folder)] = 0
		}
	}
	return entries, err
}
