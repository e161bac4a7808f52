package jdbc

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

type table struct {
	database
	// from is the SQL that follows FROM. The name is empty if that is a query.
	from    string
	name    tableName
	columns []column
	ranges  ranges
	zone    *time.Location

	pushDown, preferNTZ bool
	batchRows           int
	createOptions       string
}

// String identifies the rows, and shows no password.
func (t *table) String() string {
	if t.pool != nil {
		return fmt.Sprintf("%s in %p", t.from, t.pool)
	}
	return t.from + " in " + t.address.String()
}

// label names the table in errors.
func (t *table) label() string {
	if t.name.table == "" {
		return "the " + t.dialect.name + " query"
	}
	return "the " + t.dialect.name + " table " + t.from
}

// Schema implements [catalog.Table].
func (t *table) Schema() types.Schema {
	schema := make(types.Schema, len(t.columns))
	for i, c := range t.columns {
		schema[i] = types.Field{Name: c.name, Type: c.typ}
	}
	return schema
}

// Splits implements [catalog.Table].
func (t *table) Splits(context.Context, []catalog.Predicate) ([]catalog.Split, error) {
	splits := make([]catalog.Split, len(t.ranges.bounds)+1)
	for i := range splits {
		splits[i].Index = i
	}
	return splits, nil
}

// describe sets the columns: the declared ones, or all if that is nil.
func (t *table) describe(ctx context.Context, declared types.Schema) error {
	ctx, cancel := t.limit(ctx)
	defer cancel()
	conn, err := t.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.release()
	found, err := t.columnTypes(ctx, conn)
	var typeNames map[string]string
	if err == nil && t.dialect.typeNames != nil && t.name.table != "" {
		typeNames, err = t.dialect.typeNames(ctx, conn.Conn, t.from)
	}
	if err != nil {
		return t.fail(ctx, "describe "+t.label(), err)
	}
	return t.match(found, typeNames, declared)
}

func (t *table) columnTypes(ctx context.Context, conn *connection) ([]*sql.ColumnType, error) {
	rows, err := conn.QueryContext(ctx, "SELECT * FROM "+t.from+" WHERE 1 = 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	return found, rows.Err()
}

func (t *table) match(found []*sql.ColumnType, typeNames map[string]string, declared types.Schema) error {
	if declared == nil {
		for _, f := range found {
			if declared.Index(f.Name()) >= 0 {
				return sqlerr.ColumnAlreadyExists.New("%s has two columns named `%s`", t.label(), f.Name())
			}
			declared = append(declared, types.Field{Name: f.Name()})
		}
	}
	for _, field := range declared {
		i := slices.IndexFunc(found, func(f *sql.ColumnType) bool { return f.Name() == field.Name })
		if i < 0 {
			i = slices.IndexFunc(found, func(f *sql.ColumnType) bool { return strings.EqualFold(f.Name(), field.Name) })
		}
		if i < 0 {
			return sqlerr.UnresolvedColumn.New("%s has no column `%s`", t.label(), field.Name)
		}
		typeName, overridden := typeNames[found[i].Name()]
		if !overridden {
			typeName = found[i].DatabaseTypeName()
		}
		precision, scale, _ := found[i].DecimalSize()
		c, ok := t.dialect.column(typeName, precision, scale)
		if !ok {
			return sqlerr.UnsupportedDatatype.New("column `%s` of %s has the type %s, which is not supported; cast it in the option `query`",
				field.Name, t.label(), typeName)
		}
		if err := t.add(c, found[i].Name(), field); err != nil {
			return err
		}
	}
	return nil
}

// plan sets the columns that the table will have once it is created.
func (t *table) plan(declared types.Schema) error {
	for _, field := range declared {
		var precision, scale int
		if field.Type.Kind() == types.DecimalKind {
			precision, scale = field.Type.Precision(), field.Type.Scale()
		}
		ddl, typeName := t.dialect.declare(field.Type)
		c, ok := t.dialect.column(typeName, int64(precision), int64(scale))
		if ddl == "" || !ok {
			return sqlerr.UnsupportedDatatype.New("column `%s` is %s, which cannot be kept in %s", field.Name, field.Type, t.dialect.name)
		}
		if err := t.add(c, field.Name, field); err != nil {
			return err
		}
	}
	return nil
}

// add appends a column under a field's name, and with its type if it has one.
func (t *table) add(c column, remoteName string, field types.Field) error {
	c.name, c.quoted = field.Name, t.dialect.quote(remoteName)
	if c.wallClock && t.preferNTZ {
		c.typ = types.TimestampNTZ
	}
	if field.Type.Kind() != types.InvalidKind && !c.retype(field.Type) {
		return sqlerr.DatatypeMismatch.New("column `%s` is declared as %s, but is %s in %s", c.name, field.Type, c.typ, t.label())
	}
	if c.wallClock && c.typ == types.Timestamp && t.zone != time.UTC {
		c.zone, c.pushes = t.zone, nothing // where clocks change, their order is not that of instants
	}
	t.columns = append(t.columns, c)
	return nil
}
