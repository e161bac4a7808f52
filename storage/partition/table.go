// Package partition reads and writes tables whose files are divided by the values of some columns and
// into buckets. Plain folders and Delta tables share it.
package partition

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// NoBucket is the bucket of a file whose rows may be of any.
const NoBucket = -1

// File is one of a table's files, with what is known of it before it is opened.
type File struct {
	files.File
	// Values has one flat row for each partition column, in the order of the layout.
	Values []*vector.Vector
	// Bucket is NoBucket if it is not known. It means nothing in a table without buckets.
	Bucket int
	// Rows is exact, or catalog.Unknown.
	Rows int64
	// Stats, unless nil, describes a column that is no partition column, by its position in the table's
	// schema. Files are left out by it, so its bounds must hold.
	Stats func(column int) catalog.ColumnStats
}

// Source says what a [Table] is made of.
type Source struct {
	Schema types.Schema // with the partition columns, which may be anywhere in it
	Layout catalog.Layout
	Files  []File
	// Open returns the table of some of the files, with the columns that [DataSchema] gives. The Path of
	// each of its splits is that of a file.
	Open func(ctx context.Context, list []files.File) (catalog.Table, error)
	// Opened may stand in place of Open. It is the table of all the files, and its columns start Schema.
	Opened catalog.Table
}

// DataSchema returns the columns that are stored in files: those that are no partition columns.
func DataSchema(schema types.Schema, layout catalog.Layout) types.Schema {
	return Columns(schema, dataColumns(schema, layout))
}

// Columns returns the fields at some positions.
func Columns(schema types.Schema, positions []int) types.Schema {
	fields := make(types.Schema, len(positions))
	for i, position := range positions {
		fields[i] = schema[position]
	}
	return fields
}

func dataColumns(schema types.Schema, layout catalog.Layout) (positions []int) {
	for i := range schema {
		if !slices.Contains(layout.Partition, i) {
			positions = append(positions, i)
		}
	}
	return positions
}

// Table is the rows of a list of files, each with its partition's values. It opens a file only when a
// scan may need its rows. It is a [catalog.Table], and is [catalog.Measured], [catalog.Bucketed]
// and [catalog.Annotated].
type Table struct {
	source Source
	byPath map[string]int

	mu     sync.Mutex
	opened []*part // by file; nil until it is opened
}

// part is the table of some files that were opened together.
type part struct{ catalog.Table }

// NewTable returns a source's table. It reads nothing.
func NewTable(source Source) *Table {
	t := &Table{source: source, byPath: make(map[string]int, len(source.Files)), opened: make([]*part, len(source.Files))}
	whole := &part{source.Opened}
	for i, f := range source.Files {
		if t.byPath[f.Path] = i; source.Opened != nil {
			t.opened[i] = whole
		}
		if f.Bucket < 0 || f.Bucket >= source.Layout.Buckets {
			t.source.Layout = catalog.Layout{Partition: source.Layout.Partition}
		}
	}
	return t
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.source.Schema }

// Layout implements [catalog.Bucketed].
func (t *Table) Layout() catalog.Layout { return t.source.Layout }

// Bucket implements [catalog.Bucketed].
func (t *Table) Bucket(split catalog.Split) int { return t.source.Files[t.byPath[split.Path]].Bucket }

// Files returns the files in which all the predicates may hold. It opens none.
func (t *Table) Files(predicates []catalog.Predicate) []File {
	buckets := wantedBuckets(t.source.Schema, t.source.Layout, predicates)
	var kept []File
	for _, f := range t.source.Files {
		rulesOut := func(p catalog.Predicate) bool { return !t.mayHold(f, p) }
		if (buckets == nil || buckets[f.Bucket]) && !slices.ContainsFunc(predicates, rulesOut) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (t *Table) mayHold(f File, p catalog.Predicate) bool {
	if i := slices.Index(t.source.Layout.Partition, p.Column); i >= 0 {
		return Holds(p, f.Values[i])
	}
	rows := f.Rows
	if rows == catalog.Unknown {
		rows = math.MaxInt64
	}
	return f.Stats == nil || p.Column == len(t.source.Schema) || p.MayHold(f.Stats(p.Column), rows)
}

// Holds reports whether a predicate holds for a partition's value.
func Holds(p catalog.Predicate, value *vector.Vector) bool {
	if value.IsNull(0) {
		return p.Op == catalog.IsNull
	}
	return p.MayHold(catalog.ColumnStats{Min: value, Max: value}, 1)
}

// Splits implements [catalog.Table].
func (t *Table) Splits(ctx context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	kept := t.Files(predicates)
	parts, err := t.open(ctx, kept)
	if err != nil {
		return nil, err
	}
	var onData []catalog.Predicate
	for _, p := range predicates {
		if p.Column = t.dataColumn(p.Column); p.Column >= 0 {
			onData = append(onData, p)
		}
	}
	byPath := map[string][]catalog.Split{}
	for _, p := range parts {
		splits, err := p.Splits(ctx, onData)
		if err != nil {
			return nil, err
		}
		for _, split := range splits {
			byPath[split.Path] = append(byPath[split.Path], split)
		}
	}
	var splits []catalog.Split
	for _, f := range kept {
		splits = append(splits, byPath[f.Path]...)
		delete(byPath, f.Path) // a file that is named twice already has its splits twice
	}
	return splits, nil
}

// dataColumn returns the position of a column in the files' tables, or -1 if they do not hold it.
func (t *Table) dataColumn(column int) int {
	if column == len(t.source.Schema) {
		return -1
	}
	position := column
	for _, p := range t.source.Layout.Partition {
		if p == column {
			return -1
		}
		if p < column && t.source.Opened == nil {
			position--
		}
	}
	return position
}

// open returns the different parts that hold the files, and opens those files that none holds yet.
func (t *Table) open(ctx context.Context, list []File) ([]*part, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var missing []files.File
	parts := map[*part]bool{}
	for _, f := range list {
		if p := t.opened[t.byPath[f.Path]]; p != nil {
			parts[p] = true
		} else {
			missing = append(missing, f.File)
		}
	}
	if missing != nil {
		table, err := t.source.Open(ctx, missing)
		if err != nil {
			return nil, err
		}
		p := &part{table}
		for _, f := range missing {
			t.opened[t.byPath[f.Path]] = p
		}
		parts[p] = true
	}
	return slices.Collect(maps.Keys(parts)), nil
}

// find returns the file of a split, and the part that reads it.
func (t *Table) find(ctx context.Context, split catalog.Split) (*File, *part, error) {
	i, ok := t.byPath[split.Path]
	if !ok {
		return nil, nil, sqlerr.FailedReadFile.New("cannot read %s: it is no longer one of the table's files", split.Path)
	}
	parts, err := t.open(ctx, t.source.Files[i:i+1])
	if err != nil {
		return nil, nil, err
	}
	return &t.source.Files[i], parts[0], nil
}
