package collection

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The tests compare kernels with plain Go on slices, in which null stands for NULL.
const null = -1

var registry = function.NewRegistry(Arrays, HigherOrder)

// intLambda is a lambda of two ints that counts its calls.
type intLambda struct {
	apply func(x, y int32) int32
	calls int
}

func (l *intLambda) Call(outer []int32, params ...*vector.Vector) (*vector.Vector, error) {
	l.calls++
	x, y, out := ints(params[0]), ints(params[1]), make([]int32, len(outer))
	for i := range out {
		out[i] = l.apply(x[i], y[i])
	}
	return vector.Of(types.Int, out...), nil
}

func instantiate(t *testing.T, name string, lambda *intLambda, params ...types.Type) *function.Instance {
	t.Helper()
	call := &function.Call{Name: name, Env: &function.Env{}}
	for _, param := range params {
		call.Args = append(call.Args, function.Arg{Type: param})
	}
	var lambdas []function.Lambda
	if lambda != nil {
		call.Args, lambdas = append(call.Args, function.Arg{Type: types.Int, Arity: 2}), append(lambdas, lambda)
	}
	f, err := registry.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	s, err := f.Scalar(call)
	if err != nil {
		t.Fatal(err)
	}
	return s.Instantiate(nil, lambdas...)
}

func ints(v *vector.Vector) []int32 {
	values := slices.Clone(vector.Values[int32](v))
	for i := range values {
		if v.IsNull(i) {
			values[i] = null
		}
	}
	return values
}

// rowsAsSlices returns each array of v, or each int as an array of one. A NULL is nil.
func rowsAsSlices(v *vector.Vector) [][]int32 {
	rows := make([][]int32, v.Len())
	for i := range rows {
		switch row := v.Row(i); {
		case v.IsNull(i):
		case v.Type() == types.Int:
			rows[i] = ints(row)
		default:
			rows[i] = append([]int32{}, ints(row.Elements())...)
		}
	}
	return rows
}

// randomArrays returns arrays whose spans overlap and come in any order, also under the NULL rows.
func randomArrays(random *rand.Rand, rows int) *vector.Vector {
	const elements = 100
	v, withNulls, longest := vector.New(types.Array(types.Int), rows), random.IntN(2) == 0, 1+random.Uint32N(elements/2)
	v.Elements().Resize(elements)
	for e := range elements {
		if v.Elements().SetInt64(e, random.Int64N(30)); withNulls && random.IntN(8) == 0 {
			v.Elements().SetNull(e)
		}
	}
	for i := range rows {
		if v.Spans()[i] = (vector.Span{Start: random.Uint32N(elements / 2), Len: random.Uint32N(longest)}); random.IntN(8) == 0 {
			v.SetNull(i)
		}
	}
	if random.IntN(2) == 0 {
		return v.Clone() // one after another
	}
	return v
}

func distinctWhere(values []int32, wanted func(int32) bool) []int32 {
	var kept []int32
	for _, x := range values {
		if wanted(x) && !slices.Contains(kept, x) {
			kept = append(kept, x)
		}
	}
	return kept
}

func TestKernelsAgreeWithSlices(t *testing.T) {
	all := func(int32) bool { return true }
	byLastDigit := func(x, y int32) int32 { return (x+10)%10 - (y+10)%10 }
	mix := func(state, x int32) int32 { return (state*31 + x + 1) % 1009 }
	array := types.Array(types.Int)
	one, two := []types.Type{array}, []types.Type{array, array}
	for _, c := range []struct {
		name   string
		params []types.Type
		lambda *intLambda
		want   func(a, b []int32) []int32
	}{
		{"array_distinct", one, nil, func(a, _ []int32) []int32 { return distinctWhere(a, all) }},
		{"array_union", two, nil, func(a, b []int32) []int32 { return distinctWhere(slices.Concat(a, b), all) }},
		{"array_intersect", two, nil, func(a, b []int32) []int32 {
			return distinctWhere(a, func(x int32) bool { return slices.Contains(b, x) })
		}},
		{"array_except", two, nil, func(a, b []int32) []int32 {
			return distinctWhere(a, func(x int32) bool { return !slices.Contains(b, x) })
		}},
		{"sort_array", one, nil, func(a, _ []int32) []int32 { return slices.Sorted(slices.Values(a)) }},
		{"array_sort", one, &intLambda{apply: byLastDigit}, func(a, _ []int32) []int32 {
			return slices.SortedStableFunc(slices.Values(a), func(x, y int32) int { return int(byLastDigit(x, y)) })
		}},
		{"aggregate", []types.Type{array, types.Int}, &intLambda{apply: mix}, func(a, state []int32) []int32 {
			for _, x := range a {
				state[0] = mix(state[0], x)
			}
			return state
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			instance := instantiate(t, c.name, c.lambda, c.params...)
			for seed := range uint64(60) {
				checkBatch(t, seed, instance, c.params, c.want)
			}
		})
	}
}

func checkBatch(t *testing.T, seed uint64, instance *function.Instance, params []types.Type, model func(a, b []int32) []int32) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	rows := random.IntN(20)
	args := make([]*vector.Vector, len(params))
	for k, param := range params {
		if args[k] = randomArrays(random, rows); param == types.Int {
			args[k] = vector.Of(types.Int, scratch.Sequence(nil, 0, rows)...)
		}
	}
	a, b := rowsAsSlices(args[0]), rowsAsSlices(args[len(args)-1])
	out, err := instance.Call(rows, args...)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for i, got := range rowsAsSlices(out) {
		isNull := a[i] == nil || b[i] == nil
		if isNull != (got == nil) || !isNull && !slices.Equal(got, model(a[i], b[i])) {
			t.Fatalf("seed %d: %v and %v gave %v", seed, a[i], b[i], got)
		}
	}
	if !slices.EqualFunc(a, rowsAsSlices(args[0]), slices.Equal) {
		t.Fatalf("seed %d: the kernel changed its argument", seed)
	}
}

func TestLambdaCallsDoNotGrowWithRows(t *testing.T) {
	const longest = 50
	arrays := randomArrays(rand.New(rand.NewPCG(1, 0)), 2000)
	for name, most := range map[string]int{"transform": 1, "array_sort": 3 * longest} {
		lambda := &intLambda{apply: func(x, y int32) int32 { return x - y }}
		if _, err := instantiate(t, name, lambda, arrays.Type()).Call(arrays.Len(), arrays); err != nil || lambda.calls > most {
			t.Errorf("%s called its lambda %d times, want at most %d; error: %v", name, lambda.calls, most, err)
		}
	}
}

func TestHugeResultsAreRefused(t *testing.T) {
	integer := func(x int32) *vector.Vector { return vector.Of(types.Int, x) }
	long, err := instantiate(t, "sequence", nil, types.Int, types.Int).Call(1, integer(1), integer(100_000))
	if err != nil {
		t.Fatal(err)
	}
	for name, args := range map[string][]*vector.Vector{
		"sequence":     {integer(math.MinInt32), integer(math.MaxInt32)},
		"array_repeat": {long, integer(100_000)},
		"array_insert": {long, integer(math.MinInt32), integer(0)},
	} {
		var params []types.Type
		for _, arg := range args {
			params = append(params, arg.Type())
		}
		if _, err := instantiate(t, name, nil, params...).Call(1, args...); !errors.Is(err, sqlerr.CollectionSizeLimitExceeded) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
