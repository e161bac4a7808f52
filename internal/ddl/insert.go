package ddl

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

func (r *Runner) insert(ctx context.Context, c *ast.Insert) error {
	o, err := r.findTarget(ctx, c.Table)
	if err != nil {
		return err
	}
	// The table is opened before the query's are, so a write that comes between is seen as a conflict.
	table, err := r.openWritable(ctx, o)
	if err != nil {
		return err
	}
	fixed, err := r.partitionOf(ctx, o, c.Partition)
	if err != nil {
		return err
	}
	if err := checkInsertSpec(o, c, fixed); err != nil {
		return err
	}
	rows, err := analyzer.AnalyzeInsert(ctx, r.Config, c, &o.Definition, fixed)
	if err != nil {
		return err
	}
	if c.IfNotExists {
		if found, err := r.partitions(ctx, o, table, fixed); err != nil || found != nil {
			return err
		}
	}
	var mode catalog.WriteMode
	if c.Overwrite {
		mode = catalog.WriteMode{Overwrite: true, Partition: fixed.predicates(), Dynamic: r.overwritesDynamically(o) && len(fixed) < len(o.PartitionBy)}
	}
	return r.write(ctx, o, table, rows, mode, fixed)
}

// overwritesDynamically goes by the table's option, or else by the session's setting.
func (r *Runner) overwritesDynamically(o *object) bool {
	for name, value := range o.Options {
		if strings.EqualFold(name, "partitionOverwriteMode") {
			return strings.EqualFold(value, "dynamic")
		}
	}
	return r.DynamicOverwrite
}

// checkInsertSpec applies Spark's rules for the PARTITION clause of an INSERT.
func checkInsertSpec(o *object, c *ast.Insert, fixed partition) error {
	if c.IfNotExists && len(fixed) < len(o.PartitionBy) {
		return sqlerr.InvalidPartitionOperation.At(c.Table.Pos, "IF NOT EXISTS needs a value for every partition column")
	}
	if c.Partition == nil || o.Format == deltaFormat {
		return nil
	}
	if len(c.Partition) != len(o.PartitionBy) {
		return sqlerr.InvalidPartitionOperation.At(c.Partition[0].Pos, "PARTITION must name all of the partition columns %v, with or without a value", o.PartitionBy)
	}
	for _, name := range o.PartitionBy[:len(fixed)] {
		if fixed[o.Index(name)] == nil {
			return sqlerr.InvalidPartitionOperation.At(c.Partition[0].Pos, "`%s` needs a value, since a later partition column has one", name)
		}
	}
	return nil
}

// write runs rows into a table, and then brings the definition's lists of partitions up to date.
func (r *Runner) write(ctx context.Context, o *object, table catalog.Writable, rows plan.Node, mode catalog.WriteMode, fixed partition) error {
	dropped, err := r.parsePartitions(&o.Definition, o.Dropped)
	if err != nil {
		return err
	}
	plan.Walk(rows, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			mode.Reads = append(mode.Reads, scan.Table)
		}
	})
	w, err := table.BeginWrite(ctx, mode)
	if err != nil {
		return err
	}
	filled := make([]atomic.Bool, len(dropped))
	if dropped != nil {
		w = &watchedWrite{w, dropped, filled}
	}
	count, err := r.Fill(ctx, rows, w)
	makesEmpty := count == 0 && len(fixed) > 0 && len(fixed) == len(o.PartitionBy)
	if err != nil || !o.inCatalog() || o.Added == nil && o.Dropped == nil && !makesEmpty {
		return err
	}
	return r.editPartitions(ctx, o, func(l *partitionLists) {
		if mode.Overwrite && !mode.Dynamic {
			l.forget(fixed)
		}
		for i, p := range dropped {
			if filled[i].Load() {
				l.forget(p)
			}
		}
		if makesEmpty {
			l.add(fixed)
		}
	})
}

// watchedWrite notes which of some partitions receive a row. That brings back one which was dropped.
type watchedWrite struct {
	catalog.Write
	partitions []partition
	filled     []atomic.Bool
}

func (w *watchedWrite) NewWriter(ctx context.Context, task int, a vector.Allocator) (catalog.Writer, error) {
	writer, err := w.Write.NewWriter(ctx, task, a)
	return &watchedWriter{writer, w}, err
}

type watchedWriter struct {
	catalog.Writer
	write *watchedWrite
}

func (w *watchedWriter) Write(ctx context.Context, batch *vector.Batch) error {
	for i, p := range w.write.partitions {
		for row := 0; row < batch.Rows && !w.write.filled[i].Load(); row++ {
			if p.holds(batch, row) {
				w.write.filled[i].Store(true)
			}
		}
	}
	return w.Writer.Write(ctx, batch)
}

func (r *Runner) insertDirectory(ctx context.Context, c *ast.InsertDirectory) error {
	rows, columns, err := analyzer.Describe(ctx, r.Config, c.Query)
	if err != nil {
		return err
	}
	target, err := r.Target(ctx, catalog.Descriptor{
		Format: c.Format, Paths: []string{c.Path}, Options: withOptions(nil, c.Options),
		Schema: (&catalog.Definition{Columns: columns}).Schema(), TimeZone: r.Context.Env.TimeZone,
	})
	if err != nil {
		return err
	}
	w, err := target.BeginWrite(ctx, catalog.WriteMode{Overwrite: true})
	if err != nil {
		return err
	}
	return r.filler(ctx, rows)(w)
}

func (r *Runner) truncate(ctx context.Context, c *ast.Truncate) error {
	o, err := r.findTable(ctx, c.Table, "TRUNCATE")
	if err != nil {
		return err
	}
	if o.Kind == catalog.External && o.Format != deltaFormat {
		return sqlerr.UnsupportedFeature.At(c.Table.Pos, "TRUNCATE of the external table %s would delete files that are not the catalog's", o)
	}
	table, err := r.openWritable(ctx, o)
	if err != nil {
		return err
	}
	spec, err := r.partitionOf(ctx, o, c.Partition)
	if err != nil {
		return err
	}
	emptied, err := r.partitions(ctx, o, table, spec)
	if err != nil {
		return err
	}
	if emptied == nil && len(spec) > 0 && len(spec) == len(o.PartitionBy) {
		return errNoPartition(o, c.Partition)
	}
	if err := clearPartition(ctx, table, spec); err != nil || emptied == nil {
		return err
	}
	return r.editPartitions(ctx, o, func(l *partitionLists) {
		l.added = append(slices.DeleteFunc(l.added, spec.covers), emptied...)
	})
}

// clearPartition removes the rows of a partition, and so all rows if that fixes no column.
func clearPartition(ctx context.Context, table catalog.Writable, p partition) error {
	w, err := table.BeginWrite(ctx, catalog.WriteMode{Overwrite: true, Partition: p.predicates()})
	if err != nil {
		return err
	}
	if err = w.Commit(ctx); err != nil {
		_ = w.Abort(context.WithoutCancel(ctx)) // it has written no rows
	}
	return err
}
