// Package parquet reads Parquet files as a table, and writes them.
//
// A scan does as little as the query allows. Statistics, Bloom filters and the page index leave out row
// groups and pages. Any other page is read only when a row of it is asked for, and only those rows are
// decoded. Dictionary pages become coded vectors, and plain values are borrowed from the page.
package parquet

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
)

// footerReaders is how many footers of one table are read at a time.
const footerReaders = 8

// FooterCache keeps the metadata of the files that were opened last, and never any of their rows.
type FooterCache = files.Cache[*footer]

// Table is the rows of a list of Parquet files. It is a [catalog.Table] and is [catalog.Measured].
type Table struct {
	schema types.Schema
	files  []*file
	byPath map[string]*file
}

// file is one of a table's files.
type file struct {
	files.File
	*footer
	columns []*node // by position in the table's schema; nil for a column that the file lacks
}

// Open reads the files' footers, through footers unless that is nil, and returns their table.
//
// If schema is nil, the table has the union of the files' columns, matched by name, with numbers
// widened where the files differ. With the option mergeSchema set to false it has those of the
// first file. A column that a file lacks is NULL there.
func Open(ctx context.Context, list []files.File, options map[string]string, schema types.Schema, footers *FooterCache) (*Table, error) {
	settings, err := parseSettings(options)
	if err != nil {
		return nil, err
	}
	t := &Table{schema: schema, byPath: make(map[string]*file, len(list))}
	if t.files, err = openFiles(ctx, list, footers); err != nil {
		return nil, err
	}
	if schema == nil {
		if t.schema, err = inferSchema(t.files, settings.mergeSchema); err != nil {
			return nil, err
		}
	}
	for _, f := range t.files {
		t.byPath[f.Path], f.columns = f, f.root.match(t.schema)
	}
	return t, nil
}

func openFiles(ctx context.Context, list []files.File, footers *FooterCache) ([]*file, error) {
	opened := make([]*file, len(list))
	var missing []*file
	for i, f := range list {
		if opened[i] = (&file{File: f, footer: footers.Get(f, "")}); opened[i].footer == nil {
			missing = append(missing, opened[i])
		}
	}
	return opened, inParallel(ctx, missing, func(ctx context.Context, f *file) (err error) {
		if f.footer, err = readFooter(ctx, f.File); err == nil {
			footers.Put(f.File, "", f.footer, f.memory)
		}
		return err
	})
}

// inParallel does a job that reads metadata for each of some items.
func inParallel[T any](ctx context.Context, items []T, job func(context.Context, T) error) error {
	if len(items) == 1 {
		return guard(ctx, items[0], job)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(footerReaders)
	for _, item := range items {
		group.Go(func() error { return guard(ctx, item, job) })
	}
	return group.Wait()
}

func guard[T any](ctx context.Context, item T, job func(context.Context, T) error) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = sqlerr.FromPanic(recovered, nil)
		}
	}()
	return job(ctx, item)
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.schema }

// readError gives err a class, unless it has one, and names the file.
func readError(path string, err error) error {
	if sqlerr.ClassOf(err) != "" {
		return err
	}
	return sqlerr.FailedReadFile.New("cannot read %s: %w", path, err)
}

func columnError(name string, err error) error { return fmt.Errorf("column `%s`: %w", name, err) }

func checkCanceled(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return sqlerr.Canceled.New("reading %s: %w", path, err)
	}
	return nil
}
