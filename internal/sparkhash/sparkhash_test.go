package sparkhash

import (
	"math"
	"slices"
	"testing"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestMurmur3GivesSparksValuesWhateverTheForm(t *testing.T) {
	wide := vector.Of[int64](types.Decimal(3, 2), 150, -150)
	wide.Widen()
	for _, c := range []struct {
		column *vector.Vector
		want   []int32
	}{
		{vector.Of[int32](types.Int, 0, -1), []int32{933211791, -1604776387}},
		{vector.Of(types.Double, math.Copysign(0, -1), -math.NaN()), []int32{-1670924195, -1281358385}},
		{vector.OfText(types.String, "abcdefg", "é"), []int32{2132013596, 2119106806}},
		{wide, []int32{-2056712946, -1998913259}},
	} {
		got := make([]int32, len(c.want))
		if Murmur3.Rows(got, []*vector.Vector{c.column}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.column.Type(), got, c.want)
		}
	}
}
