package catalog

import (
	"context"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Table is a source of rows. It must be safe for concurrent use.
type Table interface {
	Schema() types.Schema
	// Splits divides the rows into parts that are read in parallel. Their order is the table's.
	// It may leave out a part in which some predicate holds for no row. The engine tests every row
	// that it is given, so a table may ignore the predicates.
	Splits(ctx context.Context, predicates []Predicate) ([]Split, error)
	// NewReader returns a reader for one goroutine, which uses it for one split after another.
	NewReader(options ReadOptions) Reader
}

// Split is a part of a table. It is plain data, and only the table gives it meaning.
type Split struct {
	Path           string // the file that it is part of, if any
	Index          int
	Offset, Length int64
}

// ReadOptions says what a reader is for.
type ReadOptions struct {
	// Columns are the positions in the schema of the columns that may be asked for. There may be none.
	Columns []int
	// Parts names the columns of which only some struct fields are looked at, each with its type less the
	// other fields. Vectors still have the column's full type, but a reader may leave those fields NULL.
	Parts types.Schema
	// Predicates are those that Splits was given. The reader may leave out rows for which one does not hold.
	Predicates []Predicate
	// BatchRows is the most rows that a batch may have.
	BatchRows int
	// Allocator supplies large buffers. What the reader does not free is freed when the query ends.
	Allocator vector.Allocator
}

// Reader steps through splits in batches, and hands over a batch one column at a time. The engine
// first asks for the columns that it filters on, and for the others only at the rows that pass.
type Reader interface {
	// Open starts on a split, abandoning the previous one.
	Open(ctx context.Context, split Split) error
	// Next moves to the next batch and returns its number of rows, which is zero at the split's end.
	Next(ctx context.Context) (rows int, err error)
	// Column returns column ReadOptions.Columns[i] of the batch, flat or coded, at the given ascending
	// rows, or at all of them if rows is nil. It is called at most once for each column and batch. The
	// vector may borrow rows, and is valid until Next. A dictionary that keeps its version from batch
	// to batch lets the engine compute once for each entry.
	Column(i int, rows []int32) (*vector.Vector, error)
	Close() error
}

// Annotated is a table that can say where each row comes from, in a hidden column named [MetadataColumn].
// The position of that column is the one after the schema's last.
type Annotated interface {
	MetadataType() types.Type
}

// MetadataColumn is the name of an [Annotated] table's hidden column.
const MetadataColumn = "_metadata"

// Portable is a table that another process can open from its descriptor.
type Portable interface {
	Descriptor() Descriptor
}

// Descriptor says where a table's data is and how to read it. It never holds credentials.
type Descriptor struct {
	Format  string
	Paths   []string
	Options map[string]string
	Schema  types.Schema // nil to take it from the data
	// TimeZone is that of timestamps that are stored as text and name none. Empty means UTC.
	TimeZone string
	// Layout arranges a folder's files, by positions in Schema. Without partition columns in it, they are
	// those that the folder's directories name.
	Layout Layout
	// Folder says that the only path is the folder of a table, which need not exist yet.
	Folder bool
	// Files pins the files that Paths named when the table was opened, so that whoever opens it next
	// finds the same splits. It is empty in a descriptor that has not come from [Portable].
	Files FileList
}

// FileList is the files of a table at one time.
type FileList struct {
	Paths []string
	// Depth is the number of partition directories above each file.
	Depth int
}

// Opener opens the table that a descriptor describes.
type Opener func(ctx context.Context, d Descriptor) (Table, error)
