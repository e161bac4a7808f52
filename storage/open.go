// Package storage opens the tables that descriptors describe. The formats are in its subpackages.
package storage

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/csv"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/parquet"
	"github.com/glintsql/glint/storage/series"
)

// otherSparkFormats are told apart from misspellings, and refused by name.
var otherSparkFormats = []string{"arrow", "avro", "binaryfile", "delta", "jdbc", "json", "orc", "text", "xml"}

// measuredTable is what every file format gives.
type measuredTable interface {
	catalog.Table
	catalog.Measured
}

// fileFormat opens listed files with a descriptor's options and schema.
type fileFormat func(context.Context, []files.File, catalog.Descriptor) (measuredTable, error)

type opener struct {
	system  files.FileSystem
	formats map[string]fileFormat
}

// NewOpener returns the opener of one engine. Each table that it opens is [catalog.Portable], and has
// the files that its paths name at that moment. Text files are surveyed on up to threads
// goroutines, or GOMAXPROCS if that is zero.
func NewOpener(threads int) catalog.Opener {
	footers, csvFiles := new(parquet.FooterCache), &csv.Opener{Threads: threads}
	return opener{system: files.Local{}, formats: map[string]fileFormat{
		"csv": func(ctx context.Context, list []files.File, d catalog.Descriptor) (measuredTable, error) {
			return csvFiles.Open(ctx, list, d)
		},
		"parquet": func(ctx context.Context, list []files.File, d catalog.Descriptor) (measuredTable, error) {
			return parquet.Open(ctx, list, d.Options, d.Schema, footers)
		},
	}}.open
}

func (o opener) open(ctx context.Context, d catalog.Descriptor) (catalog.Table, error) {
	name := strings.ToLower(d.Format)
	format, known := o.formats[name]
	switch {
	case name == series.Format && len(d.Paths) == 0:
		return series.Open(ctx, d)
	case slices.Contains(otherSparkFormats, name):
		return nil, sqlerr.UnsupportedFeature.New("the format `%s` is not supported", name)
	case !known:
		return nil, sqlerr.DataSourceNotFound.New("no format named `%s`%s",
			d.Format, sqlerr.Suggest(name, slices.Collect(maps.Keys(o.formats))))
	}
	list, err := o.list(ctx, d.Paths)
	if err != nil {
		return nil, err
	}
	table, err := format(ctx, list, d)
	if err != nil {
		return nil, err
	}
	// The descriptor names the files one by one, so that whoever opens it next finds the same splits.
	d.Paths = make([]string, len(list))
	for i, f := range list {
		d.Paths[i] = f.Path
	}
	return &portableTable{table, d}, nil
}

func (o opener) list(ctx context.Context, locations []string) ([]files.File, error) {
	paths := make([]string, len(locations))
	for i, location := range locations {
		if scheme, _, remote := strings.Cut(location, "://"); remote && scheme != "file" {
			return nil, sqlerr.UnsupportedFeature.New("%s:// paths are not supported; only local files are", scheme)
		}
		if paths[i] = location; strings.HasPrefix(location, "file:/") {
			paths[i] = strings.TrimPrefix(strings.TrimPrefix(location, "file:"), "//")
		}
	}
	return files.List(ctx, o.system, paths...)
}

type portableTable struct {
	measuredTable
	descriptor catalog.Descriptor
}

// Descriptor implements [catalog.Portable].
func (t *portableTable) Descriptor() catalog.Descriptor { return t.descriptor }
