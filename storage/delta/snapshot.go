package delta

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/glintsql/glint/storage/files"
)

// snapshot is the state of a table at one version. It never changes.
type snapshot struct {
	*definition
	ledger
	folder  string
	version int64
	head    mark        // the last file of the log that went into it
	files   []*dataFile // in the order in which they were added
	byPath  map[string]*dataFile

	estimates sync.Map // from a column's position to its catalog.ColumnStats
}

// ledger is the state that only writers need, to carry it into checkpoints.
type ledger struct {
	protocol   *protocol
	time       int64                  // of the last commit, in milliseconds, if it says
	tombstones map[string]*removeFile // by location
	apps       map[string]*appTransaction
	domains    map[string]*domainMetadata
}

// memory estimates the bytes that s takes.
func (s *snapshot) memory() int64 {
	const perEntry = 512
	bytes := len(s.logged.SchemaString)*4 + (len(s.files)+len(s.tombstones)+1)*perEntry
	for _, f := range s.files {
		bytes += len(f.Stats)
	}
	return int64(bytes)
}

// replay builds a snapshot from actions.
type replay struct {
	log     *Log
	base    *snapshot // may be nil
	version int64
	head    mark

	ledger
	logged  *metaData
	added   []*dataFile // with those that are gone again
	current map[string]*dataFile
}

func (r *replay) resume(base *snapshot) { r.base, r.version = base, base.version }

// open copies the base's state. It waits for the first action, so that an unchanged table costs nothing.
func (r *replay) open() {
	r.current, r.tombstones = map[string]*dataFile{}, map[string]*removeFile{}
	r.apps, r.domains = map[string]*appTransaction{}, map[string]*domainMetadata{}
	if b := r.base; b != nil {
		r.protocol, r.logged, r.added = b.protocol, b.logged, slices.Clone(b.files)
		maps.Copy(r.current, b.byPath)
		maps.Copy(r.tombstones, b.tombstones)
		maps.Copy(r.apps, b.apps)
		maps.Copy(r.domains, b.domains)
	}
}

// advance applies the commits up to version last. Those up to version needed must exist.
func (r *replay) advance(ctx context.Context, needed, last int64) error {
	for r.version < last {
		actions, err := r.log.readCommit(ctx, r.version+1)
		if errors.Is(err, fs.ErrNotExist) && r.version >= needed {
			return nil
		} else if err != nil {
			return err
		}
		r.version++
		r.head = mark{path: r.log.commitPath(r.version)}
		for _, a := range actions {
			if err := r.apply(a); err != nil {
				return logError(r.head.path, err)
			}
		}
	}
	return nil
}

func (r *replay) apply(a action) error {
	if r.current == nil {
		r.open()
	}
	switch {
	case a.Add != nil:
		location, err := r.log.locate(a.Add.Path)
		if err != nil {
			return err
		}
		f := &dataFile{addFile: a.Add, location: location}
		r.added, r.current[location] = append(r.added, f), f
		delete(r.tombstones, location)
	case a.Remove != nil:
		location, err := r.log.locate(a.Remove.Path)
		if err != nil {
			return err
		}
		// The same file under another deletion vector is another file.
		if f := r.current[location]; f == nil || sameVector(f.DeletionVector, a.Remove.DeletionVector) {
			r.tombstones[location] = a.Remove
			delete(r.current, location)
		}
	case a.MetaData != nil:
		r.logged = a.MetaData
	case a.Protocol != nil:
		r.protocol = a.Protocol
	case a.CommitInfo != nil:
		r.time = a.CommitInfo.Timestamp
	case a.Txn != nil:
		r.apps[a.Txn.AppID] = a.Txn
	case a.Domain != nil:
		r.domains[a.Domain.Domain] = a.Domain
	case a.Sidecar != nil:
		return unsupported("read", r.log.folder, "the feature `v2Checkpoint`")
	}
	return nil
}

func sameVector(a, b *deletionVector) bool { return a == b || a != nil && b != nil && *a == *b }

// finish returns the snapshot, unless Glint cannot read it.
func (r *replay) finish(ctx context.Context) (*snapshot, error) {
	if r.protocol == nil || r.logged == nil {
		return nil, logError(r.head.path, errors.New("the log up to it lacks the table's protocol or metadata"))
	}
	s := &snapshot{ledger: r.ledger, folder: r.log.folder, version: r.version, byPath: r.current}
	var err error
	if s.head, err = r.log.markOf(ctx, r.head.path); err != nil {
		return nil, err
	}
	if r.base != nil && r.base.logged == r.logged {
		s.definition = r.base.definition
	} else if s.definition, err = parseDefinition(r.logged); err != nil {
		return nil, logError(r.head.path, err)
	}
	for _, f := range r.added {
		if r.current[f.location] != f {
			continue
		}
		if f.definition != s.definition {
			if f, err = s.newDataFile(f.addFile, f.location); err != nil {
				return nil, logError(r.head.path, err)
			}
			if system, ok := r.log.system.(files.Retiring); ok {
				f.pin = system.Pin(f.location)
			}
		}
		s.files, s.byPath[f.location] = append(s.files, f), f
	}
	return s, s.checkReadable()
}

// locate returns where the file that the log names by a URI is.
func (l *Log) locate(uri string) (string, error) {
	decoded, err := url.PathUnescape(uri)
	if err != nil || decoded == "" {
		return "", fmt.Errorf("%q is not the URI of a file", uri)
	}
	switch scheme, _ := files.CutScheme(uri); {
	case strings.HasPrefix(uri, "file:/"):
		return path.Clean(strings.TrimPrefix(decoded, "file:")), nil
	case scheme != "" || strings.HasPrefix(uri, "/"):
		return decoded, nil
	}
	return files.Join(l.folder, decoded), nil
}

// relativeURI reverses locate for a path within the table's folder.
func relativeURI(relative string) string {
	return strings.ReplaceAll((&url.URL{Path: relative}).EscapedPath(), ":", "%3A")
}
