package storage

import (
	"context"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/storage/arrow"
	"github.com/glintsql/glint/storage/avro"
	"github.com/glintsql/glint/storage/csv"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/folder"
	"github.com/glintsql/glint/storage/json"
	"github.com/glintsql/glint/storage/parquet"
	"github.com/glintsql/glint/storage/text"
)

// fileFormats returns the formats of plain folders by name, with the caches of one engine.
func fileFormats(threads int, footers *parquet.FooterCache) map[string]folder.Format {
	csvFiles := &csv.Opener{Threads: threads}
	return map[string]folder.Format{
		"arrow": format(arrow.NewOpener(threads).Open, arrow.NewEncoding),
		"avro":  format(avro.NewOpener(threads).Open, avro.NewEncoding),
		"csv":   format(csvFiles.Open, csv.NewEncoding),
		"json":  format((&json.Opener{Threads: threads}).Open, json.NewEncoding),
		"text":  format(text.Open, text.NewEncoding),
		"parquet": {
			Open: func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
				return parquet.Open(ctx, list, d.Options, d.Schema, footers)
			},
			Encoding: func(d catalog.Descriptor) (files.Encoding, error) { return parquet.NewEncoding(d.Schema, d.Options) },
		},
	}
}

func format[T catalog.Table](
	open func(context.Context, []files.File, catalog.Descriptor) (T, error), encoding func(catalog.Descriptor) (files.Encoding, error),
) folder.Format {
	return folder.Format{Encoding: encoding, Open: func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
		return open(ctx, list, d)
	}}
}
