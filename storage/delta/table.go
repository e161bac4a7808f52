package delta

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/partition"
)

// Table is one version of a table, and stays so whatever is written. It is [catalog.Writable],
// [catalog.Measured], [catalog.Portable], [catalog.Bucketed], [catalog.Versioned] and [catalog.Rewritable].
type Table struct {
	log      *Log
	snapshot *snapshot
	historic bool // it was asked for by version or time
	rows     func() *partition.Table
	sample   func() catalog.Measured
}

func (l *Log) newTable(s *snapshot, historic bool) *Table {
	t := &Table{log: l, snapshot: s, historic: historic}
	t.rows = sync.OnceValue(func() *partition.Table { return partition.NewTable(l.source(s.definition, s.files)) })
	t.sample = sync.OnceValue(t.openSample)
	return t
}

// Create makes an empty table, or fails with class sqlerr.TableOrViewAlreadyExists.
func (l *Log) Create(ctx context.Context, m Metadata) (*Table, error) {
	tx, err := l.creation(ctx, m)
	if err != nil {
		return nil, err
	}
	tx.operation = "CREATE TABLE"
	if err := tx.commit(ctx); err != nil {
		return nil, err
	}
	return l.Latest(ctx)
}

// BeginCreate starts a write that makes a table and its first rows in one step.
func (l *Log) BeginCreate(ctx context.Context, m Metadata) (catalog.Write, error) {
	tx, err := l.creation(ctx, m)
	if err != nil {
		return nil, err
	}
	return asWrite(newWrite(tx, catalog.WriteMode{}))
}

func (l *Log) creation(ctx context.Context, m Metadata) (*transaction, error) {
	// An old table need not have version 0 any more, so creating that would not fail.
	if _, err := l.list(ctx); err == nil {
		return nil, errExists(l.folder)
	} else if sqlerr.ClassOf(err) != sqlerr.PathNotFound {
		return nil, err
	}
	tx := &transaction{log: l, operation: "CREATE TABLE AS SELECT"}
	return tx, tx.redefine(m, metaData{ID: newUUID(), CreatedTime: time.Now().UnixMilli()})
}

func (tx *transaction) redefine(m Metadata, old metaData) (err error) {
	if err := checkProperties(old.Configuration, m.Properties); err != nil {
		return err
	}
	tx.redefined, err = define(m, old)
	return err
}

// begin starts a change that is worked out on this version.
func (t *Table) begin(operation string) (*transaction, error) {
	if t.historic {
		return nil, sqlerr.UnsupportedFeature.New("a table that is opened at a version or time cannot be changed")
	}
	return &transaction{log: t.log, base: t.snapshot, operation: operation}, t.snapshot.checkWritable()
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.snapshot.schema }

// Version returns the number of this version.
func (t *Table) Version() int64 { return t.snapshot.version }

// Metadata returns a copy of what the table says of itself.
func (t *Table) Metadata() Metadata { return t.snapshot.metadata() }

// Columns implements [catalog.Declaring].
func (t *Table) Columns() []catalog.Column { return t.Metadata().Declared() }

// Descriptor implements [catalog.Portable]. It names this very version.
func (t *Table) Descriptor() catalog.Descriptor {
	return catalog.Descriptor{Format: Format, Paths: []string{t.log.folder}, Options: map[string]string{
		VersionOption: strconv.FormatInt(t.snapshot.version, 10), tableIDOption: t.snapshot.logged.ID,
	}}
}

// Partitions returns a row for each partition that has a file, with the values of Metadata.PartitionBy.
func (t *Table) Partitions() *vector.Batch {
	batch, seen := &vector.Batch{}, map[string]bool{"": true}
	for _, position := range t.snapshot.layout.Partition {
		batch.Columns = append(batch.Columns, vector.New(t.Schema()[position].Type, 0))
	}
	for _, f := range t.snapshot.files {
		if key := partitionKey(f.partition); !seen[key] {
			seen[key], batch.Rows = true, batch.Rows+1
			for i, column := range batch.Columns {
				column.Append(f.partition[i])
			}
		}
	}
	return batch
}

// Alter commits an edited copy of [Table.Metadata]. The rows that are there read NULL in a new column,
// whatever its default. A change that the files would have to be written again for is refused:
// [Table.BeginReplace] makes those.
func (t *Table) Alter(ctx context.Context, m Metadata) error {
	tx, err := t.begin("ALTER TABLE")
	if err != nil {
		return err
	}
	if err := tx.redefine(m, *t.snapshot.logged); err != nil {
		return err
	}
	if err := checkEvolution(t.snapshot.definition, tx.redefined); err != nil {
		if len(t.snapshot.files) > 0 {
			return err
		}
		tx.dependsOn = everyFile
	}
	return tx.commit(ctx)
}

// BeginWrite implements [catalog.Writable].
func (t *Table) BeginWrite(_ context.Context, mode catalog.WriteMode) (catalog.Write, error) {
	tx, err := t.begin("WRITE")
	if err != nil {
		return nil, err
	}
	for _, read := range mode.Reads {
		if source, ok := read.(*Table); ok && !source.historic && source.snapshot.logged.ID == t.snapshot.logged.ID && source.log.folder == t.log.folder {
			if tx.dependsOn = everyFile; source.Version() != t.Version() {
				return nil, sqlerr.DeltaConcurrentWrite.New("another writer changed the table at %s while the statement was planned; run it again", t.log.folder)
			}
		}
	}
	tx.parameters = map[string]string{"mode": "Append"}
	if mode.Overwrite {
		tx.parameters["mode"] = "Overwrite"
	}
	return asWrite(newWrite(tx, mode))
}

// BeginReplace starts a write that replaces the metadata and all rows in one step. Its rows have m's columns.
func (t *Table) BeginReplace(_ context.Context, m Metadata) (catalog.Write, error) {
	tx, err := t.begin("REPLACE TABLE AS SELECT")
	if err != nil {
		return nil, err
	}
	if err := tx.redefine(m, *t.snapshot.logged); err != nil {
		return nil, err
	}
	return asWrite(newWrite(tx, catalog.WriteMode{Overwrite: true}))
}

func asWrite(w *write, err error) (catalog.Write, error) {
	if err != nil {
		return nil, err
	}
	return w, nil
}
