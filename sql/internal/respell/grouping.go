package respell

import (
	"slices"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// grouping respells a GROUP BY clause as the plain list of its keys, and works out the sets.
type grouping struct {
	*Reader
	keys int
}

func (r *Reader) groupBy() *ast.GroupBy {
	g, start := grouping{Reader: r}, r.at
	sets, plain := [][]int{nil}, true
	r.list(func() {
		if !g.seesAnalytics() {
			sets = g.product(sets, [][]int{{g.nextKey()}})
			return
		}
		sets, plain = g.product(sets, g.analytics()), false
	})
	switch {
	case !plain:
	case r.accept("WITH", "ROLLUP"):
		sets = g.rollup(slices.Collect(slices.Chunk(sets[0], 1)))
	case r.accept("WITH", "CUBE"):
		sets = g.cube(slices.Collect(slices.Chunk(sets[0], 1)))
	case r.sees("GROUPING", "SETS"):
		sets = g.analytics()
	default:
		return &ast.GroupBy{All: r.isLoneAll(start)}
	}
	return &ast.GroupBy{Sets: sets}
}

// nextKey respells one grouping expression, and returns its index.
func (g *grouping) nextKey() int {
	if g.keys++; g.keys == 1 {
		g.draft.Write(" GROUP BY ")
	} else {
		g.draft.Write(",")
	}
	g.expression()
	return g.keys - 1
}

func (g *grouping) seesAnalytics() bool {
	return g.sees("ROLLUP", "(") || g.sees("CUBE", "(") || g.sees("GROUPING", "SETS")
}

// analytics reads ROLLUP (...), CUBE (...) or GROUPING SETS (...).
func (g *grouping) analytics() (sets [][]int) {
	if g.accept("GROUPING", "SETS") {
		g.bracketedList(func() {
			if g.seesAnalytics() {
				g.nested(func() { sets = append(sets, g.analytics()...) })
			} else {
				sets = append(sets, g.set())
			}
			g.checkCount(len(sets))
		})
		return sets
	}
	keyword := g.take()
	g.bracketedList(func() {
		if g.sees("(", ")") {
			fail(sqlerr.InvalidSQLSyntax, g.pos(), "%s cannot have an empty grouping set", keyword.Key)
		}
		sets = append(sets, g.set())
	})
	if keyword.Key == "ROLLUP" {
		return g.rollup(sets)
	}
	return g.cube(sets)
}

// set reads one key, or any number of them in brackets.
func (g *grouping) set() (keys []int) {
	if !g.sees("(") || !g.endsItem(g.afterBrackets()) || g.opensQuery(g.at) {
		return []int{g.nextKey()}
	}
	g.bracketedOptionalList(func() { keys = append(keys, g.nextKey()) })
	return keys
}

func (g *grouping) rollup(groups [][]int) (sets [][]int) {
	g.checkCount(len(groups) + 1)
	for n := len(groups); n >= 0; n-- {
		sets = append(sets, slices.Concat(groups[:n]...))
		g.countRepeats(len(sets[len(sets)-1]))
	}
	return sets
}

func (g *grouping) cube(groups [][]int) [][]int {
	sets := [][]int{nil}
	for _, group := range groups {
		sets = g.product(sets, [][]int{group, nil})
	}
	return sets
}

// product joins each set of left with each of right. It may reuse left.
func (g *grouping) product(left, right [][]int) (sets [][]int) {
	g.checkCount(len(left) * len(right))
	for _, l := range left {
		for _, r := range right[:len(right)-1] {
			sets = append(sets, slices.Concat(l, r))
			g.countRepeats(len(l) + len(r))
		}
		last := right[len(right)-1]
		sets = append(sets, append(l, last...))
		g.countRepeats(len(last))
	}
	return sets
}

func (g *grouping) checkCount(sets int) {
	if sets > MaxGroupingSets {
		fail(sqlerr.LimitExceeded, g.pos(), "GROUP BY has more than %d grouping sets", MaxGroupingSets)
	}
}
