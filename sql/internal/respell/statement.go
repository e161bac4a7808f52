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
	add(nil, "DESCRIBE PROCEDURE", "REFRESH FUNCTION",
		"SET VAR", "SET VARIABLE", "SET CATALOG", "SET ROLE",
		"EXPLAIN CODEGEN", "EXPLAIN COST", "EXPLAIN LOGICAL")

	add((*Reader).explain, "EXPLAIN")
	add((*Reader).rewrite, "DELETE", "UPDATE", "OPTIMIZE")
	add((*Reader).vacuum, "VACUUM")
	add((*Reader).describeHistory, "DESCRIBE HISTORY")
	add((*Reader).describeFunction, "DESCRIBE FUNCTION")
	add((*Reader).describeDatabase, databaseForms("DESCRIBE", "")...)
	add((*Reader).describe, "DESCRIBE")
	add((*Reader).createView, "CREATE VIEW", "CREATE TEMPORARY VIEW", "CREATE GLOBAL TEMPORARY VIEW")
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

	add((*Reader).createDatabase, databaseForms("CREATE", "")...)
	add((*Reader).alterDatabase, databaseForms("ALTER", "")...)
	add((*Reader).dropDatabase, databaseForms("DROP", "")...)
	add((*Reader).showDatabases, databaseForms("SHOW", "S")...)
	add((*Reader).showCurrentDatabase, databaseForms("SHOW CURRENT", "")...)
	add((*Reader).showCatalogs, "SHOW CATALOGS")
	add((*Reader).use, "USE")
	add((*Reader).createTable, "CREATE TABLE", "CREATE EXTERNAL TABLE", "REPLACE TABLE")
	add((*Reader).insert, "INSERT")
	add((*Reader).alterTable, "ALTER TABLE", "ALTER VIEW")
	add((*Reader).commentOn, "COMMENT ON")
	add((*Reader).repairTable, "MSCK REPAIR TABLE", "REPAIR TABLE")
	add((*Reader).truncate, "TRUNCATE TABLE")
	add((*Reader).dropTable, "DROP TABLE")
	add((*Reader).showColumns, "SHOW COLUMNS")
	add((*Reader).showPartitions, "SHOW PARTITIONS")
	add((*Reader).showProperties, "SHOW TBLPROPERTIES")
	add((*Reader).showCreateTable, "SHOW CREATE TABLE")
	add((*Reader).analyze, "ANALYZE TABLE", "ANALYZE TABLES")
	add((*Reader).refresh, "REFRESH")

	add(nil, "ADD", "BEGIN", "CALL", "COMMIT", "CREATE FUNCTION", "CREATE INDEX", "CREATE MATERIALIZED VIEW",
		"CREATE ROLE", "CREATE TEMPORARY TABLE", "DECLARE", "DROP FUNCTION", "DROP INDEX", "DROP ROLE",
		"DROP TEMPORARY VARIABLE", "EXECUTE IMMEDIATE", "GRANT", "LIST", "LOAD DATA", "LOCK", "MERGE", "REVOKE",
		"ROLLBACK", "SHOW PROCEDURES", "SHOW TABLE EXTENDED", "START TRANSACTION", "UNLOCK")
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
	if r.sees("WITH") && r.leadsToInsert() {
		return r.insert()
	}
	if r.sees("FROM") && r.leadsToInsert() {
		r.refuse("FROM ... INSERT, which writes several tables at once,")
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
	if d.Name = r.objectName(); r.sees("PARTITION", "(") || r.sees("AS", "JSON") {
		r.refuse("DESCRIBE of a partition or as JSON")
	}
	if isName(r.token()) {
		return &ast.DescribeColumn{Table: d.Name, Column: r.objectName(), Extended: d.Extended}
	}
	return d
}

func (r *Reader) showTables() ast.Statement {
	r.take()
	s := &ast.ShowTables{Views: r.take().Key == "VIEWS"}
	if r.acceptAny("IN", "FROM") {
		s.Namespace = r.objectName()
	}
	s.Pattern = r.pattern()
	return s
}
