package plainvalue

import (
	"testing"

	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestConvertStopsAtWhatIsNotPlain(t *testing.T) {
	for typ, cells := range map[types.Type][]string{
		types.Int:           {"-12", "2147483648"},
		types.BigInt:        {"-12", "1.0"},
		types.Double:        {"-12.0", "9007199254740993"},
		types.Decimal(3, 0): {"-12", "1000"},
		types.Date:          {"1969-12-20", "1969-02-30"},
	} {
		text, v := vector.OfText(types.String, cells...), vector.New(typ, 2)
		if next := Convert(v, string(text.Heap()), text.Spans(), 0); next != 1 || vectortest.Row(v, 0) != "-12" {
			t.Errorf("%s: stopped at %d with %s", typ, next, vectortest.Row(v, 0))
		}
	}
}
