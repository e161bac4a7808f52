package regex

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// randomPattern repeats nothing that can be empty, where engines disagree on what groups hold.
func randomPattern(random *rand.Rand, depth int) string {
	var b strings.Builder
	for range 1 + random.IntN(3) {
		switch n := random.IntN(10); {
		case n < 2:
			b.WriteString(pick(random, "^", "$", `\b`, `\B`, "(?m:^)", "(?m:$)", `\z`))
		case n < 4 && depth > 0:
			b.WriteString("(" + randomPattern(random, depth-1) + pick(random, "", "|"+randomPattern(random, depth-1)) + ")")
		default:
			b.WriteString(pick(random, "a", "b", "ab", "é", ".", "(?s:.)", `\s`, `\w`, "[^a]", "(?i:A)"))
			b.WriteString(pick(random, "", "", "+", "*", "?", "+?", "{2}"))
		}
	}
	return b.String()
}

func allMatches(t *testing.T, r *Regexp, s string) (all [][]int) {
	t.Helper()
	if err := r.Each(s, func(m Match) bool { all = append(all, slices.Clone(m)); return true }); err != nil {
		t.Fatal(err)
	}
	return all
}

func mustCompile(t *testing.T, pattern string) *Regexp {
	t.Helper()
	r, err := Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryWayOfMatchingAgreesWithBacktracking(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		pattern := randomPattern(random, 2)
		fast, slow := mustCompile(t, pattern), mustCompile(t, pattern)
		slow.backtracks = true
		for range 10 {
			s := ""
			for range random.IntN(9) {
				s += pick(random, "a", "a", "b", "b", "A", " ", "é", "\n", "\r")
			}
			got, want := allMatches(t, fast, s), allMatches(t, slow, s)
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q in %q: got %v, want %v", pattern, s, got, want)
			}
			if found, _ := fast.Matches(s); found != (want != nil) || found && !strings.Contains(s, fast.Needle()) {
				t.Fatalf("%q in %q: found is %v with the needle %q, but the matches are %v", pattern, s, found, fast.Needle(), want)
			}
		}
	}
}

func TestAPatternWithTooManyStatesStillMatches(t *testing.T) {
	r, random := mustCompile(t, "a[ab]{12}c"), rand.New(rand.NewPCG(5, 6))
	for range 500 {
		s := ""
		for range 20 {
			s += pick(random, "a", "b")
		}
		if found, _ := r.Matches(s + "c"); found != (s[7] == 'a') {
			t.Fatalf("in %q: got %v", s, found)
		}
	}
	if !r.automaton.gaveUp {
		t.Error("the automaton never ran out of states")
	}
}

func TestMalformedPatternsGetClassedErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pieces := strings.Fields(`( ) [ ] { } \ ? * + ^ $ | - && , : < > = ! # 0 1 a é x u p k c Q E i (? (?x) \p{ \x{`)
	for range 20000 {
		pattern := ""
		for range random.IntN(7) {
			pattern += pick(random, pieces...)
		}
		if r, err := Compile(pattern); err == nil {
			allMatches(t, r, "a1é\n")
		} else if !errors.Is(err, sqlerr.InvalidParameterValue) {
			t.Fatalf("%q: %v", pattern, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, class := range map[string]sqlerr.Class{
		strings.Repeat("(", 100000):     sqlerr.LimitExceeded,
		strings.Repeat("[", 100000):     sqlerr.LimitExceeded,
		strings.Repeat(`\p{L}`, 100000): sqlerr.LimitExceeded,
		`\p{InGreek}`:                   sqlerr.UnsupportedFeature,
		`\X`:                            sqlerr.UnsupportedFeature,
	} {
		if _, err := Compile(pattern); !errors.Is(err, class) {
			t.Errorf("%.20q: got %v, want %s", pattern, err, class)
		}
	}
}

func TestRunawayBacktrackingEndsAndLeavesNoGoroutine(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the time limit")
	}
	_, err := mustCompile(t, `^(a|aa)+\1$`).Matches(strings.Repeat("a", 90) + "!")
	if !errors.Is(err, sqlerr.LimitExceeded) {
		t.Fatalf("got %v, want %s", err, sqlerr.LimitExceeded)
	}
	stacks := make([]byte, 1<<20)
	for deadline := time.Now().Add(time.Minute); strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "dlclark/regexp2"); {
		if time.Now().After(deadline) {
			t.Fatal("the library's clock is still running")
		}
		time.Sleep(50 * time.Millisecond)
	}
}
