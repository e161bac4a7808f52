package catalog

import "context"

// Entry is a table or a view as it was at one moment.
type Entry struct {
	Definition
	// Version is the catalog's own mark of that moment.
	Version string
	// Open returns a table with the definition's columns, and is nil for a view. The time zone is as in [Descriptor].
	Open func(ctx context.Context, timeZone string) (Table, error)
}

// Describer is a catalog that knows more than its tables' rows: their definitions, views and databases.
// Its Tables lists the views too.
type Describer interface {
	// Entry returns a copy that the caller may change, or an error of class sqlerr.TableOrViewNotFound.
	Entry(ctx context.Context, name Name) (*Entry, error)
	// Views lists the names of a database's views.
	Views(ctx context.Context, database string) ([]string, error)
	// Databases lists the databases in order of name.
	Databases(ctx context.Context) ([]Database, error)
}

// Lookup returns the entry of a name in any catalog. Unless that is a [Describer], it is an external table.
func Lookup(ctx context.Context, c Catalog, name Name) (*Entry, error) {
	if d, ok := c.(Describer); ok {
		return d.Entry(ctx, name)
	}
	table, err := c.Table(ctx, name)
	if err != nil {
		return nil, err
	}
	return &Entry{
		Definition: Definition{Columns: ColumnsOf(table.Schema())},
		Open:       func(context.Context, string) (Table, error) { return table, nil },
	}, nil
}

// Editor is a catalog that CREATE, ALTER and DROP can change. Each method makes its whole change or none,
// and reports a missing or a taken name with the class that Spark does.
type Editor interface {
	Describer
	CreateDatabase(ctx context.Context, d Database) error
	// AlterDatabase lets edit change a copy of a database, and keeps the copy. It may call edit again.
	AlterDatabase(ctx context.Context, name string, edit func(*Database)) error
	// DropDatabase refuses a database that is not empty, unless cascade is set.
	DropDatabase(ctx context.Context, name string, cascade bool) error

	// Create makes a table or a view. An external table without columns takes those of its data.
	Create(ctx context.Context, name Name, d Definition, options CreateOptions) error
	// Alter is like AlterDatabase for a table or a view. It changes no rows.
	Alter(ctx context.Context, name Name, edit func(*Definition) error) error
	// Rename and Drop refuse a table if view is set, and a view if it is not.
	Rename(ctx context.Context, from, to Name, view bool) error
	Drop(ctx context.Context, name Name, view bool) error
}

// CreateOptions steer [Editor.Create].
type CreateOptions struct {
	// Replaces is the entry whose place the new one takes, or nil if the name must be free.
	Replaces *Entry
	// Fill, unless nil, writes the first rows, and commits or aborts. The name shows the table only after that.
	Fill func(Write) error
	// TimeZone is as in [Descriptor].
	TimeZone string
}
