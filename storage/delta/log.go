// Package delta reads and writes Delta Lake tables: Parquet files that never change, and a numbered
// log that says which of them make up each version.
//
// A [Log] is a table's folder, and a [Table] is one version of it. A change writes its files first
// and then creates the next entry of the log, which only one writer can. The loser looks at what it
// missed, and tries the entry after that unless the two changes conflict.
package delta

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/parquet"
)

// Format is the name of the format in a descriptor.
const Format = "delta"

const (
	logFolder = "_delta_log"
	// latest stands for the newest version.
	latest = math.MaxInt64
)

// Cache keeps an engine's newest snapshot of each table. The zero value is ready for use, and it is
// safe for concurrent use.
type Cache struct {
	// Footers may be nil.
	Footers   *parquet.FooterCache
	snapshots files.Cache[*snapshot]
}

// Log is the folder of a table, which need not exist yet. It is safe for concurrent use.
type Log struct {
	cache  *Cache
	system files.Writable
	folder string
}

// Log returns the log of the table in a folder. It reads nothing.
func (c *Cache) Log(system files.Writable, folder string) *Log {
	return &Log{c, system, files.Join(folder)}
}

// Latest returns the newest version, or an error of class sqlerr.PathNotFound if there is no table.
func (l *Log) Latest(ctx context.Context) (*Table, error) { return l.table(ctx, latest) }

// AtVersion returns a version of the table, which is for reading only.
func (l *Log) AtVersion(ctx context.Context, version int64) (*Table, error) {
	if version < 0 || version == latest {
		return nil, sqlerr.DeltaVersionNotFound.New("the table at %s has no version %d", l.folder, version)
	}
	return l.table(ctx, version)
}

func (l *Log) table(ctx context.Context, version int64) (*Table, error) {
	s, err := l.load(ctx, version)
	if err != nil {
		return nil, err
	}
	return l.newTable(s, version != latest), nil
}

// load returns a snapshot, going on from the cached one if it can.
func (l *Log) load(ctx context.Context, version int64) (*snapshot, error) {
	key := files.File{Path: l.folder}
	cached := l.cache.snapshots.Get(key, "")
	r := &replay{log: l, version: -1}
	if cached != nil && cached.version <= version && l.stillHas(ctx, cached.head) {
		r.resume(cached)
		if err := r.advance(ctx, cached.version, version); err != nil {
			return nil, err
		}
		if r.version == cached.version && (version == latest || version == r.version) {
			return cached, nil
		}
	}
	if r.version < 0 || version != latest && r.version != version {
		var err error
		if r, err = l.restore(ctx, version); err != nil {
			return nil, err
		}
	}
	s, err := r.finish(ctx)
	if err == nil && (version == latest || cached == nil || cached.version < version) {
		l.cache.snapshots.Put(key, "", s, s.memory())
	}
	return s, err
}

// restore replays the log from the newest checkpoint that can be read, or else from its start.
func (l *Log) restore(ctx context.Context, version int64) (*replay, error) {
	entries, err := l.list(ctx)
	if err != nil {
		return nil, err
	}
	if version == latest {
		version = entries.newest
	} else if version > entries.newest {
		return nil, sqlerr.DeltaVersionNotFound.New("the table at %s has no version %d; its newest is %d", l.folder, version, entries.newest)
	}
	var damaged error
	for _, c := range slices.Backward(entries.checkpoints) {
		if c.version > version {
			continue
		}
		r := &replay{log: l, version: c.version, head: mark{path: l.commitPath(c.version)}}
		if !slices.Contains(entries.commits, c.version) {
			r.head.path = c.paths[0]
		}
		if err = l.readCheckpoint(ctx, c, r.apply); err == nil {
			if err = r.advance(ctx, version, version); err == nil {
				return r, nil
			}
		}
		if damaged == nil {
			damaged = err
		}
	}
	switch whole := len(entries.commits) > 0 && entries.commits[0] == 0; {
	case !whole && damaged != nil:
		return nil, damaged
	case !whole && entries.checkpoints != nil:
		return nil, sqlerr.DeltaVersionNotFound.New("the log at %s no longer has version %d; its oldest is %d", l.folder, version, entries.checkpoints[0].version)
	case !whole && entries.hasV2:
		return nil, unsupported("read", l.folder, "the feature `v2Checkpoint`")
	}
	r := &replay{log: l, version: -1}
	return r, r.advance(ctx, version, version)
}

func (l *Log) entryPath(version int64, suffix string) string {
	return files.Join(l.folder, logFolder, fmt.Sprintf("%020d.%s", version, suffix))
}

func (l *Log) commitPath(version int64) string { return l.entryPath(version, "json") }

// readCommit gives an error that matches [fs.ErrNotExist] if there is no such version.
func (l *Log) readCommit(ctx context.Context, version int64) ([]action, error) {
	path := l.commitPath(version)
	data, err := files.ReadAll(ctx, l.system, path)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, logError(path, err)
	}
	actions, err := decodeActions(data)
	return actions, logError(path, err)
}

// logError gives err a class, unless it is nil or has one, and names a file of the log.
func logError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return sqlerr.FailedReadFile.New("the log's entry %s is missing: %w", path, fs.ErrNotExist)
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return sqlerr.Canceled.New("reading %s: %w", path, err)
	}
	return files.ReadError(path, err)
}

// listing is what a log's folder holds, in order of version.
type listing struct {
	commits     []int64
	checkpoints []checkpoint // those that have all their parts
	newest      int64
	hasV2       bool
}

func (l *Log) list(ctx context.Context) (*listing, error) {
	folder := files.Join(l.folder, logFolder)
	found := &listing{newest: l.lastCheckpoint(ctx)}
	entries, err := l.system.ReadDir(ctx, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, logError(folder, err)
	}
	partial := map[[2]int64][]string{}
	for _, entry := range entries {
		digits, suffix, _ := strings.Cut(entry.Name(), ".")
		version, err := strconv.ParseInt(digits, 10, 64)
		if err != nil || len(digits) != 20 || version < 0 || version == latest {
			continue
		}
		path, part, parts := files.Join(folder, entry.Name()), int64(1), int64(1)
		if suffix == "json" {
			found.commits, found.newest = append(found.commits, version), max(found.newest, version)
			continue
		}
		if _, err := fmt.Sscanf(suffix, "checkpoint.%10d.%10d.parquet", &part, &parts); err != nil && suffix != checkpointSuffix || !strings.HasSuffix(suffix, ".parquet") {
			found.hasV2 = found.hasV2 || strings.HasPrefix(suffix, "checkpoint.")
			continue
		}
		key := [2]int64{version, parts}
		if partial[key] = append(partial[key], path); int64(len(partial[key])) == parts {
			found.checkpoints, found.newest = append(found.checkpoints, checkpoint{version, partial[key]}), max(found.newest, version)
		}
	}
	if found.newest < 0 {
		return nil, sqlerr.PathNotFound.New("there is no Delta table at %s", l.folder)
	}
	return found, nil
}

// mark identifies a file of the log, so that a table that was dropped and made anew is not taken for the old one.
type mark struct {
	path           string
	size, modified int64
	start          [128]byte
}

func (l *Log) markOf(ctx context.Context, path string) (mark, error) {
	info, err := l.system.Stat(ctx, path)
	if err != nil {
		return mark{}, logError(path, err)
	}
	handle, err := l.system.Open(ctx, path)
	if err != nil {
		return mark{}, logError(path, err)
	}
	m := mark{path: path, size: info.Size(), modified: info.ModTime().UnixNano()}
	if _, err = handle.ReadAt(m.start[:min(m.size, int64(len(m.start)))], 0); errors.Is(err, io.EOF) {
		err = nil
	}
	return m, logError(path, errors.Join(err, handle.Close()))
}

func (l *Log) stillHas(ctx context.Context, m mark) bool {
	now, err := l.markOf(ctx, m.path)
	return err == nil && now == m
}
