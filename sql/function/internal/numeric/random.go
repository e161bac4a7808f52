package numeric

import (
	"slices"

	"github.com/glintsql/glint/internal/xorshift"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var randomFunctions = []function.Function{
	{
		Name: "rand", Aliases: []string{"random"}, Usage: "rand([seed])",
		Doc:      "A random double from 0 up to 1. With a constant seed, the same input gets the same numbers on every run.",
		Examples: example("rand(1)", "0.6363787615254752"), Scalar: bindRandom((*xorshift.Generator).Uniform),
	},
	{
		Name: "randn", Usage: "randn([seed])", Doc: "A random double of the normal distribution with mean 0 and standard deviation 1.",
		Examples: example("round(randn(1), 4)", "1.6846"), Scalar: bindRandom((*xorshift.Generator).Normal),
	},
	{
		Name: "uniform", Usage: "uniform(low, high[, seed])", Doc: "A random number between two constants, of the wider of their types.",
		Examples: example("uniform(0, 10, 1)", "6"), Scalar: bindUniform,
	},
}

// stream draws the numbers of one call. Each split has its own, whichever worker reads it.
type stream struct {
	seed      int64
	split     int
	generator xorshift.Generator
}

func newStream(seed int64) *stream { return &stream{seed: seed, generator: xorshift.New(seed)} }

func (s *stream) fill(out []float64, task *function.Task, draw func(*xorshift.Generator) float64) {
	if task.Split != s.split {
		s.split, s.generator = task.Split, xorshift.New(s.seed+int64(task.Split))
	}
	for i := range out {
		out[i] = draw(&s.generator)
	}
}

func bindRandom(draw func(*xorshift.Generator) float64) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(0, 1); err != nil {
			return nil, err
		}
		seed, err := c.SeedAt(0)
		if err != nil {
			return nil, err
		}
		return volatile(c, types.Double, true, func() function.Kernel {
			s := newStream(seed)
			return func(f *function.Frame) error {
				s.fill(vector.Values[float64](f.Out), f.Task, draw)
				return nil
			}
		}), nil
	}
}

// volatile returns a random function whose arguments are all constants.
func volatile(c *function.Call, result types.Type, total bool, newKernel func() function.Kernel) *function.Scalar {
	s := &function.Scalar{
		Signature: function.Signature{Params: c.Types(), Result: result},
		Traits:    function.Traits{Volatile: true, SeesNulls: true, Total: total},
		New:       newKernel,
	}
	s.OmitConstants(c)
	return s
}

func bindUniform(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 3); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.Args, func(arg function.Arg) bool {
		return arg.Const == nil || !arg.Type.IsNumeric() && arg.Type != types.Null
	}) {
		return nil, c.Mismatch("it takes constant numbers")
	}
	seed, err := c.SeedAt(2)
	if err != nil {
		return nil, err
	}
	result := uniformType(c.Args[0].Type, c.Args[1].Type)
	var bounds [2]float64
	for i := range bounds {
		bound, err := constantAs(c, i, types.Double)
		if err != nil || bound.IsNull(0) {
			return newScalar(func(*function.Frame) error { return nil }, true, result, c.Types()...), err
		}
		bounds[i] = vector.Values[float64](bound)[0]
	}
	toResult, err := cast.Bind(types.Double, result, c.Env)
	if err != nil {
		return nil, err
	}
	return volatile(c, result, toResult.Total, func() function.Kernel {
		s, convert, drawn := newStream(seed), toResult.Instantiate(nil), &vector.Vector{}
		return func(f *function.Frame) error {
			drawn.Reset(types.Double, f.Rows)
			s.fill(vector.Values[float64](drawn), f.Task, func(g *xorshift.Generator) float64 {
				return bounds[0] + float64((bounds[1]-bounds[0])*g.Uniform())
			})
			converted, err := convert.Call(f.Rows, drawn)
			if err == nil {
				f.Out.Alias(converted)
			}
			return err
		}
	}), nil
}

// uniformType is the wider of two numeric types. Of two decimals it is the second, unless the first holds it.
func uniformType(a, b types.Type) types.Type {
	if a == types.Null || b == types.Null {
		return types.Double
	}
	if common, _ := types.Common(a, b); common == a || a.Kind() > b.Kind() {
		return a
	}
	return b
}
