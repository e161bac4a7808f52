package randomsql

import (
	"slices"
	"strings"
	"testing"
)

func TestSeedDecidesEverything(t *testing.T) {
	a, b, other := New(1, 0), New(1, 0), New(2, 0)
	a.Query(3)
	if !slices.Equal(a.Tables, b.Tables) || a.Query(7) != b.Query(7) {
		t.Error("one seed gave different tables or queries")
	}
	if slices.Equal(a.Tables, other.Tables) || a.Query(7) == other.Query(7) || a.Query(7) == a.Query(8) {
		t.Error("different seeds or numbers gave the same tables or queries")
	}
}

func TestQueriesCoverTheLanguage(t *testing.T) {
	var all strings.Builder
	for d, i := New(1, 0), 0; i < 1000; i++ {
		all.WriteString(d.Query(i).Text)
	}
	for _, syntax := range []string{
		"FULL JOIN", "ANTI JOIN", "LATERAL", "BROADCAST", "NOT EXISTS", "NOT IN (SELECT", "(DISTINCT", "FILTER",
		"GROUPING SETS", "ROWS BETWEEN", "RANGE BETWEEN", "EXCEPT ALL", "WITH", "OFFSET",
	} {
		if !strings.Contains(all.String(), syntax) {
			t.Errorf("no query has %s", syntax)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		got           [][]string
		ordered, same bool
	}{
		{[][]string{{"a"}, {"b"}}, true, true},
		{[][]string{{"b"}, {"a"}}, false, true},
		{[][]string{{"b"}, {"a"}}, true, false},
		{[][]string{{"a"}, {"a"}}, false, false},
		{[][]string{{"a"}}, false, false},
		{[][]string{{"a"}, {"b"}, {"b"}}, false, false},
	} {
		if err := (Query{Ordered: c.ordered}).Compare(c.got, [][]string{{"a"}, {"b"}}); (err == nil) != c.same {
			t.Errorf("%v, ordered = %v: %v", c.got, c.ordered, err)
		}
	}
}
