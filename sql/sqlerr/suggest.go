package sqlerr

import (
	"cmp"
	"slices"
	"strings"
)

const maxSuggestions = 3

// Suggest returns "; did you mean `a` or `b`?" for the candidates nearest to name, ready to end a
// message with, or "" when none is near. Case is ignored.
func Suggest(name string, candidates []string) string {
	type match struct {
		name     string
		distance int
	}
	var near []match
	want := []rune(strings.ToLower(name))
	for _, c := range candidates {
		have := []rune(strings.ToLower(c))
		limit := max(2, len(want)/3)
		contains := len(want) > 2 && strings.Contains(string(have), string(want))
		if gap := len(have) - len(want); !contains && max(gap, -gap) > limit {
			continue
		}
		if d := editDistance(want, have); contains || d <= limit {
			near = append(near, match{c, d})
		}
	}
	if len(near) == 0 {
		return ""
	}
	slices.SortFunc(near, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	near = slices.Compact(near)
	var names []string
	for _, m := range near[:min(len(near), maxSuggestions)] {
		names = append(names, "`"+m.name+"`")
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
