package catalog

import (
	"context"

	"github.com/glintsql/glint/sql/vector"
)

// Writable is a table that takes rows.
type Writable interface {
	Table
	// BeginWrite starts a write. Nothing of it shows before it is committed, so its rows may come from the table itself.
	BeginWrite(ctx context.Context, mode WriteMode) (Write, error)
}

// WriteMode says which old rows a write replaces. The zero value replaces none.
type WriteMode struct {
	// Overwrite replaces the rows that meet all of Partition, and so every row if that is empty.
	Overwrite bool
	// Partition fixes partition columns, each with an In of one value or an IsNull.
	Partition []Predicate
	// Dynamic narrows an overwrite to the partitions that receive a row.
	Dynamic bool
	// Reads are the tables that the rows come from. A table that is among them can refuse to commit if it has changed since.
	Reads []Table
}

// Write is a write in progress. It ends with Abort, or with a Commit that succeeds.
type Write interface {
	// Layout says how the rows must arrive.
	Layout() Layout
	// NewWriter returns the writer of one task. Tasks run in parallel. Their numbers, which may have
	// gaps, are in the order of the rows, and the same if the write is run again.
	NewWriter(ctx context.Context, task int, a vector.Allocator) (Writer, error)
	// Commit shows all that the closed writers took, at once.
	Commit(ctx context.Context) error
	// Abort removes what was written, and frees writers that were never closed. None is in use by then.
	Abort(ctx context.Context) error
}

// Writer takes one task's rows.
type Writer interface {
	// Write takes a batch in the table's schema. Its vectors are flat or coded, and on loan for the call.
	Write(ctx context.Context, batch *vector.Batch) error
	// Close ends a task that has succeeded.
	Close(ctx context.Context) error
}

// Layout is how a table arranges its rows. The columns are positions in its schema. Each task gets
// its rows sorted by Partition, then by bucket and then by SortBy, so it needs one open file at a time.
type Layout struct {
	Partition []int
	// Buckets is zero for none. A row's bucket is Spark's: pmod(hash(BucketBy...), Buckets).
	Buckets          int
	BucketBy, SortBy []int
}

// Bucketed is a table whose splits each hold rows of one bucket, which spares joins and aggregates a shuffle.
type Bucketed interface {
	// Layout has no buckets if some of the table's rows are not in theirs.
	Layout() Layout
	// Bucket returns the bucket of a split.
	Bucket(Split) int
}
