// Package catalog defines how the engine finds tables and reads them. Implement [Table] to query
// data of your own, and [Catalog] to name your tables.
package catalog

import "context"

// DefaultDatabase is the database that a session starts in.
const DefaultDatabase = "default"

// Name identifies a table. Both parts are in lower case.
type Name struct{ Database, Table string }

// Catalog names tables. It must be safe for concurrent use.
type Catalog interface {
	// Table returns the table as it is now, or an error of class sqlerr.TableOrViewNotFound.
	Table(ctx context.Context, name Name) (Table, error)
	// Tables lists the names of a database's tables.
	Tables(ctx context.Context, database string) ([]string, error)
}
