package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// The types in this file arrange elements anew. What each returns is valid until it is next used.

// unnester packs lists, so that work on all their elements is work on exactly those that the rows have.
type unnester struct {
	picker
	spans []vector.Span
}

func (u *unnester) unnest(f *function.Frame, l lists) (lists, error) {
	u.spans = scratch.Resize(u.spans, f.Rows)
	if from, to, ok := u.rebase(f, l.spans); ok {
		u.view.Slice(l.elements, from, to)
		return lists{u.spans, &u.view}, nil
	}
	err := u.eachRow(f, u.spans, func(i int) error {
		u.addSpan(l.spans[i])
		return nil
	})
	if err != nil {
		return lists{}, err
	}
	return lists{u.spans, u.gather(l.elements)}, nil
}

// rebase packs spans that already follow one another, and returns the run of elements that they cover.
func (u *unnester) rebase(f *function.Frame, spans []vector.Span) (from, to int, ok bool) {
	var first, length uint32
	for i, s := range spans {
		switch {
		case s.Len == 0 || skipped(f, i):
			s.Len = 0
		case length == 0:
			first = s.Start
		case s.Start != first+length:
			return 0, 0, false
		}
		u.spans[i] = vector.Span{Start: length, Len: s.Len}
		length += s.Len
	}
	return int(first), int(first + length), true
}

// sieve drops some of the elements of packed lists.
type sieve struct {
	picker
	dropped []bool
}

// mask returns space to say, for each element, whether sift drops it.
func (s *sieve) mask(packed lists) []bool {
	s.dropped = scratch.Resize(s.dropped, packed.elements.Len())
	return s.dropped
}

// sift makes out, which was just Reset, what the mask leaves of the lists.
func (s *sieve) sift(out *vector.Vector, packed lists) {
	rows, dropped, spans := scratch.Resize(s.rows, len(s.dropped)), scratch.Bytes(s.dropped), out.Spans()
	n := uint32(0)
	for i, span := range packed.spans {
		start := n
		for e := span.Start; e < span.End(); e++ {
			rows[n] = int32(e)
			n += uint32(dropped[e] ^ 1)
		}
		spans[i] = vector.Span{Start: start, Len: n - start}
	}
	s.rows = rows[:n]
	s.view.Gather(packed.elements, s.rows)
	out.BorrowElements(&s.view)
}

// sifting makes a kernel that keeps the elements of its first argument that mark does not drop.
func sifting[S any](mark func(f *function.Frame, space *S, packed lists, dropped []bool)) func() function.Kernel {
	return func() function.Kernel {
		var u unnester
		var s sieve
		space := new(S)
		return func(f *function.Frame) error {
			packed, err := u.unnest(f, listsOf(f.Args[0]))
			if err == nil {
				mark(f, space, packed, s.mask(packed))
				s.sift(f.Out, packed)
			}
			return err
		}
	}
}

// joiner concatenates the lists of each row.
type joiner struct {
	picker
	parts []unnester
	pool  vector.Vector
	spans []vector.Span
}

// join returns packed lists. It takes the same number of parts each time, and at least one.
func (j *joiner) join(f *function.Frame, parts ...lists) (lists, error) {
	j.parts, j.spans = scratch.Resize(j.parts, len(parts)), scratch.Resize(j.spans, f.Rows)
	j.pool.Reset(parts[0].elements.Type(), 0)
	for k, part := range parts {
		packed, err := j.parts[k].unnest(f, part)
		if err != nil {
			return lists{}, err
		}
		if err := checkSize(f, int64(j.pool.Len()+packed.elements.Len())); err != nil {
			return lists{}, err
		}
		for i := range packed.spans {
			packed.spans[i].Start += uint32(j.pool.Len())
		}
		j.pool.Append(packed.elements)
	}
	err := j.eachRow(f, j.spans, func(i int) error {
		for k := range j.parts {
			j.addSpan(j.parts[k].spans[i])
		}
		return nil
	})
	if err != nil {
		return lists{}, err
	}
	return lists{j.spans, j.gather(&j.pool)}, nil
}

// zipper lines up the elements of several arrays.
type zipper struct {
	pickers []picker
	columns []*vector.Vector
}

// zip gives each row of the result a packed span as long as its longest array, and returns the
// elements of each array, made up to that length with NULLs.
func (z *zipper) zip(f *function.Frame, arrays []*vector.Vector) ([]*vector.Vector, error) {
	z.pickers, z.columns = scratch.Resize(z.pickers, len(arrays)), z.columns[:0]
	out := f.Out.Spans()
	for _, array := range arrays {
		for i, s := range array.Spans() {
			out[i].Len = max(out[i].Len, s.Len)
		}
	}
	for k, array := range arrays {
		p, spans := &z.pickers[k], array.Spans()
		err := p.eachRow(f, out, func(i int) error {
			p.addPadded(spans[i], out[i].Len)
			return nil
		})
		if err != nil {
			return nil, err
		}
		z.columns = append(z.columns, p.gather(array.Elements()))
	}
	return z.columns, nil
}

// interleaver turns columns into rows.
type interleaver struct {
	picker
	pool vector.Vector
}

// interleave returns the first value of each column, then the second of each, and so on. It makes up
// the columns to width with NULLs. There is at least one, and all have the same type and length.
func (w *interleaver) interleave(columns []*vector.Vector, width int) *vector.Vector {
	if width == 1 {
		return columns[0]
	}
	rows, layout := columns[0].Len(), columns[0].Layout()
	plain := len(columns) == width && !slices.ContainsFunc(columns, func(v *vector.Vector) bool {
		return v.MayHaveNulls() || v.Layout() != layout
	})
	switch {
	case plain && (layout == vector.Int32Layout || layout == vector.Float32Layout):
		return interleaveValues[int32](&w.pool, columns)
	case plain && (layout == vector.Int64Layout || layout == vector.Float64Layout):
		return interleaveValues[int64](&w.pool, columns)
	}
	w.pool.Reset(columns[0].Type(), 0)
	w.rows = scratch.Fill(w.rows, rows*width, none)
	for k, column := range columns {
		w.pool.Append(column)
		for i := range rows {
			w.rows[i*width+k] = int32(k*rows + i)
		}
	}
	return w.gather(&w.pool)
}

// interleaveValues moves numbers as integers of their width.
func interleaveValues[T int32 | int64](out *vector.Vector, columns []*vector.Vector) *vector.Vector {
	width := len(columns)
	out.Reset(columns[0].Type(), columns[0].Len()*width)
	values := vector.Values[T](out)
	for k, column := range columns {
		for i, x := range vector.Values[T](column) {
			values[i*width+k] = x
		}
	}
	return out
}
