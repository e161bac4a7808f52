package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
)

var finalLimit = regexp.MustCompile(`(?i)\s+LIMIT\s+\d+$`)

// verify checks that got is a right answer to a query that the oracle answered with want.
// Rows that tie under ORDER BY may come in any order, and a LIMIT may keep any of them.
func verify(ctx context.Context, oracle *engine, text string, got, want answer) error {
	if len(got.rows) != len(want.rows) || len(got.columns) != len(want.columns) {
		return fmt.Errorf("%d rows of %d columns, but %s has %d of %d",
			len(got.rows), len(got.columns), oracle.name, len(want.rows), len(want.columns))
	}
	rows, wanted := got.cells(), want.cells()
	if slices.EqualFunc(rows, wanted, row.matches) {
		return nil
	}
	groups, err := tieGroups(ctx, oracle, text, len(want.columns), len(rows))
	if err != nil {
		return err
	}
	at := 0
	for _, group := range groups {
		for ; len(group) > 0 && at < len(rows); at++ {
			i := slices.IndexFunc(group, rows[at].matches)
			if i < 0 {
				return fmt.Errorf("row %d is %v, but %s has %v", at+1, rows[at], oracle.name, wanted[at])
			}
			group = slices.Delete(group, i, i+1)
		}
	}
	return nil
}

// tieGroups returns the query's rows without its LIMIT, cut into runs that tie, until they cover
// the given number of rows. The sort keys need not be among the columns, so the oracle is asked twice,
// with ties broken by all columns upwards and then downwards: each run of ties comes back reversed.
func tieGroups(ctx context.Context, oracle *engine, text string, columns, rows int) ([][]row, error) {
	statement, err := sql.Parse(text)
	if err != nil {
		return nil, err
	}
	separator := " ORDER BY "
	if q, ok := statement.(*ast.Query); ok && q.OrderBy != nil {
		separator = ", "
	}
	var sorted [2][]row
	for i, direction := range []string{"ASC NULLS FIRST", "DESC NULLS LAST"} {
		keys := make([]string, columns)
		for j := range keys {
			keys[j] = fmt.Sprint(j+1, " ", direction)
		}
		a, err := oracle.run(ctx, finalLimit.ReplaceAllString(text, "")+separator+strings.Join(keys, ", "))
		if err != nil {
			return nil, err
		}
		sorted[i] = a.cells()
	}
	var groups [][]row
	for up, down := sorted[0], sorted[1]; rows > 0; {
		n := reversedPrefix(up, down)
		if n == 0 {
			return nil, errors.New("the rows differ, and " + oracle.name + "'s own change from run to run")
		}
		groups = append(groups, up[:n])
		up, down, rows = up[n:], down[n:], rows-n
	}
	return groups, nil
}

// reversedPrefix returns the length of the shortest start of up that down has in reverse, or zero.
func reversedPrefix(up, down []row) int {
	for n := 1; n <= min(len(up), len(down)); n++ {
		i := 0
		for i < n && up[i].matches(down[n-1-i]) {
			i++
		}
		if i == n {
			return n
		}
	}
	return 0
}
