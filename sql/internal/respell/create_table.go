package respell

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// maxBuckets is Spark's limit.
const maxBuckets = 100_000

func (r *Reader) createTable() ast.Statement {
	c := &ast.CreateTable{MustExist: r.take().Key == "REPLACE"}
	c.Replace = c.MustExist || r.accept("OR", "REPLACE")
	external := r.accept("EXTERNAL")
	r.expect("TABLE")
	c.IfNotExists = !c.Replace && r.accept("IF", "NOT", "EXISTS")
	c.Name = r.objectName()
	if r.accept("LIKE") {
		c.Like = r.objectName()
	} else if r.sees("(") && !r.opensQuery(r.at) {
		r.bracketedList(func() { c.Columns = append(c.Columns, r.columnDefinition()) })
	}
	r.tableClauses(c)
	c.Location, c.Options = r.pathOption(c.Location, c.Options)
	if external && c.Location == "" {
		fail(sqlerr.InvalidSQLSyntax, c.Name.Pos, "an EXTERNAL table needs a LOCATION")
	}
	if c.Like.Parts == nil && (r.accept("AS") || r.token().Kind != lex.End) {
		if c.Query = r.completeQuery(); c.Columns != nil {
			fail(sqlerr.InvalidSQLSyntax, c.Columns[0].Pos, "a table that is made from a query takes its columns from the query")
		}
	}
	return c
}

func (r *Reader) tableClauses(c *ast.CreateTable) {
	hive := func() { r.refuse("a Hive table format, in place of USING,") }
	r.clauses(map[string]func(){
		"USING":         func() { c.Format = r.format() },
		"OPTIONS":       func() { c.Options = r.options() },
		"LOCATION":      func() { c.Location = r.location() },
		"COMMENT":       func() { c.Comment = r.stringValue() },
		"TBLPROPERTIES": func() { c.Properties = r.options() },
		"PARTITIONED":   func() { r.partitionedBy(c) },
		"CLUSTERED":     func() { r.clusteredBy(c) },
		"CLUSTER":       func() { r.refuse("CLUSTER BY on a table") },
		"SKEWED":        func() { r.refuse("SKEWED BY") },
		"DEFAULT":       func() { r.refuse("a DEFAULT COLLATION") },
		"ROW":           hive,
		"STORED":        hive,
	})
}

// clauses reads clauses in any order, each at most once. A rule starts after its clause's first word.
func (r *Reader) clauses(rules map[string]func()) {
	for seen := map[string]bool{}; rules[r.key()] != nil; {
		word := r.take()
		if seen[word.Key] {
			fail(sqlerr.DuplicateClauses, word.Pos(), "%s is given twice", word.Key)
		}
		seen[word.Key] = true
		rules[word.Key]()
	}
}

func (r *Reader) format() string { return strings.ToLower(strings.Join(r.DottedName(), ".")) }

func (r *Reader) location() string {
	pos, location := r.pos(), r.stringValue()
	if strings.TrimSpace(location) == "" {
		fail(sqlerr.InvalidEmptyLocation, pos, "a location cannot be empty")
	}
	return location
}

// pathOption takes the option path, which is another way to give a location, out of options.
func (r *Reader) pathOption(location string, options []ast.Option) (_ string, others []ast.Option) {
	for _, o := range options {
		switch {
		case !strings.EqualFold(o.Key, "path"):
			others = append(others, o)
		case location != "":
			fail(sqlerr.InvalidOptions, r.pos(), "the location is given twice, once as the option path")
		case strings.TrimSpace(o.Value) == "":
			fail(sqlerr.InvalidEmptyLocation, r.pos(), "the option path cannot be empty")
		default:
			location = o.Value
		}
	}
	return location, others
}

func (r *Reader) partitionedBy(c *ast.CreateTable) {
	r.expect("BY")
	r.bracketedList(func() {
		switch next := r.peek(1); {
		case next.Key == "(":
			fail(sqlerr.UnsupportedPartitionTransform, r.pos(), "a table is partitioned by columns, not by functions of them")
		case isName(next):
			column := r.columnDefinition()
			c.Columns, c.PartitionBy = append(c.Columns, column), append(c.PartitionBy, column.Name)
		default:
			c.PartitionBy = append(c.PartitionBy, r.name())
		}
	})
}

func (r *Reader) clusteredBy(c *ast.CreateTable) {
	r.expect("BY")
	if c.BucketBy = r.nameList(); r.accept("SORTED", "BY") {
		r.bracketedList(func() {
			if c.SortBy = append(c.SortBy, r.name()); !r.accept("ASC") && r.sees("DESC") {
				r.refuse("SORTED BY in descending order")
			}
		})
	}
	r.expect("INTO")
	pos, buckets := r.pos(), r.integer()
	if buckets < 1 || buckets > maxBuckets {
		fail(sqlerr.InvalidBucketCount, pos, "a table has from 1 to %d buckets", maxBuckets)
	}
	c.Buckets = int(buckets)
	r.expect("BUCKETS")
}

// constraints are the words that start a constraint, with its name.
var constraints = map[string]string{
	"PRIMARY": "PRIMARY KEY", "FOREIGN": "FOREIGN KEY", "REFERENCES": "REFERENCES", "UNIQUE": "UNIQUE", "CHECK": "CHECK",
	"CONSTRAINT": "CONSTRAINT", "GENERATED": "a GENERATED column",
}

func (r *Reader) refuseConstraint() {
	if name, ok := constraints[r.key()]; ok {
		r.refuse(name)
	}
}

func (r *Reader) columnDefinition() ast.ColumnDefinition {
	if next := r.peek(1).Key; next == "KEY" || next == "(" || r.sees("CONSTRAINT") && constraints[r.peek(2).Key] != "" {
		r.refuseConstraint()
	}
	c := ast.ColumnDefinition{Pos: r.pos(), Name: r.name()}
	if r.sees(".") {
		r.refuse("a column inside a struct")
	}
	c.Declared = r.DeclaredType()
	for seen := map[string]bool{}; ; {
		word := r.token()
		switch r.refuseConstraint(); {
		case r.accept("NOT", "NULL"):
			c.NotNull = true
		case r.accept("DEFAULT"):
			c.Default = r.defaultText()
		case r.accept("COMMENT"):
			c.Comment = r.stringValue()
		case r.sees("FIRST") || r.sees("AFTER"):
			r.refuse("placing a column with FIRST or AFTER")
		default:
			return c
		}
		if seen[word.Key] {
			fail(sqlerr.CreateTableColumnDescriptorDuplicate, word.Pos(), "column `%s` has %s twice", c.Name, word.Key)
		}
		seen[word.Key] = true
	}
}

// DeclaredType reads a data type with the lengths of its strings.
func (r *Reader) DeclaredType() types.Declared {
	start := r.at
	r.lengths = nil
	d := types.Declared{Type: r.Type()}
	if slices.ContainsFunc(r.lengths, func(l types.Length) bool { return l.Limited }) {
		d.Lengths = r.lengths
	}
	for i := start; i < r.at; i++ {
		if r.tokens[i].Key == "NOT" && r.tokens[i+1].Key == "NULL" {
			fail(sqlerr.UnsupportedFeature, r.tokens[i].Pos(), "NOT NULL on a field of a struct is not supported")
		}
	}
	return d
}

// defaultText reads an expression and returns it as it was written.
func (r *Reader) defaultText() string {
	start := r.token().Start
	r.completeExpr()
	return r.text[start:r.peek(-1).Stop]
}
