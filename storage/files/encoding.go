package files

import (
	"io"

	"github.com/glintsql/glint/sql/vector"
)

// Encoding is a file format, set up to write one schema with checked options.
type Encoding struct {
	// Extension ends the names of its files, as in ".snappy.parquet" or ".csv.gz".
	Extension string
	// NewEncoder starts a file. Large buffers come from a, which may be nil.
	NewEncoder func(w io.Writer, a vector.Allocator) (Encoder, error)
}

// Encoder writes one file, on one goroutine.
type Encoder interface {
	// Write takes a batch. Its vectors are flat or coded, and on loan for the call.
	Write(batch *vector.Batch) error
	// Close ends the file and frees the encoder's buffers. It leaves the io.Writer open.
	Close() error
}
