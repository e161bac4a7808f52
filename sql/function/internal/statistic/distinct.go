package statistic

import (
	"math"

	"github.com/glintsql/glint/internal/hyperloglog"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/digest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var approxDistinct = function.Function{
	Name: "approx_count_distinct", Usage: "approx_count_distinct(value[, relative_error])",
	Doc:      "An estimate, by HyperLogLog, of the number of distinct values. Its standard error is at most 5% unless another, from 0.2% to 39%, is given.",
	Examples: example("approx_count_distinct(s)", "3"), Aggregate: bindApproxDistinct,
}

func bindApproxDistinct(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(1, 2); err != nil {
		return nil, err
	}
	params, tolerance := c.Types(), 0.05
	if len(params) == 2 {
		if params[1] = types.Double; c.Args[1].Const == nil || !c.Args[1].Type.IsNumeric() {
			return nil, c.Mismatch("the relative error must be a constant number")
		}
		if given := c.Constant(1, types.Double); given != nil {
			tolerance = vector.Values[float64](given)[0]
		}
	}
	precision := math.Ceil(2 * math.Log2(1.106/tolerance))
	if precision < 4 || precision > 19 || math.IsNaN(precision) {
		return nil, c.Mismatch("the relative error must be from 0.002 to 0.39")
	}
	hash, err := digest.BindXXHash64(&function.Call{Name: c.Name, Args: []function.Arg{{Type: params[0]}}, Env: c.Env})
	return &function.Aggregate{
		Signature: function.Signature{Params: params, Result: types.BigInt}, State: types.Binary, IgnoresDuplicates: true,
		New: func(a vector.Allocator) function.Accumulator {
			return &sketches{allocator: a, precision: int(precision), hash: hash.Instantiate(nil)}
		},
	}, err
}

// sketches holds a HyperLogLog for each group. It hashes as Spark does, so that small counts agree.
type sketches struct {
	allocator vector.Allocator
	precision int
	hash      *function.Instance
	registers []byte
}

func (s *sketches) of(group int) hyperloglog.Sketch {
	return s.registers[group<<s.precision:][:1<<s.precision]
}

func (s *sketches) Resize(groups int) {
	s.registers = vector.Grow(s.allocator, s.registers, groups<<s.precision)
}

func (s *sketches) Update(groups []int32, args []*vector.Vector) error {
	hashes, err := s.hash.Call(len(groups), args[0])
	if err != nil {
		return err
	}
	nulls := args[0].Nulls()
	for i, hash := range vector.Values[uint64](hashes) {
		if nulls == nil || !nulls[i] {
			s.of(int(groups[i])).Add(hash)
		}
	}
	return nil
}

func (s *sketches) Merge(groups []int32, states *vector.Vector) error {
	for i, g := range groups {
		s.of(int(g)).Merge(states.Bytes(i))
	}
	return nil
}

func (s *sketches) Export(out *vector.Vector, first int) {
	for i := range out.Len() {
		out.SetBytes(i, s.of(first+i))
	}
}

func (s *sketches) Finish(out *vector.Vector, first int) error {
	for i := range out.Len() {
		out.SetInt64(i, s.of(first+i).Estimate())
	}
	return nil
}
