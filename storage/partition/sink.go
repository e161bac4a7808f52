package partition

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// Sink cuts the rows of one write into new files. Its fields do not change once it has a writer.
type Sink struct {
	System files.Writable
	Folder string
	Schema types.Schema // with the partition columns
	Layout catalog.Layout
	// Encoding writes the columns that [DataSchema] gives.
	Encoding files.Encoding
	// ID is part of each file's name, and is that of no other write. Spark uses a UUID.
	ID string
	// MaxRecords bounds the rows of a file, unless it is zero.
	MaxRecords int64
	// TimeZone is that of timestamps in the names of directories. Empty means UTC.
	TimeZone string
	// Stage, unless nil, gives the path at which to put a file in place of its own. Both are relative to Folder.
	Stage func(path string) string
	// Finished is told of each file once it is durable, by one task at a time. An error fails the task.
	Finished func(Written) error

	mu      sync.Mutex
	writers []*writer
}

// Written is a finished file.
type Written struct {
	// Path is relative to the sink's folder, with slashes.
	Path       string
	Size, Rows int64
	Task       int
	// Values has one flat row for each partition column, in the order of the layout.
	Values []*vector.Vector
	// Bucket is NoBucket if the layout has none.
	Bucket int
	// Encoder wrote the file and is closed. It may know the file's statistics.
	Encoder files.Encoder
}

// NewWriter returns the writer of one task, as [catalog.Write] asks. It has one file open at a time,
// and makes none if it gets no row.
func (s *Sink) NewWriter(_ context.Context, task int, a vector.Allocator) (catalog.Writer, error) {
	return s.newWriter(task, a)
}

func (s *Sink) newWriter(task int, a vector.Allocator) (*writer, error) {
	codec, err := NewCodec(s.TimeZone)
	if err != nil {
		return nil, err
	}
	w := &writer{sink: s, task: task, allocator: a, codec: codec, columns: dataColumns(s.Schema, s.Layout)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writers = append(s.writers, w)
	return w, nil
}

// WriteEmpty writes a file with no rows, which records the schema. The layout has no partition columns.
func (s *Sink) WriteEmpty(ctx context.Context) error {
	w, err := s.newWriter(0, nil)
	if err == nil {
		err = w.start(ctx, nil, min(s.Layout.Buckets-1, 0))
	}
	if err != nil {
		return err
	}
	return w.Close(ctx)
}

// Abort removes every file that was begun, and the partition directories that this leaves empty.
// No writer is in use by then.
func (s *Sink) Abort(ctx context.Context) error {
	var first error
	for _, w := range s.writers {
		w.abandon()
		for _, begun := range w.begun {
			location := files.Join(s.Folder, begun)
			first = cmp.Or(first, files.WriteError(location, s.System.Remove(ctx, location)))
		}
		RemoveEmpty(ctx, s.System, s.Folder, w.begun)
	}
	return first
}

// RemoveEmpty removes the directories below folder that led to some removed files, if they are empty.
func RemoveEmpty(ctx context.Context, system files.Writable, folder string, removed []string) {
	directories := map[string]bool{}
	for _, file := range removed {
		for directory := path.Dir(file); directory != "." && !directories[directory]; directory = path.Dir(directory) {
			directories[directory] = true
		}
	}
	for _, directory := range slices.Backward(slices.Sorted(maps.Keys(directories))) {
		location := files.Join(folder, directory)
		// Remove alone would also take away a link to a directory that is not empty.
		if entries, err := system.ReadDir(ctx, location); err == nil && len(entries) == 0 {
			_ = system.Remove(ctx, location)
		}
	}
}

func (s *Sink) finished(file Written) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Finished(file)
}
