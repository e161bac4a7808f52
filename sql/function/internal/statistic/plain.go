// Package statistic has the aggregates beyond counts, sums and extremes. Each stands on one of a few
// frames: a fixed-size state, one kept value, all of a group's rows, or a tally of its distinct values.
package statistic

import (
	"unsafe"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// plain describes an aggregate whose state S is a pointer-free value that starts as zero and is
// exported as its bytes. Rows with a NULL argument are passed over.
type plain[S any] struct {
	// update returns the function that adds row i of a batch to a state.
	update func(args []*vector.Vector) func(s *S, i int)
	merge  func(s, other *S)
	// finish sets row i of out.
	finish func(out *vector.Vector, i int, s *S) error
}

func (p plain[S]) aggregate(params []types.Type, result types.Type) *function.Aggregate {
	return &function.Aggregate{
		Signature: function.Signature{Params: params, Result: result}, State: types.Binary,
		New: func(a vector.Allocator) function.Accumulator { return &plainStates[S]{plain: p, allocator: a} },
	}
}

// binder binds a function with fixed parameters.
func (p plain[S]) binder(result types.Type, params ...types.Type) function.Binder[function.Aggregate] {
	return func(c *function.Call) (*function.Aggregate, error) {
		_, err := c.Expect(len(params), params...)
		return p.aggregate(params, result), err
	}
}

type plainStates[S any] struct {
	plain[S]
	allocator vector.Allocator
	states    []S
}

func bytesOf[S any](s *S) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(s)), unsafe.Sizeof(*s)) }

func (p *plainStates[S]) Resize(groups int) { p.states = vector.Grow(p.allocator, p.states, groups) }

func (p *plainStates[S]) Update(groups []int32, args []*vector.Vector) error {
	add, first, last := p.update(args), args[0].Nulls(), args[len(args)-1].Nulls() // there are one or two
	for i, g := range groups {
		if (first == nil || !first[i]) && (last == nil || !last[i]) {
			add(&p.states[g], i)
		}
	}
	return nil
}

func (p *plainStates[S]) Merge(groups []int32, states *vector.Vector) error {
	other := new(S)
	for i, g := range groups {
		copy(bytesOf(other), states.Bytes(i))
		p.merge(&p.states[g], other)
	}
	return nil
}

func (p *plainStates[S]) Export(out *vector.Vector, first int) {
	for i := range out.Len() {
		out.SetBytes(i, bytesOf(&p.states[first+i]))
	}
}

func (p *plainStates[S]) Finish(out *vector.Vector, first int) error {
	for i := range out.Len() {
		if err := p.finish(out, i, &p.states[first+i]); err != nil {
			return err
		}
	}
	return nil
}

// setDouble sets row i to x if that is defined, and otherwise to NULL.
func setDouble(out *vector.Vector, i int, x float64, defined bool) {
	if vector.Values[float64](out)[i] = x; !defined {
		out.SetNull(i)
	}
}

// example shows what an aggregate gives for a small table.
func example(call, want string) []function.Example {
	const table = " FROM VALUES (1, 'a', 2.0), (3, 'b', 4.0), (3, 'c', 6.0), (5, 'b', 8.0) AS t(n, s, x)"
	return []function.Example{{SQL: "SELECT " + call + table, Want: want}}
}
