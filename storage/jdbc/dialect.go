package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"regexp"
	"strings"

	"github.com/glintsql/glint/sql/types"
)

// dialect is all that differs from one kind of database to another.
type dialect struct {
	name string
	// schemes follow "jdbc:" in a url, classes are the Java drivers that Spark's users name, and
	// drivers are the database/sql drivers that take what dsn gives, the best first.
	schemes, classes, drivers []string
	dsn                       func(address) (string, error)
	// version matches the answer to SELECT version().
	version *regexp.Regexp

	quoteMark string
	// fold gives the name that an unquoted identifier stands for.
	fold func(string) string
	// marker spells the nth parameter, counting from one, and wholeNumber is the form that makes one a 64-bit integer.
	marker      func(n int) string
	wholeNumber string
	// enter readies a connection, and leave undoes that before it goes back to its pool.
	enter, leave string

	// column maps a type as drivers name it, and reports whether it can be carried.
	column func(typeName string, precision, scale int64) (column, bool)
	// typeNames gives those of a table's columns that drivers do not tell from others. It may be nil.
	typeNames func(ctx context.Context, conn *sql.Conn, table string) (map[string]string, error)
	// declare spells a type for CREATE TABLE, and names it as drivers will. Both are empty if there is none.
	declare func(types.Type) (ddl, typeName string)
	// atomicDDL says that a rollback undoes CREATE TABLE.
	atomicDDL bool
	// lock, unless empty, is the form that makes a table's other writers wait, where a DELETE would miss their rows.
	lock string

	// These queries take a table's schema, which is NULL for the current one, and its name. They give
	// a row if it exists, the constraints by which deleting its rows would change other tables, and
	// its storage engine if that has no transactions.
	exists, cascades, untransacted string
}

var dialects = []*dialect{postgres, mysql}

func (d *dialect) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

// tableName is a name with its quotes taken off. The schema is empty for the current one.
type tableName struct{ schema, table string }

const identifier = `([\w$\x{80}-\x{10FFFF}]+|"(?:[^"\x00]|"")+"|` + "`(?:[^`\\x00]|``)+`)"

var qualifiedName = regexp.MustCompile(`^(?:` + identifier + `\.)?` + identifier + `$`)

func (d *dialect) parseName(text string) (tableName, bool) {
	parts := qualifiedName.FindStringSubmatch(text)
	if parts == nil {
		return tableName{}, false
	}
	return tableName{d.unquote(parts[1]), d.unquote(parts[2])}, true
}

func (d *dialect) unquote(part string) string {
	if !strings.HasPrefix(part, `"`) && !strings.HasPrefix(part, "`") {
		return d.fold(part)
	}
	mark := part[:1]
	return strings.ReplaceAll(part[1:len(part)-1], mark+mark, mark)
}

func (d *dialect) quoteName(n tableName) string {
	if n.schema == "" {
		return d.quote(n.table)
	}
	return d.quote(n.schema) + "." + d.quote(n.table)
}

// apply puts operand in place of the @ of a form. The empty form leaves it as it is.
func apply(form, operand string) string { return strings.Replace(cmp.Or(form, "@"), "@", operand, 1) }

// statement is SQL in the making, with the values of its parameters.
type statement struct {
	dialect *dialect
	args    []any
}

// bind adds a parameter and returns its marker.
func (s *statement) bind(value any) string {
	s.args = append(s.args, value)
	return s.dialect.marker(len(s.args))
}
