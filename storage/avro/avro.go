// Package avro reads and writes Avro container files as a table, with Spark's mapping of types.
//
// A library parses and checks schemas. Values go straight between blocks and vectors, and the blocks of
// one file are read in parallel.
package avro

import (
	"context"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/textfile"
	"github.com/glintsql/glint/storage/internal/typedfile"
)

const (
	// MaxBlockBytes is the size of the largest block, both as stored and decompressed.
	MaxBlockBytes = 256 << 20
	// MaxDepth is how deep a schema's types may nest.
	MaxDepth = 100
	// maxNodes bounds a schema, in which named types could otherwise multiply without end.
	maxNodes = 100_000
	// maxHeaderBytes bounds a file's metadata.
	maxHeaderBytes = 16 << 20
)

func readOptions(given map[string]string) *textfile.Options {
	return textfile.NewOptions("avro", given, []string{"compression", "recordName", "recordNamespace"}, []string{
		"avroSchema", "avroSchemaUrl", "positionalFieldMatching", "datetimeRebaseMode", "ignoreExtension", "mode",
		"enableStableIdentifiersForUnionType", "stableIdentifierPrefixForUnionType", "recursiveFieldMaxDepth",
	})
}

// Opener opens the Avro tables of one engine. It is safe for concurrent use.
type Opener struct{ files typedfile.Opener }

// NewOpener returns an opener that reads the headers of up to threads files at once, or GOMAXPROCS if that is zero.
func NewOpener(threads int) *Opener {
	return &Opener{typedfile.Opener{Threads: threads, Describe: describe}}
}

// Open returns the table of some files. With no schema in the descriptor, it has the columns of all of them.
func (o *Opener) Open(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
	if err := readOptions(d.Options).Err; err != nil {
		return nil, err
	}
	return o.files.Open(ctx, list, d.Schema)
}
