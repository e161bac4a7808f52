package sparkschema

import (
	"encoding/json"
	"testing"

	"github.com/glintsql/glint/sql/types"
)

func TestBothWays(t *testing.T) {
	const text = `{"type":"struct","fields":[{"name":"m","type":{"type":"map","keyType":"decimal(5,2)","valueType":` +
		`{"type":"array","elementType":"interval day to second","containsNull":true},"valueContainsNull":true},"nullable":true,"metadata":{}},` +
		`{"name":"n","type":"long","nullable":true,"metadata":{}}]}`
	want := types.Struct(types.Field{Name: "m", Type: types.Map(types.Decimal(5, 2), types.Array(types.DayTime))}, types.Field{Name: "n", Type: types.BigInt})
	if got, err := json.Marshal(Spell(want)); string(got) != text {
		t.Errorf("spelled as %s, %v", got, err)
	}
	var parsed Type
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	if got, err := parsed.SQL(); got != want {
		t.Errorf("read as %s, %v", got, err)
	}
}
