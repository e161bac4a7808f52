package function

import (
	"context"
	"errors"
	"slices"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Scalar is a bound call that gives one value for each row.
type Scalar struct {
	Signature
	Traits
	// Lenient turns the rows that the kernel reports to [Frame.Fail] into NULLs, as try_ functions do.
	Lenient bool
	// Shallow is set if a row costs the same however long its arrays and maps are.
	Shallow bool
	// OmitsConstants is set, by [Scalar.OmitConstants], if the kernel prepared its constant arguments
	// when it was bound. A caller may then leave them out, and Frame.Args holds only the others.
	OmitsConstants bool
	// New returns a kernel for one goroutine, so the kernel may keep scratch space.
	New func() Kernel

	omitted []bool // for each parameter
}

// OmitConstants declares that s, bound to c, needs none of c's constant arguments, NULLs included.
func (s *Scalar) OmitConstants(c *Call) {
	s.OmitsConstants, s.omitted = true, make([]bool, len(c.Args))
	for i, arg := range c.Args {
		s.omitted[i] = arg.Const != nil
	}
}

// Traits are the facts about a call that the optimizer and the evaluator rely on. The zero value
// is a function that is NULL whenever an argument is, may fail, and depends on its arguments alone.
type Traits struct {
	// SeesNulls is set if a NULL argument need not make the result NULL.
	SeesNulls bool
	// Total is set if no row can make the call fail, so that it may run ahead of a guard.
	Total bool
	// Volatile is set if the result depends on chance or on the row's position.
	Volatile bool
}

// Kernel computes one batch. It sets each row of f.Out that [Frame.Skip] does not rule out, or
// makes f.Out a flat view of its arguments or its scratch space.
type Kernel func(f *Frame) error

// Stateless is the Scalar.New of a kernel that keeps nothing between batches.
func Stateless(k Kernel) func() Kernel { return func() Kernel { return k } }

// Frame is a kernel's view of one batch. Its rows are only those that the query needs.
type Frame struct {
	Rows int
	// Args are flat, constants included, and have the parameter types. They are not to be changed.
	// Lambdas are left out; they are in Lambdas, in order.
	Args    []*vector.Vector
	Lambdas []Lambda
	// Out was Reset to the result type and Rows.
	Out  *vector.Vector
	Task *Task

	skip    []bool
	lenient bool
	scratch []byte
}

// Task tells a kernel where its rows come from. One goroutine gets a split's rows, in order.
type Task struct {
	// Context ends when the query does. A kernel that can run long for one batch checks it.
	Context context.Context
	// Split numbers the part of the input being read, the same on every run.
	Split int
	// File is the path of the file being read, or "".
	File string
	// Divisible is set while the caller answers [ErrBulky] by trying fewer rows.
	Divisible bool
}

// Lambda is a function written in the query.
type Lambda interface {
	// Call evaluates the body for each row of params; outer has, for each, its row in the frame.
	// Parameters that the lambda does not declare are ignored. The result is flat and valid until the next Call.
	Call(outer []int32, params ...*vector.Vector) (*vector.Vector, error)
}

// ErrNull is the error of a row whose result is NULL.
var ErrNull = errors.New("the result is NULL")

// Skip reports whether row i is NULL already, because an argument is and the call does not see
// NULLs. A kernel may pass over such a row or, where that is cheaper, compute it regardless.
func (f *Frame) Skip(i int) bool { return f.skip != nil && f.skip[i] }

// Fail reports that row i has no value. If it returns nil the row is NULL and the kernel goes on;
// otherwise the kernel returns the error.
func (f *Frame) Fail(i int, err error) error {
	if f.Tolerates(i) && !errors.Is(err, ErrBulky) || errors.Is(err, ErrNull) {
		f.Out.SetNull(i)
		return nil
	}
	return err
}

// Tolerates reports whether Fail would swallow any error for row i, so that none need be built.
func (f *Frame) Tolerates(i int) bool { return f.lenient || f.Skip(i) }

// Instance runs a scalar on one goroutine. A kernel may hold one to call another function.
type Instance struct {
	scalar *Scalar
	kernel Kernel
	frame  Frame
	nulls  vector.Vector // only its mask is used: the union of several arguments' NULLs
	// weighs is set if the work grows with lists, so that rows which share long values make it vast.
	weighs bool
}

// Instantiate prepares s for running. A scalar that needs neither may be given a nil task and no lambdas.
func (s *Scalar) Instantiate(task *Task, lambdas ...Lambda) *Instance {
	if task == nil {
		task = &Task{Context: context.Background()}
	}
	return &Instance{
		scalar: s, kernel: s.New(), weighs: !s.Shallow && (s.Result.IsNested() || slices.ContainsFunc(s.Params, types.Type.IsNested)),
		frame: Frame{Out: &vector.Vector{}, Task: task, Lambdas: lambdas, lenient: s.Lenient},
	}
}

// Call computes the function over args, which are flat or coded. The result is flat, and valid until
// the next Call or until an argument changes.
func (in *Instance) Call(rows int, args ...*vector.Vector) (*vector.Vector, error) {
	f := &in.frame
	f.Rows, f.Args, f.skip = rows, f.Args[:0], nil
	for i, arg := range args {
		if omitted := in.scalar.omitted; len(args) != len(omitted) || !omitted[i] {
			f.Args = append(f.Args, arg.Flat())
		}
	}
	if in.weighs && f.Task.Divisible && vector.LightRows(f.Args, 0, rows) < rows {
		return nil, ErrBulky
	}
	if !in.scalar.SeesNulls {
		f.skip = in.anyNull()
	}
	f.Out.Reset(in.scalar.Result, rows)
	if err := in.kernel(f); err != nil {
		return nil, err
	}
	f.Out.AddNulls(f.skip)
	return f.Out, nil
}

func (in *Instance) anyNull() (mask []bool) {
	merged := false
	for _, arg := range in.frame.Args {
		switch {
		case arg.Nulls() == nil:
		case mask == nil:
			mask = arg.Nulls()
		default:
			if !merged {
				in.nulls.Alias(arg)
				in.nulls.AddNulls(mask)
				merged = true
			} else {
				in.nulls.AddNulls(arg.Nulls())
			}
			mask = in.nulls.Nulls()
		}
	}
	return mask
}
