package structured

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func constant(v *vector.Vector) function.Arg { return function.Arg{Type: v.Type(), Const: v} }

func option(name, value string) function.Arg {
	v := vector.New(optionsType, 1)
	v.Spans()[0].Len = 1
	v.Elements().Resize(1)
	v.Elements().Fields()[0].SetText(0, name)
	v.Elements().Fields()[1].SetText(0, value)
	return constant(v)
}

func TestWhatIsNotSupportedIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		schema, option string
		class          sqlerr.Class
		mention        string
	}{
		{"a INT", "dateFromat", sqlerr.InvalidOptions, "dateFormat"},
		{`{"type": "struct", "fields": []}`, "multiLine", sqlerr.UnsupportedFeature, "JSON"},
	} {
		args := []function.Arg{{Type: types.String}, constant(vector.OfText(types.String, c.schema)), option(c.option, "true")}
		_, err := bindFromJSON(&function.Call{Name: "from_json", Args: args, Env: &function.Env{}})
		if !errors.Is(err, c.class) || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%s with %s: got %v, want %s that mentions %s", c.schema, c.option, err, c.class, c.mention)
		}
	}
}

func TestCSVFieldsSurviveWritingAndSplitting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", ",", `"`, `\`, "\n", "#", "'", "|"}
	for _, o := range []*csvOptions{
		{separator: ",", quote: `"`, escape: `\`, escapeQuotes: true},
		{separator: ",", quote: `"`, escape: `"`, escapeQuotes: true},
		{separator: "|", quote: "'", escape: "é", quoteAll: true},
	} {
		for range 2000 {
			fields, written := make([]string, 3), make([]string, 3)
			for k := range fields {
				for range random.IntN(5) {
					fields[k] += pieces[random.IntN(len(pieces))]
				}
				written[k] = string((&csvWriter{csvOptions: o}).appendField(nil, fields[k], k == 0))
			}
			record := strings.Join(written, o.separator)
			if got := (&csvSplitter{csvOptions: o}).split(record); !slices.Equal(got, fields) {
				t.Fatalf("%q was written as %q and read as %q", fields, record, got)
			}
		}
	}
}

func BenchmarkGetJSONObject(b *testing.B) {
	const document = `{"id": 4711023, "c": "furiously special requests wake above the final", "n": {"p": 1.5, "k": "Clerk#000000951"}}`
	column := func(s string) *vector.Vector { return vector.OfText(types.String, slices.Repeat([]string{s}, 1024)...) }
	documents, paths := column(document), column("$.n.k")
	get := (&function.Scalar{Signature: function.Signature{Result: types.String}, New: newGetObject}).Instantiate(nil)
	b.SetBytes(int64(len(documents.Heap())))
	for b.Loop() {
		if _, err := get.Call(documents.Len(), documents, paths); err != nil {
			b.Fatal(err)
		}
	}
}
