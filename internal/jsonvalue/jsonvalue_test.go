package jsonvalue

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const sample = `{"a": [1, -2.5e3, 0, true, null, {}], "b\n": {"c": "é\u00e9\ud83d\ude00\"\\", "d": [[], [10]]}, "e": false}`

// damage changes, drops or adds a few bytes.
func damage(random *rand.Rand, text string) string {
	const bytes = `{}[]",:\ 0-.eu/*'`
	for range random.IntN(3) {
		at, with := random.IntN(len(text)), random.IntN(len(bytes))
		text = text[:at] + bytes[with:with+random.IntN(2)] + text[at+random.IntN(2):]
	}
	return strings.ToValidUTF8(text, "?")
}

func TestStrictScanningAgreesWithPackageJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s Scanner
	for range 20000 {
		text := damage(random, sample)
		s.Reset(text)
		s.Next()
		compact := s.AppendJSON(nil)
		if valid := s.Next() == End && !s.Failed(); valid != json.Valid([]byte(text)) {
			t.Fatalf("%s: valid is %v (%v)", text, valid, s.Err())
		}
		var got, want any
		if json.Unmarshal([]byte(text), &want) == nil && (json.Unmarshal(compact, &got) != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("%s was copied as %s", text, compact)
		}
	}
}

func TestValuesFitTheirInferredTypeAndSurviveARoundTrip(t *testing.T) {
	random, times := rand.New(rand.NewPCG(3, 4)), &timeformat.Options{}
	lenient := Syntax{SingleQuotes: true, Comments: true, UnquotedNames: true, LeadingZeros: true, AnyEscape: true}
	for range 3000 {
		text, inference := damage(random, sample), Inference{Syntax: lenient}
		wellFormed := inference.Add(text) == nil
		typ := inference.Type()
		decoder, _ := NewDecoder(typ, lenient, times)
		encoder, _ := NewEncoder(typ, Style{Pretty: random.IntN(2) == 0, ASCII: random.IntN(2) == 0}, times)
		v := vector.New(typ, 2)
		if decoder.Decode(v, 0, text) != wellFormed {
			t.Fatalf("%s as %s: %v", text, typ, decoder.Err())
		}
		if again := string(encoder.Append(nil, v, 0)); wellFormed && (!decoder.Decode(v, 1, again) || vector.Compare(v, 0, v, 1) != 0) {
			t.Fatalf("%s as %s does not survive as %s", text, typ, again)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	typ := types.Struct(types.Field{Name: "n", Type: types.TinyInt})
	decoder, _ := NewDecoder(typ, Syntax{}, &timeformat.Options{})
	for text, want := range map[string]string{
		`{"n": 200}`:                            "the value at byte 7 cannot be read as tinyint",
		`{"n" 1}`:                               "a colon is missing at byte 6",
		`{"x": ` + strings.Repeat("[", 1000000): "values nest more than 1000 deep at byte 1006",
	} {
		if decoder.Decode(vector.New(typ, 1), 0, text) || decoder.Err().Error() != want {
			t.Errorf("%.20s: got %v, want %s", text, decoder.Err(), want)
		}
	}
}
