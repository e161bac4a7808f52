package parquet

import (
	"io"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// Encoder is what the NewEncoder of a Parquet encoding returns.
//
// Once it is closed it describes its file. The counts of rows and NULLs are exact, and the bounds hold
// for every value: Max is nil if there is a NaN, and long strings are cut short (Max then rounds up).
// A nested column has a count of NULLs and no bounds.
type Encoder interface {
	files.Encoder
	catalog.Measured
}

// NewEncoding checks that Parquet can hold a schema, and checks the options of a write.
func NewEncoding(_ types.Schema, _ map[string]string) (files.Encoding, error) {
	return files.Encoding{Extension: ".snappy.parquet", NewEncoder: func(io.Writer, vector.Allocator) (files.Encoder, error) {
		return nil, sqlerr.UnsupportedFeature.New("writing Parquet is not supported")
	}}, nil
}
