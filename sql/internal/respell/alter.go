package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
)

func (r *Reader) alterTable() ast.Statement {
	r.take()
	a := &ast.AlterTable{View: r.take().Key == "VIEW", Name: r.objectName()}
	switch {
	case r.accept("RENAME", "TO"):
		a.Change = ast.Rename{To: r.objectName()}
	case r.peek(1).Key == "TBLPROPERTIES":
		a.Change = r.setProperties()
	case a.View && r.sees("WITH", "SCHEMA"):
		r.refuse("changing a view's schema mode")
	case a.View:
		r.accept("AS")
		query, text := r.queryText()
		a.Change = ast.SetQuery{Query: query, Text: text}
	default:
		a.Change = r.tableChange()
	}
	return a
}

// otherChanges are Spark's but not Glint's.
var otherChanges = [][]string{
	{"RENAME", "COLUMN"}, {"DROP", "COLUMN"}, {"DROP", "COLUMNS"}, {"REPLACE", "COLUMNS"}, {"ADD", "CONSTRAINT"},
	{"ADD", "PRIMARY"}, {"ADD", "FOREIGN"}, {"ADD", "UNIQUE"}, {"ADD", "CHECK"}, {"DROP", "CONSTRAINT"},
	{"SET", "SERDE"}, {"SET", "SERDEPROPERTIES"}, {"SET", "FILEFORMAT"}, {"CLUSTER", "BY"}, {"DEFAULT", "COLLATION"},
}

func (r *Reader) tableChange() ast.Change {
	for _, words := range otherChanges {
		if r.sees(words...) {
			r.refuse("ALTER TABLE ... " + strings.Join(words, " "))
		}
	}
	switch {
	case r.accept("SET", "LOCATION"):
		return ast.SetLocation{Location: r.location()}
	case r.accept("RECOVER", "PARTITIONS"):
		return ast.RecoverPartitions{Add: true}
	case r.accept("ADD", "COLUMN"), r.accept("ADD", "COLUMNS"):
		return r.addColumns()
	case r.acceptAny("ALTER", "CHANGE"):
		return r.alterColumn()
	case r.accept("ADD"):
		return r.addPartitions()
	case r.accept("DROP"):
		d := ast.DropPartitions{IfExists: r.accept("IF", "EXISTS")}
		r.list(func() { d.Partitions = append(d.Partitions, r.partitionSpec(false)) })
		r.accept("PURGE")
		return d
	case !r.sees("PARTITION"):
		r.expected("a change, such as ADD COLUMN or RENAME TO,")
	}
	from := r.partitionSpec(false)
	if r.sees("SET") {
		r.refuse("a location or a format for one partition")
	}
	r.expect("RENAME", "TO")
	return ast.RenamePartition{From: from, To: r.partitionSpec(false)}
}

// setProperties reads "SET word (...)" or "UNSET word [IF EXISTS] (...)".
func (r *Reader) setProperties() (s ast.SetProperties) {
	if r.accept("SET") {
		r.take()
		return ast.SetProperties{Set: r.options()}
	}
	r.expect("UNSET")
	r.take()
	r.accept("IF", "EXISTS")
	r.bracketedList(func() { s.Unset = append(s.Unset, r.optionKey()) })
	return s
}

func (r *Reader) addColumns() (a ast.AddColumns) {
	column := func() { a.Columns = append(a.Columns, r.columnDefinition()) }
	if r.sees("(") {
		r.bracketedList(column)
	} else {
		r.list(column)
	}
	return a
}

func (r *Reader) alterColumn() ast.AlterColumn {
	r.accept("COLUMN")
	a := ast.AlterColumn{Pos: r.pos(), Name: r.name()}
	switch {
	case r.accept("COMMENT"):
		a.Comment = new(r.stringValue())
	case r.accept("SET", "DEFAULT"):
		a.Default = new(r.defaultText())
	case r.accept("DROP", "DEFAULT"):
		a.Default = new("")
	case r.accept("DROP", "NOT", "NULL"):
		a.DropNotNull = true
	case r.accept("TYPE"):
		a.Type = new(r.DeclaredType())
	case r.sees("SET", "NOT", "NULL"), r.sees("FIRST"), r.sees("AFTER"), r.sees("."):
		r.refuse("making a column NOT NULL, moving it or changing a field of it")
	default: // Hive's form defines the column anew
		c := r.columnDefinition()
		if !strings.EqualFold(c.Name, a.Name) || c.NotNull || c.Default != "" {
			r.refuse("CHANGE COLUMN of more than the comment")
		}
		if a.Type = &c.Declared; c.Comment != "" {
			a.Comment = &c.Comment
		}
	}
	return a
}

func (r *Reader) addPartitions() ast.AddPartitions {
	a := ast.AddPartitions{IfNotExists: r.accept("IF", "NOT", "EXISTS")}
	for a.Partitions == nil || r.sees("PARTITION") {
		if a.Partitions = append(a.Partitions, r.partitionSpec(false)); r.sees("LOCATION") {
			r.refuse("a LOCATION for one partition")
		}
	}
	return a
}

func (r *Reader) repairTable() ast.Statement {
	r.accept("MSCK")
	r.expect("REPAIR", "TABLE")
	a := &ast.AlterTable{Name: r.objectName()}
	switch {
	case r.accept("SYNC", "PARTITIONS"):
		a.Change = ast.RecoverPartitions{Add: true, Drop: true}
	case r.accept("DROP", "PARTITIONS"):
		a.Change = ast.RecoverPartitions{Drop: true}
	default:
		r.accept("ADD", "PARTITIONS")
		a.Change = ast.RecoverPartitions{Add: true}
	}
	return a
}

func (r *Reader) commentOn() ast.Statement {
	r.expect("COMMENT", "ON")
	database := r.acceptDatabase()
	if !database {
		r.expect("TABLE")
	}
	name, change := r.objectName(), ast.SetComment{}
	if r.expect("IS"); !r.accept("NULL") {
		change.Comment = r.stringValue()
	}
	if database {
		return &ast.AlterDatabase{Name: name, Change: change}
	}
	return &ast.AlterTable{Name: name, Change: change}
}
