package slt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Check returns nil if got and err are the outcome that c expects, and otherwise says how they differ.
func (c Case) Check(got Result, err error) error {
	class := sqlerr.ClassOf(err)
	switch {
	case c.Fails && err == nil:
		return fmt.Errorf("want: error %s\ngot:  %s", c.Class, brief(got.Rows))
	case c.Fails && c.Class == "" && class != "" && class != sqlerr.Internal && class != sqlerr.Canceled:
		return nil
	case c.Fails && c.Class != "" && c.Class == string(class):
		return nil
	case c.Fails:
		return fmt.Errorf("want: error %s\ngot:  %w", c.Class, err)
	case err != nil:
		return fmt.Errorf("got:  %w", err)
	case !c.Query:
		return nil
	case !slices.Equal(c.Want.Types, got.Types):
		return fmt.Errorf("want: %s\ngot:  %s", strings.Join(c.Want.Types, " | "), strings.Join(got.Types, " | "))
	}
	missing, extra := c.difference(got.Rows)
	if len(missing)+len(extra) == 0 {
		return nil
	}
	return fmt.Errorf("want: %s\ngot:  %s\n(the rows that differ, of %d wanted and %d got)",
		brief(missing), brief(extra), len(c.Want.Rows), len(got.Rows))
}

// difference returns the wanted rows that nothing matches, and the rows of got that match nothing.
func (c Case) difference(got [][]string) (missing, extra [][]string) {
	want := c.Want.Rows
	if c.Unordered {
		want = slices.SortedFunc(slices.Values(want), slices.Compare)
		got = slices.SortedFunc(slices.Values(got), slices.Compare)
	}
	for i := range max(len(want), len(got)) {
		if i < len(want) && i < len(got) && c.sameRow(want[i], got[i]) {
			continue
		}
		missing = append(missing, want[min(i, len(want)):min(i+1, len(want))]...)
		extra = append(extra, got[min(i, len(got)):min(i+1, len(got))]...)
	}
	if c.Unordered { // floats that match can sort differently as text
		missing = slices.DeleteFunc(missing, func(row []string) bool {
			i := slices.IndexFunc(extra, func(other []string) bool { return c.sameRow(row, other) })
			if i >= 0 {
				extra = slices.Delete(extra, i, i+1)
			}
			return i >= 0
		})
	}
	return missing, extra
}

// tolerances are relative. Near zero, absoluteTolerance applies instead.
var tolerances = map[string]float64{"double": 1e-9, "float": 1e-6}

const absoluteTolerance = 1e-12

func (c Case) sameRow(want, got []string) bool {
	if len(want) != len(got) {
		return false
	}
	for i := range want {
		if tolerance, inexact := tolerances[c.Want.Types[i]]; want[i] != got[i] && (!inexact || !near(want[i], got[i], tolerance)) {
			return false
		}
	}
	return true
}

func near(want, got string, tolerance float64) bool {
	a, errA := strconv.ParseFloat(want, 64)
	b, errB := strconv.ParseFloat(got, 64)
	gap := math.Abs(a - b)
	return errA == nil && errB == nil && !math.IsInf(gap, 0) &&
		gap <= max(absoluteTolerance, tolerance*max(math.Abs(a), math.Abs(b)))
}

func brief(rows [][]string) string {
	const shown = 4
	if len(rows) == 0 {
		return "no rows"
	}
	var lines []string
	for _, row := range rows[:min(len(rows), shown)] {
		lines = append(lines, strings.Join(row, " | "))
	}
	if len(rows) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(rows)-shown))
	}
	return strings.Join(lines, "\n      ")
}
