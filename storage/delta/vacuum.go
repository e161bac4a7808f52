package delta

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

const (
	defaultRetention = 7 * 24 * time.Hour
	// strayAge is the age from which a file that the log never named is taken for a failed write's and not
	// a running one's, whatever the retention. A write that has run for longestWrite does not commit.
	strayAge     = defaultRetention
	longestWrite = strayAge - 24*time.Hour
)

// retention returns how long the table keeps a removed file, unless it spells that in a way that is not known.
func (d *definition) retention() (period time.Duration, known bool) {
	if text, given := d.logged.Configuration[retentionProperty]; given {
		return parseRetention(text)
	}
	return defaultRetention, true
}

// Vacuum implements [catalog.Versioned].
func (t *Table) Vacuum(ctx context.Context, options catalog.VacuumOptions) ([]string, error) {
	if _, err := t.begin("VACUUM"); err != nil {
		return nil, err
	}
	// The folder is listed before the log is read, so whatever was committed by then is known.
	v := &vacuum{log: t.log, started: time.Now(), found: map[string]time.Time{}}
	if err := v.list(ctx, t.log.folder, t.snapshot.logged.PartitionColumns); err != nil {
		return nil, err
	}
	unneeded, err := v.unneeded(ctx, options.Retention)
	if err != nil || options.DryRun {
		return unneeded, err
	}
	for _, path := range unneeded {
		if err := t.log.system.Remove(ctx, path); err != nil {
			return nil, files.WriteError(path, err)
		}
	}
	return unneeded, nil
}

type vacuum struct {
	log     *Log
	started time.Time
	found   map[string]time.Time // when each data file was written
}

// list finds the Parquet files below a folder. It leaves alone links, hidden names, and tables within this one.
func (v *vacuum) list(ctx context.Context, folder string, partitionColumns []string) error {
	entries, err := v.log.system.ReadDir(ctx, folder)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return logError(folder, err)
	}
	if folder != v.log.folder && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == logFolder }) {
		return nil
	}
	for _, entry := range entries {
		name, path := entry.Name(), files.Join(folder, entry.Name())
		column, _, _ := strings.Cut(name, "=")
		switch hidden := name[0] == '_' || name[0] == '.'; {
		case entry.IsDir() && (!hidden || column != name && slices.Contains(partitionColumns, column)):
			if err := v.list(ctx, path, partitionColumns); err != nil {
				return err
			}
		case entry.Type().IsRegular() && !hidden && strings.HasSuffix(name, ".parquet"):
			if info, err := entry.Info(); err == nil { // or else a write that failed has removed it
				v.found[path] = info.ModTime()
			}
		}
	}
	return nil
}

func (v *vacuum) unneeded(ctx context.Context, retention *time.Duration) ([]string, error) {
	s, err := v.log.load(ctx, latest)
	if err != nil {
		return nil, err
	}
	period, known := s.retention()
	switch {
	case retention != nil:
		period = *retention
	case !known:
		return nil, sqlerr.InvalidOptions.New("cannot read the table property %s = %q; use RETAIN", retentionProperty, s.logged.Configuration[retentionProperty])
	}
	cutoff := v.started.Add(-period)
	removed, err := v.removals(ctx, s, cutoff)
	if err != nil {
		return nil, err
	}
	needed := slices.Collect(maps.Keys(s.byPath))
	for location, at := range removed {
		if at.After(cutoff) {
			needed = append(needed, location)
		}
	}
	elsewhere := map[string]bool{}
	for _, location := range needed {
		if _, found := v.found[location]; !found {
			elsewhere[baseName(location)] = true // an absolute path may spell the same folder differently
		}
	}
	for _, location := range needed {
		delete(v.found, location)
	}
	maps.DeleteFunc(v.found, func(path string, written time.Time) bool {
		_, wasRemoved := removed[path]
		return elsewhere[baseName(path)] || !wasRemoved && v.started.Sub(written) < max(period, strayAge)
	})
	return slices.Sorted(maps.Keys(v.found)), s.checkWritable()
}

func baseName(location string) string { return location[strings.LastIndexAny(location, `/\`)+1:] }

// removals returns when each file was last removed. Checkpoints forget that after the table's own
// retention period, so it also reads the commits since the cutoff.
func (v *vacuum) removals(ctx context.Context, s *snapshot, cutoff time.Time) (map[string]time.Time, error) {
	removed := map[string]time.Time{}
	for location, remove := range s.tombstones {
		if remove.DeletionTimestamp != 0 {
			removed[location] = time.UnixMilli(remove.DeletionTimestamp)
		}
	}
	for change, err := range v.log.history(ctx) {
		if err != nil || change.Time.Before(cutoff) {
			return removed, err
		}
		actions, err := v.log.readCommit(ctx, change.Version)
		if err != nil {
			return nil, err
		}
		for _, a := range actions {
			if a.Remove == nil {
				continue
			}
			if location, err := v.log.locate(a.Remove.Path); err == nil && change.Time.After(removed[location]) {
				removed[location] = change.Time
			}
		}
	}
	return removed, nil
}
