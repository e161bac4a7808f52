package render_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintsql/glint/internal/render"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// encode spells one row whose only column has text as both its name and its value.
func encode(t *rapid.T, newEncoder func(*plan.Context, types.Schema) (render.Encoder, error), text string) []byte {
	encoder, err := newEncoder(nil, types.Schema{{Name: text, Type: types.String}})
	if err != nil {
		t.Fatal(err)
	}
	out, err := encoder.Batch(nil, &vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.OfText(types.String, text)}})
	if err != nil {
		t.Fatal(err)
	}
	return encoder.End(out)
}

func TestAnyTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a ,\"\\\n\t\x00\x1b\u009bé日"))).Draw(t, "text")

		records, err := csv.NewReader(bytes.NewReader(encode(t, render.NewCSV, text))).ReadAll()
		if err != nil || len(records) != 2 || records[0][0] != text || records[1][0] != text {
			t.Errorf("CSV read back as %q, %v", records, err)
		}
		var object map[string]string
		if err := json.Unmarshal(encode(t, render.NewJSON, text), &object); err != nil || len(object) != 1 || object[text] != text {
			t.Errorf("JSON read back as %q, %v", object, err)
		}
		if table := string(encode(t, render.NewTable, text)); strings.ContainsAny(table, "\t\x00\x1b\u009b") {
			t.Errorf("the table has a control character: %q", table)
		}
	})
}
