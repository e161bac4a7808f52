package catalog

import (
	"context"
	"iter"
	"time"
)

// Versioned is a table that keeps its past, for VERSION AS OF, TIMESTAMP AS OF, DESCRIBE HISTORY and VACUUM.
type Versioned interface {
	// AtVersion and AtTime return the table as it was, for reading.
	AtVersion(ctx context.Context, version int64) (Table, error)
	AtTime(ctx context.Context, at time.Time) (Table, error)
	// History yields the changes that are still known, the newest first.
	History(ctx context.Context) iter.Seq2[Change, error]
	// Vacuum deletes the files that no version of the retention period needs, and returns their paths.
	Vacuum(ctx context.Context, options VacuumOptions) ([]string, error)
}

// Change is what made a version of a table.
type Change struct {
	Version             int64
	Time                time.Time
	Operation           string
	Parameters, Metrics map[string]string
	Engine              string
}

// VacuumOptions steer [Versioned.Vacuum].
type VacuumOptions struct {
	// Retention is how far back versions stay readable, or nil for the table's own period.
	Retention *time.Duration
	// DryRun only lists the files.
	DryRun bool
}
