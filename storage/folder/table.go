// Package folder reads and writes tables that are plain files and folders, in any format.
package folder

import (
	"context"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// Format is a file format. Its functions get descriptors without the options that concern folders, and
// with only those columns that files hold. Both get the options for reading and those for writing.
type Format struct {
	// Open returns the table of some files, which may be none if the descriptor has a schema. The Path of each
	// split is that of its file. The table should be [catalog.Measured].
	Open func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error)
	// Encoding checks that the schema can be written with the options. It is nil for a format that is only read.
	Encoding func(d catalog.Descriptor) (files.Encoding, error)
}

type table struct {
	measured
	d catalog.Descriptor
}

type measured interface {
	catalog.Table
	catalog.Measured
}

func (t *table) Descriptor() catalog.Descriptor { return t.d }

// Open returns the table of the files that a descriptor's paths name.
func Open(ctx context.Context, system files.Writable, format Format, d catalog.Descriptor) (catalog.Table, error) {
	list, err := files.List(ctx, system, d.Paths...)
	if err != nil {
		return nil, err
	}
	t, err := format.Open(ctx, list, d)
	if err != nil {
		return nil, err
	}
	d.Paths = nil
	for _, f := range list {
		d.Paths = append(d.Paths, f.Path)
	}
	return &table{t.(measured), d}, nil
}

// Target returns a folder to write a result to.
func Target(context.Context, files.Writable, Format, catalog.Descriptor) (catalog.Writable, error) {
	return nil, sqlerr.UnsupportedFeature.New("writing to a folder is not supported")
}
