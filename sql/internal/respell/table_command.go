package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (r *Reader) dropTable() ast.Statement {
	r.expect("DROP", "TABLE")
	d := &ast.DropTable{IfExists: r.accept("IF", "EXISTS"), Name: r.objectName()}
	r.accept("PURGE") // there is no trash to skip
	return d
}

func (r *Reader) truncate() ast.Statement {
	r.expect("TRUNCATE", "TABLE")
	return &ast.Truncate{Table: r.objectName(), Partition: r.optionalPartitionSpec()}
}

func (r *Reader) showColumns() ast.Statement {
	if r.expect("SHOW", "COLUMNS"); !r.acceptAny("IN", "FROM") {
		r.expected("'IN'")
	}
	table := r.objectName()
	if r.acceptAny("IN", "FROM") {
		database, last := r.objectName(), len(table.Parts)-1
		if last > 0 && !strings.EqualFold(table.Parts[last-1], database.Parts[len(database.Parts)-1]) {
			fail(sqlerr.ShowColumnsWithConflictNamespace, database.Pos, "%s is not in the database %s", table, database)
		}
		table.Parts = append(database.Parts, table.Parts[last]) //nolint:gocritic // database is not used again
	}
	return &ast.ShowColumns{Table: table}
}

func (r *Reader) showPartitions() ast.Statement {
	r.expect("SHOW", "PARTITIONS")
	return &ast.ShowPartitions{Table: r.objectName(), Partition: r.optionalPartitionSpec()}
}

func (r *Reader) showProperties() ast.Statement {
	r.expect("SHOW", "TBLPROPERTIES")
	s := &ast.ShowProperties{Table: r.objectName()}
	if r.accept("(") {
		s.Key = r.optionKey()
		r.expect(")")
	}
	return s
}

func (r *Reader) showCreateTable() ast.Statement {
	r.expect("SHOW", "CREATE", "TABLE")
	s := &ast.ShowCreateTable{Table: r.objectName()}
	if r.sees("AS", "SERDE") {
		r.refuse("SHOW CREATE TABLE AS SERDE")
	}
	return s
}

func (r *Reader) analyze() ast.Statement {
	r.take()
	a := &ast.Analyze{AllTables: r.take().Key == "TABLES"}
	if !a.AllTables || r.acceptAny("IN", "FROM") {
		a.Name = r.objectName()
	}
	if r.sees("PARTITION") {
		r.refuse("ANALYZE of one partition")
	}
	r.expect("COMPUTE", "STATISTICS")
	if a.NoScan = r.accept("NOSCAN"); a.NoScan || a.AllTables {
		return a
	}
	if a.AllColumns = r.accept("FOR", "ALL", "COLUMNS"); !a.AllColumns && r.accept("FOR", "COLUMNS") {
		r.list(func() { a.Columns = append(a.Columns, r.name()) })
	}
	return a
}

func (r *Reader) refresh() ast.Statement {
	if r.take(); r.token().Kind == lex.String {
		r.stringValue()
		return &ast.Refresh{}
	}
	r.expect("TABLE")
	return &ast.Refresh{Table: r.objectName()}
}
