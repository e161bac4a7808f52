package parquet

import (
	"io"
	"strings"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// Encoder is what the NewEncoder of a Parquet encoding returns.
//
// Once it is closed it describes its file. The counts of rows and NULLs are exact, and the bounds hold
// for every value: there are none if a value is NaN, and long strings are cut short (Max then rounds up).
// A nested column has a count of NULLs and no bounds.
type Encoder interface {
	files.Encoder
	catalog.Measured
}

// blueprint is what the files of one write have in common.
type blueprint struct {
	*settings
	schema   types.Schema
	elements []*format.SchemaElement
	notes    []*format.KeyValue
	root     *node
	// By leaf:
	paths   [][]string
	columns []columnSettings
}

// NewEncoding checks that Parquet can hold a schema, and checks the options of a write.
func NewEncoding(schema types.Schema, options map[string]string) (files.Encoding, error) {
	b, err := newBlueprint(schema, options)
	if err != nil {
		return files.Encoding{}, err
	}
	return files.Encoding{
		Extension:  b.codec.Suffix + ".parquet",
		NewEncoder: func(w io.Writer, a vector.Allocator) (files.Encoder, error) { return newFileWriter(b, w, a), nil },
	}, nil
}

func newBlueprint(schema types.Schema, options map[string]string) (b *blueprint, err error) {
	if err := checkProcessor(); err != nil {
		return nil, err
	}
	b = &blueprint{schema: schema}
	if b.settings, err = parseSettings(options); err != nil {
		return nil, err
	}
	if err := b.chooseCodec(); err != nil {
		return nil, err
	}
	if err := b.describeSchema(); err != nil {
		return nil, err
	}
	dotted := make([]string, len(b.paths))
	for i, path := range b.paths {
		dotted[i] = strings.ToLower(strings.Join(path, "."))
	}
	b.columns, err = b.forColumns(dotted)
	return b, err
}
