package catalog

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/types"
)

// Kind says what a name in a catalog stands for.
type Kind uint8

// The kinds. Dropping a managed table removes its rows, and dropping an external one leaves them.
const (
	External Kind = iota
	Managed
	View
)

// Definition is all that CREATE and ALTER have said of a table or a view.
type Definition struct {
	Kind       Kind
	Columns    []Column
	Comment    string
	Properties map[string]string

	// Format and Options are those of USING and OPTIONS. The catalog chooses a managed table's Location.
	Format, Location string
	Options          map[string]string
	// Inferred says that the columns were taken from the files.
	Inferred         bool
	PartitionBy      []string
	Buckets          int // zero for none
	BucketBy, SortBy []string
	// Added partitions exist though they may have no rows. The rows of Dropped ones are not the table's.
	Added, Dropped []Partition
	Analysis       *Analysis // nil before the first ANALYZE

	// Query is a view's text, which runs in the Database and the TimeZone of its creation.
	// Sources has the name in its result of each of Columns.
	Query, Database, TimeZone string
	Sources                   []string
}

// Column is a column of a table or a view.
type Column struct {
	Name string
	types.Declared
	NotNull bool
	Default string // an expression in SQL, or empty for NULL
	Comment string
}

// Partition has the value of each partition column, cast to a string in UTC, or nil for NULL.
type Partition []*string

// Analysis is what ANALYZE found. It is only shown, and later writes do not change it.
type Analysis struct {
	Rows int64
	// Columns maps the name of a column to its figures, by the names that DESCRIBE gives them.
	Columns map[string]map[string]string
}

// Database is a named group of tables and views.
type Database struct {
	Name, Comment string
	Properties    map[string]string
}

// ColumnsOf returns plain columns with the names and the types of a schema.
func ColumnsOf(schema types.Schema) (columns []Column) {
	for _, f := range schema {
		columns = append(columns, Column{Name: f.Name, Declared: types.Declared{Type: f.Type}})
	}
	return columns
}

// Declaring is a table that keeps its columns' lengths, defaults and comments itself, so they also hold when it is opened by path.
type Declaring interface{ Columns() []Column }

// DeclaredColumns returns a table's columns, with all that it knows of them.
func DeclaredColumns(table Table) []Column {
	if d, ok := table.(Declaring); ok {
		return d.Columns()
	}
	return ColumnsOf(table.Schema())
}

// Schema returns the names and the types of the columns.
func (d *Definition) Schema() (schema types.Schema) {
	for _, c := range d.Columns {
		schema = append(schema, types.Field{Name: c.Name, Type: c.Type})
	}
	return schema
}

// Index returns the position of the first column with the name, ignoring case, or -1.
func (d *Definition) Index(name string) int {
	return slices.IndexFunc(d.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Layout returns the partition and bucket columns by position.
func (d *Definition) Layout() Layout {
	positions := func(names []string) (found []int) {
		for _, name := range names {
			found = append(found, d.Index(name))
		}
		return found
	}
	return Layout{Partition: positions(d.PartitionBy), Buckets: d.Buckets, BucketBy: positions(d.BucketBy), SortBy: positions(d.SortBy)}
}
