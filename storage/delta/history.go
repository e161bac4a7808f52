package delta

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
)

// AtTime returns the version that was the newest at a time, which is for reading only.
func (l *Log) AtTime(ctx context.Context, at time.Time) (*Table, error) {
	const layout = "2006-01-02 15:04:05.000 UTC"
	newest, oldest := true, "the log has no commit left"
	for change, err := range l.history(ctx) {
		switch {
		case err != nil:
			return nil, err
		case newest && at.After(change.Time) && at.After(time.Now()):
			return nil, sqlerr.DeltaVersionNotFound.New("%s is in the future, so the table at %s has no version for it yet", at.UTC().Format(layout), l.folder)
		case !change.Time.After(at):
			return l.AtVersion(ctx, change.Version)
		}
		newest, oldest = false, "its oldest is of "+change.Time.Format(layout)
	}
	return nil, sqlerr.DeltaVersionNotFound.New("the table at %s has no version for %s; %s", l.folder, at.UTC().Format(layout), oldest)
}

// AtVersion implements [catalog.Versioned].
func (t *Table) AtVersion(ctx context.Context, version int64) (catalog.Table, error) {
	return asTable(t.log.AtVersion(ctx, version))
}

// AtTime implements [catalog.Versioned].
func (t *Table) AtTime(ctx context.Context, at time.Time) (catalog.Table, error) {
	return asTable(t.log.AtTime(ctx, at))
}

func asTable(t *Table, err error) (catalog.Table, error) {
	if err != nil {
		return nil, err
	}
	return t, nil
}

// History implements [catalog.Versioned].
func (t *Table) History(ctx context.Context) iter.Seq2[catalog.Change, error] {
	return t.log.history(ctx)
}

func (l *Log) history(ctx context.Context) iter.Seq2[catalog.Change, error] {
	return func(yield func(catalog.Change, error) bool) {
		entries, err := l.list(ctx)
		if err != nil {
			yield(catalog.Change{}, err)
			return
		}
		for _, version := range slices.Backward(entries.commits) {
			if change, err := l.change(ctx, version); !yield(change, err) || err != nil {
				return
			}
		}
	}
}

// change describes a commit. Its time is the one that it states, which outlasts a copy of the table,
// or else that of its file.
func (l *Log) change(ctx context.Context, version int64) (catalog.Change, error) {
	actions, err := l.readCommit(ctx, version)
	if err != nil {
		return catalog.Change{}, err
	}
	info := &commitInfo{}
	for _, a := range actions {
		info = cmp.Or(a.CommitInfo, info)
	}
	change := catalog.Change{
		Version: version, Time: time.UnixMilli(cmp.Or(info.InCommit, info.Timestamp)).UTC(), Operation: info.Operation,
		Parameters: plainValues(info.Parameters), Metrics: plainValues(info.Metrics), Engine: info.Engine,
	}
	if change.Time.UnixMilli() == 0 {
		file, err := l.system.Stat(ctx, l.commitPath(version))
		if err != nil {
			return change, logError(l.commitPath(version), err)
		}
		change.Time = file.ModTime().Truncate(time.Millisecond).UTC()
	}
	return change, nil
}

// plainValues gives strings as they are, and other values as JSON.
func plainValues(values map[string]json.RawMessage) map[string]string {
	plain := make(map[string]string, len(values))
	for key, value := range values {
		text := string(value)
		_ = json.Unmarshal(value, &text)
		plain[key] = text
	}
	return plain
}
