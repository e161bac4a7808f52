// Package sql parses Spark's dialect of SQL into the syntax tree of package ast.
//
// Errors are those of package sqlerr, and point into the text. A statement past one of the limits
// below is refused with [sqlerr.LimitExceeded]; within them, parsing takes linear time.
// All the functions are safe for concurrent use.
package sql

import (
	"bufio"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/internal/respell"
	"github.com/glintsql/glint/sql/types"
)

// The limits on one statement.
const (
	// MaxBytes is the most text: 16 MiB.
	MaxBytes = lex.MaxBytes
	// MaxTokens is the most names, literals and symbols: 4,194,304.
	MaxTokens = lex.MaxTokens
	// MaxNesting is how deep expressions, queries and types may lie inside each other: 1,000.
	MaxNesting = respell.MaxNesting
	// MaxChain is how many operators or joins may each apply to the result of the last: 10,000.
	MaxChain = respell.MaxChain
	// MaxFlatChain is the same for AND, OR and UNION ALL: 100,000.
	MaxFlatChain = respell.MaxFlatChain
	// MaxGroupingSets is the most grouping sets that a GROUP BY may stand for: 4,096.
	MaxGroupingSets = respell.MaxGroupingSets
)

// Parse parses one query or command, with or without a final semicolon.
func Parse(text string) (ast.Statement, error) {
	return respell.Read(text, (*respell.Reader).Statement)
}

// ParseExpr parses an expression, which may have an alias: "price * 2 AS doubled".
func ParseExpr(text string) (ast.Expr, error) { return respell.Read(text, (*respell.Reader).Expr) }

// ParseName parses a dotted name, such as "sales.`first quarter`", into its parts.
func ParseName(text string) ([]string, error) {
	return respell.Read(text, (*respell.Reader).DottedName)
}

// ParseType parses a data type, such as "map<string, decimal(10,2)>". CHAR and VARCHAR are strings.
func ParseType(text string) (types.Type, error) { return respell.Read(text, (*respell.Reader).Type) }

// ParseDeclaredType is like [ParseType], but keeps the lengths of CHAR and VARCHAR.
func ParseDeclaredType(text string) (types.Declared, error) {
	return respell.Read(text, (*respell.Reader).DeclaredType)
}

// ParseSchema parses a list of columns, such as "id BIGINT, name STRING", or a struct type.
func ParseSchema(ddl string) (types.Schema, error) {
	return respell.Read(ddl, (*respell.Reader).Schema)
}

// SplitStatements returns a function with which one [bufio.Scanner] cuts a script into statements.
// It yields each as soon as its semicolon arrives, without the semicolon, and skips those that hold
// only comments. Give the scanner a buffer of more than [MaxBytes].
func SplitStatements() bufio.SplitFunc { return new(lex.Splitter).Split }
