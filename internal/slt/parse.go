// Package slt runs files of SQL cases with their expected answers. The format is described in
// testdata/conformance/README.md.
package slt

import (
	"fmt"
	"slices"
	"strings"
)

// Case is one record of a file.
type Case struct {
	Line int // of the header
	SQL  string
	// Query is set if the types and rows are compared, and Unordered if the rows may come in any order.
	Query, Unordered bool
	// Fails is set if an error is expected, and Class if it must be of one class.
	Fails bool
	Class string
	Want  Result
}

// Result is an answer as the format spells it.
type Result struct {
	Types []string
	Rows  [][]string
}

// Parse reads the records of a file.
func Parse(text string) ([]Case, error) {
	var cases []Case
	var block []string
	for i, line := range strings.Split(text+"\n", "\n") {
		switch {
		case block == nil && strings.HasPrefix(line, "#"):
		case line != "":
			block = append(block, line)
		case block != nil:
			c, err := parseCase(block, i+1-len(block))
			if err != nil {
				return nil, err
			}
			cases, block = append(cases, c), nil
		}
	}
	return cases, nil
}

func parseCase(block []string, line int) (Case, error) {
	c := Case{Line: line}
	header := append(strings.Fields(block[0]), "", "", "")
	switch header[0] + " " + header[1] {
	case "statement ok":
	case "statement error", "query error":
		c.Fails, c.Class = true, header[2]
	case "query ", "query rowsort":
		c.Query, c.Unordered = true, header[1] == "rowsort"
	default:
		return c, fmt.Errorf("line %d: %q is not the header of a case", line, block[0])
	}
	end := slices.Index(block, "----")
	if c.Query != (end >= 0) {
		return c, fmt.Errorf("line %d: a query that succeeds, and nothing else, has an answer under ----", line)
	}
	if end < 0 {
		end = len(block)
	}
	c.SQL = strings.Join(block[1:end], "\n")
	for i := end + 1; i < len(block); i++ {
		if cells := strings.Split(block[i], "\t"); i == end+1 {
			c.Want.Types = cells
		} else {
			c.Want.Rows = append(c.Want.Rows, cells)
		}
	}
	return c, nil
}

var escaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// Null is the cell of a NULL.
const Null = "NULL"

// Cell returns the cell of a value that is not NULL, given its text.
func Cell(text string) string {
	switch text {
	case "":
		return "(empty)"
	case Null:
		return "(NULL)"
	default:
		return escaper.Replace(strings.ToValidUTF8(text, "\uFFFD"))
	}
}
