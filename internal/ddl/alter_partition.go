package ddl

import (
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// alterPartitions makes a change that adds, drops, renames or recovers partitions.
func (r *Runner) alterPartitions(ctx context.Context, o *object, change ast.Change) error {
	if _, recovers := change.(ast.RecoverPartitions); o.PartitionBy == nil && recovers {
		return sqlerr.NotAPartitionedTable.At(o.written.Pos, "%s has no partitions", o)
	} else if o.PartitionBy == nil {
		return sqlerr.InvalidPartitionOperation.At(o.written.Pos, "%s has no partitions", o)
	}
	table, err := r.openWritable(ctx, o)
	if err != nil {
		return err
	}
	if c, ok := change.(ast.RecoverPartitions); ok {
		return r.editPartitions(ctx, o, func(l *partitionLists) {
			if c.Add {
				l.dropped = nil
			}
			if c.Drop {
				l.added = nil
			}
		})
	}
	all, err := r.partitions(ctx, o, table, nil)
	if err != nil {
		return err
	}
	switch c := change.(type) {
	case ast.AddPartitions:
		return r.addPartitions(ctx, o, all, c)
	case ast.DropPartitions:
		return r.dropPartitions(ctx, o, table, all, c)
	default:
		return r.renamePartition(ctx, o, table, all, c.(ast.RenamePartition))
	}
}

func errPartitionExists(o *object, spec ast.PartitionSpec) error {
	return sqlerr.PartitionsAlreadyExist.At(spec[0].Pos, "%s has this partition already", o)
}

func (r *Runner) addPartitions(ctx context.Context, o *object, all []partition, c ast.AddPartitions) error {
	var added []partition
	for _, spec := range c.Partitions {
		switch p, err := r.completePartition(ctx, o, spec); {
		case err != nil:
			return err
		case !slices.ContainsFunc(all, p.covers):
			added = append(added, p)
		case !c.IfNotExists:
			return errPartitionExists(o, spec)
		}
	}
	return r.editPartitions(ctx, o, func(l *partitionLists) {
		for _, p := range added {
			l.add(p)
		}
	})
}

// dropPartitions removes the rows of a Delta table's partitions, and only hides the files of any other's.
func (r *Runner) dropPartitions(ctx context.Context, o *object, table catalog.Writable, all []partition, c ast.DropPartitions) error {
	var specs []partition
	for _, spec := range c.Partitions {
		switch p, err := r.partitionOf(ctx, o, spec); {
		case err != nil:
			return err
		case len(p) < len(o.PartitionBy):
			return sqlerr.PartitionsNotFound.At(spec[0].Pos, "a partition that is dropped needs a value for each of %v", o.PartitionBy)
		case slices.ContainsFunc(all, p.covers):
			specs = append(specs, p)
		case !c.IfExists:
			return errNoPartition(o, spec)
		}
	}
	keepsFiles := o.Kind == catalog.External && o.Format != deltaFormat
	if !keepsFiles && specs != nil {
		if err := r.removeRows(ctx, o, table, specs); err != nil {
			return err
		}
	}
	return r.editPartitions(ctx, o, func(l *partitionLists) {
		for _, p := range specs {
			if l.forget(p); keepsFiles {
				l.dropped = append(l.dropped, p)
			}
		}
	})
}

// removeRows empties partitions in one write. That replaces what they all lie in, and so keeps the rest of it.
func (r *Runner) removeRows(ctx context.Context, o *object, table catalog.Writable, specs []partition) error {
	if len(specs) == 1 {
		return clearPartition(ctx, table, specs[0])
	}
	common := partition{}
	for column, value := range specs[0] {
		if !slices.ContainsFunc(specs, func(p partition) bool { return !sameValue(value, p[column], 0) }) {
			common[column] = value
		}
	}
	rows, err := r.rowsIn(ctx, o, common)
	if err != nil {
		return err
	}
	for _, spec := range specs {
		inside, err := r.condition(rows, spec)
		if err == nil {
			inside, err = r.Context.Call("not", inside)
		}
		if err != nil {
			return err
		}
		rows = &plan.Filter{Input: rows, Condition: inside}
	}
	return r.overwrite(ctx, table, common, rows)
}

func (r *Runner) overwrite(ctx context.Context, table catalog.Writable, p partition, rows plan.Node) error {
	w, err := table.BeginWrite(ctx, catalog.WriteMode{Overwrite: true, Partition: p.predicates()})
	if err != nil {
		return err
	}
	return r.filler(ctx, rows)(w)
}

// rowsIn returns the plan of the table's rows in a partition.
func (r *Runner) rowsIn(ctx context.Context, o *object, p partition) (plan.Node, error) {
	rows, err := analyzer.Analyze(ctx, r.uncached(), selectAll(o.written))
	if err != nil || len(p) == 0 {
		return rows, err
	}
	inside, err := r.condition(rows, p)
	return &plan.Filter{Input: rows, Condition: inside}, err
}

// condition tests whether one of the table's rows is in a partition. It is never NULL.
func (r *Runner) condition(rows plan.Node, p partition) (*plan.Expr, error) {
	var terms []*plan.Expr
	for column, value := range p {
		term, err := r.Context.Call("<=>", rows.Output()[column].Ref(), plan.Literal(value))
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return plan.And(terms...), nil
}

// renamePartition replaces the rows of a partition by the same rows in another.
func (r *Runner) renamePartition(ctx context.Context, o *object, table catalog.Writable, all []partition, c ast.RenamePartition) error {
	from, err := r.completePartition(ctx, o, c.From)
	if err != nil {
		return err
	}
	to, err := r.completePartition(ctx, o, c.To)
	switch {
	case err != nil:
		return err
	case !slices.ContainsFunc(all, from.covers):
		return errNoPartition(o, c.From)
	case slices.ContainsFunc(all, to.covers):
		return errPartitionExists(o, c.To)
	case o.Dropped != nil:
		return sqlerr.UnsupportedFeature.At(c.To[0].Pos, "a partition cannot be renamed while the table has the files of dropped ones")
	}
	rows, err := r.rowsIn(ctx, o, from)
	if err != nil {
		return err
	}
	moved := &plan.Project{Input: rows, Items: plan.Pass(rows.Output())}
	for column, value := range to {
		moved.Items[column] = plan.Named{Column: r.Context.IDs.Column(o.Columns[column].Name, value.Type()), Expr: plan.Literal(value)}
	}
	if err := r.overwrite(ctx, table, from, moved); err != nil {
		return err
	}
	return r.editPartitions(ctx, o, func(l *partitionLists) {
		if i := slices.IndexFunc(l.added, from.covers); i >= 0 {
			l.added[i] = to
		}
	})
}
