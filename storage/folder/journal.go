package folder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/partition"
)

const (
	// journalName is that of a folder's journal. Other engines skip it for its underscore.
	journalName = "_glint"
	// recordFormat is the version of a record's form.
	recordFormat = 1
	// stagedSuffix ends the hidden name of a file that is not committed yet.
	stagedSuffix = ".staged"
	// retention is how long old records and the leftovers of crashed writes are kept. No write may take longer.
	retention = 7 * 24 * time.Hour
)

// record is one commit. Its paths are relative to the folder, with slashes. Once it is done it has none.
type record struct {
	Format int       `json:"format"`
	ID     string    `json:"id"`
	Add    []string  `json:"add,omitempty"`
	Remove []oldFile `json:"remove,omitempty"`
}

// oldFile is told apart from a later file of its name by its size and time.
type oldFile struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // in seconds, on which the listings of all file systems agree
}

var uniqueName = regexp.MustCompile(`^part-\d+-[0-9a-f-]{36}`)

// is asks no time of a file whose name is never used twice, since copying a folder changes the times.
func (f oldFile) is(info fs.FileInfo) bool {
	return info.Size() == f.Size && (info.ModTime().Unix() == f.Modified || uniqueName.MatchString(path.Base(f.Path)))
}

func (r record) isDone() bool { return len(r.Add) == 0 && len(r.Remove) == 0 }

// isConfined reports whether the record touches only what a write to its folder could.
func (r record) isConfined() bool {
	return !slices.ContainsFunc(r.Add, func(p string) bool { return !filepath.IsLocal(p) || !strings.HasPrefix(path.Base(p), "part-") }) &&
		!slices.ContainsFunc(r.Remove, func(f oldFile) bool { return !filepath.IsLocal(f.Path) })
}

// staged returns the hidden path that a file has until it is committed.
func staged(file string) string { return path.Join(path.Dir(file), "."+path.Base(file)+stagedSuffix) }

func isStaged(name string) bool {
	return strings.HasPrefix(name, ".part-") && strings.HasSuffix(name, stagedSuffix)
}

// journal is the numbered commits of a folder. Only the last can be unfinished.
type journal struct {
	system files.Writable
	folder string
}

func (j journal) location(version int64) string {
	return files.Join(j.folder, journalName, fmt.Sprintf("%020d.json", version))
}

// versionOf returns the version of a record by its file's name, or zero.
func versionOf(entry fs.DirEntry) int64 {
	digits, ok := strings.CutSuffix(entry.Name(), ".json")
	if version, err := strconv.ParseInt(digits, 10, 64); ok && err == nil && len(digits) == 20 {
		return version
	}
	return 0
}

// settle finishes the last commit if need be, and returns its version, or zero if there is none.
func (j journal) settle(ctx context.Context) (version int64, err error) {
	location := files.Join(j.folder, journalName)
	entries, err := j.system.ReadDir(ctx, location)
	if err != nil && !files.Absent(err) && !errors.Is(err, fs.ErrPermission) {
		return 0, files.ReadError(location, err)
	}
	for _, entry := range entries {
		version = max(version, versionOf(entry))
	}
	if version == 0 {
		return 0, nil
	}
	r, err := j.read(ctx, version)
	if err != nil || r.isDone() {
		return version, err
	}
	if err := j.finish(ctx, version, r); err != nil {
		return 0, sqlerr.TaskWriteFailed.New("%s holds a committed write that cannot be finished: %w", j.folder, err)
	}
	return version, nil
}

func (j journal) read(ctx context.Context, version int64) (r record, err error) {
	data, err := files.ReadAll(ctx, j.system, j.location(version))
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	switch {
	case err != nil:
		return r, files.ReadError(j.location(version), err)
	case r.Format != recordFormat:
		return r, sqlerr.UnsupportedFeature.New("%s is in format %d, and this Glint knows only %d", j.location(version), r.Format, recordFormat)
	case !r.isConfined():
		return r, sqlerr.FailedReadFile.New("cannot read %s: it names a file that is not the table's", j.location(version))
	}
	return r, nil
}

// claim tries to make r the commit of a version. After an error it is not known whether it has.
func (j journal) claim(ctx context.Context, version int64, r record) (won bool, err error) {
	data, err := json.Marshal(r)
	if err != nil {
		return false, err
	}
	if err = j.system.PutIfAbsent(ctx, j.location(version), data); err != nil && !errors.Is(err, fs.ErrExist) {
		err = j.system.PutIfAbsent(ctx, j.location(version), data)
	}
	if err == nil {
		return true, nil
	}
	// The record that is there may be r, from a request whose reply was lost.
	winner, readErr := j.read(ctx, version)
	if errors.Is(readErr, sqlerr.PathNotFound) {
		return false, notClaimedError{files.WriteError(j.location(version), err)}
	}
	return readErr == nil && winner.ID == r.ID, readErr
}

// notClaimedError is an error of claim after which it is known that nothing was committed.
type notClaimedError struct{ error }

func (e notClaimedError) Unwrap() error { return e.error }

// finish carries out a commit. Any number of callers may do so at once, and again after a crash.
func (j journal) finish(ctx context.Context, version int64, r record) error {
	for _, file := range r.Add {
		err := j.system.Rename(ctx, files.Join(j.folder, staged(file)), files.Join(j.folder, file))
		if files.Absent(err) {
			_, err = j.system.Stat(ctx, files.Join(j.folder, file))
		}
		if err != nil {
			// Another caller may have finished, and a later commit have replaced the file.
			if now, readErr := j.read(ctx, version); readErr == nil && now.isDone() {
				return nil
			}
			return err
		}
	}
	var removed []string
	for _, old := range r.Remove {
		location := files.Join(j.folder, old.Path)
		info, err := j.system.Stat(ctx, location)
		if err == nil && old.is(info) {
			err = j.system.Remove(ctx, location)
		}
		if err != nil && !files.Absent(err) {
			return err
		}
		removed = append(removed, old.Path)
	}
	partition.RemoveEmpty(ctx, j.system, j.folder, removed)
	done, err := json.Marshal(record{Format: recordFormat, ID: r.ID})
	if err != nil {
		return err
	}
	return j.system.Put(ctx, j.location(version), done)
}

// trim removes the records before a version that no writer can still be racing for.
func (j journal) trim(ctx context.Context, before int64) {
	entries, _ := j.system.ReadDir(ctx, files.Join(j.folder, journalName))
	for _, entry := range entries {
		if version := versionOf(entry); version > 0 && version < before {
			if !isExpired(entry) {
				return
			}
			_ = j.system.Remove(ctx, j.location(version))
		}
	}
}

func isExpired(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > retention
}
