package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// command is a form of statement: its first words, and the rule that reads it from the start.
// One that has no rule is Spark's but not Glint's, and is refused by name.
type command struct {
	words []string
	read  func(*Reader) ast.Statement
}

// commands holds the forms by their first word. The first that matches wins.
var commands = map[string][]command{}

func init() {
	add := func(read func(*Reader) ast.Statement, forms ...string) {
		for _, form := range forms {
			words := strings.Fields(form)
			commands[words[0]] = append(commands[words[0]], command{words, read})
		}
	}
	add(nil, "DESCRIBE DATABASE", "DESCRIBE SCHEMA", "DESCRIBE NAMESPACE", "DESCRIBE PROCEDURE",
		"SET VAR", "SET VARIABLE", "SET CATALOG", "SET ROLE",
		"EXPLAIN CODEGEN", "EXPLAIN COST", "EXPLAIN LOGICAL")

	add((*Reader).explain, "EXPLAIN")
	add((*Reader).rewrite, "DELETE", "UPDATE", "OPTIMIZE")
	add((*Reader).vacuum, "VACUUM")
	add((*Reader).describeHistory, "DESCRIBE HISTORY")
	add((*Reader).describeFunction, "DESCRIBE FUNCTION")
	add((*Reader).describe, "DESCRIBE")
	add((*Reader).createView, "CREATE TEMPORARY VIEW")
	add((*Reader).dropView, "DROP VIEW")
	add((*Reader).showTables, "SHOW TABLES", "SHOW VIEWS")
	add((*Reader).createFunction, "CREATE TEMPORARY FUNCTION")
	add((*Reader).dropFunction, "DROP TEMPORARY FUNCTION")
	add((*Reader).showFunctions, "SHOW FUNCTIONS", "SHOW USER FUNCTIONS", "SHOW SYSTEM FUNCTIONS", "SHOW ALL FUNCTIONS")
	add((*Reader).setTimeZone, "SET TIME ZONE")
	add((*Reader).set, "SET")
	add((*Reader).reset, "RESET")
	add((*Reader).cacheTable, "CACHE")
	add((*Reader).uncacheTable, "UNCACHE TABLE")
	add((*Reader).clearCache, "CLEAR CACHE")

	add(nil, "ADD", "ALTER DATABASE", "ALTER NAMESPACE", "ALTER SCHEMA", "ALTER TABLE", "ALTER VIEW", "ANALYZE",
		"BEGIN", "CALL", "COMMENT ON", "COMMIT",
		"CREATE DATABASE", "CREATE EXTERNAL TABLE", "CREATE FUNCTION", "CREATE GLOBAL TEMPORARY VIEW", "CREATE INDEX",
		"CREATE MATERIALIZED VIEW", "CREATE NAMESPACE", "CREATE ROLE", "CREATE SCHEMA", "CREATE TABLE",
		"CREATE TEMPORARY TABLE", "CREATE VIEW", "DECLARE", "DELETE",
		"DROP DATABASE", "DROP FUNCTION", "DROP INDEX", "DROP NAMESPACE", "DROP ROLE", "DROP SCHEMA", "DROP TABLE",
		"DROP TEMPORARY VARIABLE", "EXECUTE IMMEDIATE", "GRANT", "INSERT", "LIST", "LOAD DATA", "LOCK", "MERGE",
		"MSCK REPAIR TABLE", "REFRESH", "REPAIR TABLE", "REPLACE TABLE", "REVOKE", "ROLLBACK",
		"SHOW CATALOGS", "SHOW COLUMNS", "SHOW CREATE TABLE", "SHOW CURRENT", "SHOW DATABASES", "SHOW NAMESPACES",
		"SHOW PARTITIONS", "SHOW PROCEDURES", "SHOW SCHEMAS", "SHOW TABLE EXTENDED", "SHOW TBLPROPERTIES",
		"START TRANSACTION", "TRUNCATE TABLE", "UNLOCK", "UPDATE", "USE")
}

// Statement reads a query or a command, which semicolons may follow.
func (r *Reader) Statement() ast.Statement {
	for last := len(r.tokens) - 2; last >= 0 && r.tokens[last].Key == ";"; last-- {
		r.tokens = r.tokens[:last+1]
		r.tokens[last] = lex.Token{Kind: lex.End, Start: r.tokens[last].Start, Stop: r.tokens[last].Start}
	}
	if r.token().Kind == lex.End {
		fail(sqlerr.ParseEmptyStatement, 0, "the statement is empty")
	}
	return r.statement()
}

func (r *Reader) statement() ast.Statement {
	if c := r.command(); c != nil && c.read != nil {
		return c.read(r)
	}
	if r.refuseCommand(); !r.sees("(") && !queryWords[r.key()] {
		r.expected("a query or a command")
	}
	return r.completeQuery()
}

var queryWords = wordSet("SELECT WITH FROM VALUES TABLE")

// command returns the form of the command that is next, or nil. Forms are spelled without
// abbreviations and without OR REPLACE.
func (r *Reader) command() *command {
	word := func(i int) string {
		if i > 0 && r.sees("CREATE", "OR", "REPLACE") {
			i += 2
		}
		switch key := r.peek(i).Key; key {
		case "DESC":
			return "DESCRIBE"
		case "TEMP":
			return "TEMPORARY"
		default:
			return key
		}
	}
	for _, c := range commands[word(0)] {
		matched := 1
		for matched < len(c.words) && c.words[matched] == word(matched) {
			matched++
		}
		if matched == len(c.words) {
			return &c
		}
	}
	return nil
}

// refuseCommand fails if a command that Glint lacks is next.
func (r *Reader) refuseCommand() {
	if c := r.command(); c != nil && c.read == nil {
		r.refuse("the command " + strings.Join(c.words, " "))
	}
}

func (r *Reader) objectName() ast.Name { return ast.Name{Pos: r.pos(), Parts: r.DottedName()} }

var explainModes = map[string]ast.ExplainMode{
	"EXTENDED": ast.ExplainExtended, "FORMATTED": ast.ExplainFormatted, "ANALYZE": ast.ExplainAnalyze,
}

func (r *Reader) explain() ast.Statement {
	r.take()
	e := &ast.Explain{Mode: explainModes[r.key()]}
	if e.Mode != ast.ExplainSimple {
		r.take()
	}
	r.nested(func() { e.Statement = r.statement() })
	return e
}

func (r *Reader) describe() ast.Statement {
	r.take()
	if !r.endsItem(r.at+1) && r.peek(1).Key != "." && r.accept("QUERY") || r.sees("(") || !r.sees("TABLE") && r.startsQuery(r.at) {
		return &ast.DescribeQuery{Query: r.completeQuery()}
	}
	d := &ast.DescribeTable{}
	if isName(r.peek(1)) {
		r.accept("TABLE")
	}
	d.Extended = isName(r.peek(1)) && r.acceptAny("EXTENDED", "FORMATTED")
	if d.Name = r.objectName(); isName(r.token()) {
		r.refuse("DESCRIBE of a column, of a partition or as JSON")
	}
	return d
}

func (r *Reader) showTables() ast.Statement {
	r.take()
	s := &ast.ShowTables{Views: r.take().Key == "VIEWS"}
	if r.acceptAny("IN", "FROM") {
		s.Namespace = r.objectName()
	}
	if s.Pattern = "*"; r.accept("LIKE") || r.token().Kind == lex.String {
		s.Pattern = r.stringValue()
	}
	return s
}
