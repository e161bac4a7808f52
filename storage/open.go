// Package storage opens the tables that descriptors describe. The formats are in its subpackages.
package storage

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/delta"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/folder"
	"github.com/glintsql/glint/storage/jdbc"
	"github.com/glintsql/glint/storage/parquet"
	"github.com/glintsql/glint/storage/series"
)

// sparkFormats are told apart from misspellings: one that Glint lacks is refused by name.
var sparkFormats = []string{"arrow", "avro", "binaryfile", "delta", "jdbc", "json", "orc", "text", "xml"}

// Storage is the file systems and formats of one engine. It is safe for concurrent use.
type Storage struct {
	// Files reads and writes any location, by its scheme. Join locations with [files.Join].
	Files files.Schemes
	// JDBC opens the tables of other databases.
	JDBC jdbc.Opener

	formats map[string]folder.Format
	delta   delta.Cache
}

// New returns the storage with the local disk and the given file systems, which are keyed by scheme.
// Text files are surveyed on up to threads goroutines, or GOMAXPROCS if that is zero.
func New(threads int, systems map[string]files.FileSystem) *Storage {
	footers := new(parquet.FooterCache)
	s := &Storage{Files: files.Schemes{}, formats: fileFormats(threads, footers), delta: delta.Cache{Footers: footers}}
	for scheme, system := range systems {
		s.Files[strings.ToLower(scheme)] = system
	}
	return s
}

// Open is a [catalog.Opener]. A table of files has those that its paths name at that moment, and is
// [catalog.Portable] and [catalog.Writable]. For another database's table, see [jdbc.Opener.Open].
func (s *Storage) Open(ctx context.Context, d catalog.Descriptor) (catalog.Table, error) {
	if strings.EqualFold(d.Format, series.Format) && len(d.Paths) == 0 {
		return series.Open(ctx, d)
	}
	if strings.EqualFold(d.Format, jdbc.Format) {
		return s.JDBC.Open(ctx, d)
	}
	if strings.EqualFold(d.Format, delta.Format) {
		return s.delta.Open(ctx, s.Files, d)
	}
	format, err := s.format(d.Format)
	if err != nil {
		return nil, err
	}
	return folder.Open(ctx, s.Files, format, d)
}

// Delta returns the log of the Delta table at a location, which need not exist yet.
func (s *Storage) Delta(location string) *delta.Log { return s.delta.Log(s.Files, location) }

// Target returns a folder to write a result to, with the descriptor's schema and layout, whatever it
// holds now. It reads as empty. See [folder.Target].
func (s *Storage) Target(_ context.Context, d catalog.Descriptor) (catalog.Writable, error) {
	format, err := s.format(d.Format)
	if err != nil {
		return nil, err
	}
	return folder.Target(s.Files, format, d)
}

func (s *Storage) format(given string) (folder.Format, error) {
	name := strings.ToLower(given)
	format, known := s.formats[name]
	switch {
	case known:
		return format, nil
	case slices.Contains(sparkFormats, name):
		return format, sqlerr.UnsupportedFeature.New("the format `%s` is not supported", name)
	}
	return format, sqlerr.DataSourceNotFound.New("no format named `%s`%s", given, sqlerr.Suggest(name, slices.Collect(maps.Keys(s.formats))))
}
