package chars

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func randomText(random *rand.Rand, alphabet string, most int) string {
	letters, text := []rune(alphabet), make([]rune, random.IntN(most+1))
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

// randomColumn lays rows out in order, with gaps, or in any order and with repeats.
func randomColumn(random *rand.Rand, alphabet string) *vector.Vector {
	all := vector.New(types.String, 0)
	var rows []int32
	shuffled, keep := random.IntN(3) == 0, 1+random.IntN(4)
	for i := range int32(60) {
		if all.AppendText(randomText(random, alphabet, 12)); shuffled {
			rows = append(rows, random.Int32N(i+1))
		} else if random.IntN(keep) == 0 {
			rows = append(rows, i)
		}
	}
	column := &vector.Vector{}
	column.Gather(all, rows)
	return column
}

func TestCountingAgreesWithRunes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		s := randomText(random, strings.Repeat("a", 40)+"é€😀", 50)
		runes, n := []rune(s), random.IntN(55)
		if Count(s) != len(runes) || s[:Skip(s, n)] != string(runes[:min(n, len(runes))]) || IsASCII(s) != (utf8.RuneCountInString(s) == len(s)) {
			t.Fatalf("%q: Count is %d, Skip of %d is %d, IsASCII is %v", s, Count(s), n, Skip(s, n), IsASCII(s))
		}
	}
}

func TestSearchingAColumnAgreesWithSearchingEachRow(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		v, needle, suffix := randomColumn(random, "abc"), "a"+randomText(random, "abc", 3), randomText(random, "abc", 2)
		containing, ends := make([]bool, v.Len()), make([]bool, v.Len())
		MatchContaining(containing, v, needle, nil)
		MatchEnds(ends, v, needle[1:], suffix)
		for i := range v.Len() {
			rest, starts := strings.CutPrefix(v.Text(i), needle[1:])
			if containing[i] != strings.Contains(v.Text(i), needle) || ends[i] != (starts && strings.HasSuffix(rest, suffix)) {
				t.Fatalf("%q with %q and %q: containing is %v and ends is %v", v.Text(i), needle, suffix, containing[i], ends[i])
			}
		}
	}
}

func TestRecasingAColumnAgreesWithPackageStrings(t *testing.T) {
	random, upper, lower := rand.New(rand.NewPCG(3, 3)), Upper(), Lower()
	for round := range 400 {
		v := randomColumn(random, "@AZ[`az{ \x7f"+strings.Repeat("éÉ", round%2))
		capitals, small := vector.New(types.String, v.Len()), vector.New(types.String, v.Len())
		upper.Column(capitals, v)
		lower.Column(small, v)
		for i := range v.Len() {
			if s := v.Text(i); capitals.Text(i) != strings.ToUpper(s) || small.Text(i) != strings.ToLower(s) {
				t.Fatalf("%q became %q and %q", s, capitals.Text(i), small.Text(i))
			}
		}
	}
}
