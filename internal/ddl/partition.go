package ddl

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// partition has a value, of one row, for some or all of a table's partition columns, by their positions in its schema.
type partition map[int]*vector.Vector

func sameValue(a *vector.Vector, b *vector.Vector, row int) bool {
	b, row = b.Resolve(row)
	if a.IsNull(0) || b.IsNull(row) {
		return a.IsNull(0) == b.IsNull(row)
	}
	return vector.Compare(a, 0, b, row) == 0
}

// covers reports whether a complete partition has all of p's values.
func (p partition) covers(complete partition) bool {
	for column, value := range p {
		if !sameValue(value, complete[column], 0) {
			return false
		}
	}
	return true
}

// holds reports whether a row of the table is in p.
func (p partition) holds(batch *vector.Batch, row int) bool {
	for column, value := range p {
		if !sameValue(value, batch.Columns[column], row) {
			return false
		}
	}
	return true
}

func (p partition) predicates() (predicates []catalog.Predicate) {
	for _, column := range slices.Sorted(maps.Keys(p)) {
		if value := p[column]; value.IsNull(0) {
			predicates = append(predicates, catalog.Predicate{Column: column, Op: catalog.IsNull})
		} else {
			predicates = append(predicates, catalog.Predicate{Column: column, Op: catalog.In, Values: value})
		}
	}
	return predicates
}

// partitionOf returns the values that a PARTITION clause gives.
func (r *Runner) partitionOf(ctx context.Context, o *object, spec ast.PartitionSpec) (p partition, err error) {
	p = partition{}
	for _, v := range spec {
		if !slices.ContainsFunc(o.PartitionBy, func(name string) bool { return strings.EqualFold(name, v.Column) }) {
			return nil, sqlerr.PartitionsNotFound.At(v.Pos, "`%s` is not a partition column of %s%s", v.Column, o, sqlerr.Suggest(v.Column, o.PartitionBy))
		}
		if i := o.Index(v.Column); v.Value != nil {
			if p[i], err = analyzer.PartitionValue(ctx, r.Config, v.Value, o.Columns[i]); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// completePartition is partitionOf for a clause that must fix every partition column.
func (r *Runner) completePartition(ctx context.Context, o *object, spec ast.PartitionSpec) (partition, error) {
	p, err := r.partitionOf(ctx, o, spec)
	if err == nil && len(p) != len(o.PartitionBy) {
		err = sqlerr.InvalidPartitionOperation.At(spec[0].Pos, "PARTITION needs a value for each of %v", o.PartitionBy)
	}
	return p, err
}

func errNoPartition(o *object, spec ast.PartitionSpec) error {
	return sqlerr.PartitionsNotFound.At(spec[0].Pos, "%s has no such partition", o)
}

// partitions returns those of a table's partitions that spec covers: the ones with rows, and the added ones.
func (r *Runner) partitions(ctx context.Context, o *object, table catalog.Table, spec partition) ([]partition, error) {
	if o.PartitionBy == nil {
		return nil, nil
	}
	all, err := r.filledPartitions(ctx, o, table)
	if err != nil {
		return nil, err
	}
	added, err := r.parsePartitions(&o.Definition, o.Added)
	all, order := append(all, added...), o.Layout().Partition
	compare := func(a, b partition) int {
		for _, column := range order {
			if c := compareValues(a[column], b[column]); c != 0 {
				return c
			}
		}
		return 0
	}
	if all = slices.DeleteFunc(all, func(p partition) bool { return !spec.covers(p) }); len(all) == 0 {
		return nil, err
	}
	slices.SortFunc(all, compare)
	return slices.CompactFunc(all, partition.covers), err
}

func compareValues(a, b *vector.Vector) int {
	switch {
	case a.IsNull(0) && b.IsNull(0):
		return 0
	case a.IsNull(0):
		return -1
	case b.IsNull(0):
		return 1
	}
	return vector.Compare(a, 0, b, 0)
}

func (r *Runner) filledPartitions(ctx context.Context, o *object, table catalog.Table) (all []partition, err error) {
	var columns []*vector.Vector
	if listed, ok := table.(interface{ Partitions() *vector.Batch }); ok && o.Dropped == nil {
		columns = listed.Partitions().Columns
	} else {
		query := selecting(o.written, columnsNamed(o.PartitionBy)...)
		query.Body.(*ast.Select).Distinct = true
		if columns, err = r.query(ctx, query); err != nil {
			return nil, err
		}
	}
	positions := o.Layout().Partition
	for row := range columns[0].Len() {
		p := partition{}
		for i, position := range positions {
			p[position] = columns[i].Row(row)
		}
		all = append(all, p)
	}
	return all, nil
}

func columnsNamed(names []string) (columns []ast.Expr) {
	for _, name := range names {
		columns = append(columns, &ast.Column{Parts: []string{name}})
	}
	return columns
}

// query runs a query that a command has made.
func (r *Runner) query(ctx context.Context, q *ast.Query) ([]*vector.Vector, error) {
	rows, err := analyzer.Analyze(ctx, r.Config, q)
	if err != nil {
		return nil, err
	}
	return r.Collect(ctx, rows)
}

// cast converts one value in UTC.
func (r *Runner) cast(value *vector.Vector, to types.Type) (*vector.Vector, error) {
	restore, err := r.Context.InZone("UTC")
	if err != nil {
		return nil, err
	}
	defer restore()
	caster, err := r.Context.Caster(value.Type(), to)
	if err == nil {
		value, err = caster.Call(1, value)
	}
	if err != nil {
		return nil, err
	}
	return value.Clone(), nil
}

// spellPartitions returns complete partitions as text.
func (r *Runner) spellPartitions(d *catalog.Definition, partitions []partition) (spelled []catalog.Partition, _ error) {
	for _, p := range partitions {
		texts := make(catalog.Partition, len(d.PartitionBy))
		for i, name := range d.PartitionBy {
			if text, err := r.cast(p[d.Index(name)], types.String); err != nil {
				return nil, err
			} else if !text.IsNull(0) {
				texts[i] = new(text.Text(0))
			}
		}
		spelled = append(spelled, texts)
	}
	return spelled, nil
}

// parsePartitions reverses spellPartitions.
func (r *Runner) parsePartitions(d *catalog.Definition, spelled []catalog.Partition) (partitions []partition, err error) {
	for _, texts := range spelled {
		if len(texts) != len(d.PartitionBy) {
			continue // another engine has partitioned the table anew
		}
		p := partition{}
		for i, name := range d.PartitionBy {
			text := vector.Null(types.String)
			if texts[i] != nil {
				text = vector.OfText(types.String, *texts[i])
			}
			if p[d.Index(name)], err = r.cast(text, d.Columns[d.Index(name)].Type); err != nil {
				return nil, err
			}
		}
		partitions = append(partitions, p)
	}
	return partitions, nil
}

// partitionLists are a definition's Added and Dropped.
type partitionLists struct{ added, dropped []partition }

// forget leaves the partitions that spec covers to exist only if they have rows.
func (l *partitionLists) forget(spec partition) {
	l.added, l.dropped = slices.DeleteFunc(l.added, spec.covers), slices.DeleteFunc(l.dropped, spec.covers)
}

func (l *partitionLists) add(p partition) {
	l.forget(p)
	l.added = append(l.added, p)
}

func (r *Runner) editPartitions(ctx context.Context, o *object, edit func(*partitionLists)) error {
	return r.edit(ctx, o, func(d *catalog.Definition) (err error) {
		if !slices.Equal(d.Schema(), o.Schema()) || !slices.Equal(d.PartitionBy, o.PartitionBy) {
			return nil // the table has been defined anew since, which came last
		}
		var l partitionLists
		if l.added, err = r.parsePartitions(d, d.Added); err != nil {
			return err
		}
		if l.dropped, err = r.parsePartitions(d, d.Dropped); err != nil {
			return err
		}
		edit(&l)
		if d.Added, err = r.spellPartitions(d, l.added); err != nil {
			return err
		}
		d.Dropped, err = r.spellPartitions(d, l.dropped)
		return err
	})
}
