package parquet

import (
	"io"
	"slices"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// flatColumn reads a column of primitive values, whose entries are its rows.
type flatColumn struct {
	*pages
	pieces  joiner
	rebased buffer[int32]
}

func newFlatColumn(n *node, t types.Type, memory *arena) (column, error) {
	p, err := newPages(n, t, memory)
	if err != nil {
		return nil, err
	}
	return &flatColumn{pages: p, pieces: newJoiner(p, memory), rebased: newBuffer[int32](memory)}, nil
}

// readRows takes one piece from each page that has wanted rows. Most batches lie within one page,
// and then nothing is copied.
func (c *flatColumn) readRows(first int64, n int, rows []int32) (*vector.Vector, error) {
	c.pieces.reset()
	if rows != nil {
		n = int(rows[len(rows)-1]) + 1
	}
	for done := 0; done < n; {
		wanted := done
		if rows != nil {
			wanted = int(rows[0])
		}
		if err := c.reach(first + int64(wanted)); err != nil {
			return nil, err
		}
		from, to := int(max(c.first-first, 0)), int(min(c.end-first, int64(n)))
		if err := c.skip(int(first + int64(from) - c.next)); err != nil {
			return nil, err
		}
		var picks []int32
		picks, rows = c.cutRows(rows, from, to)
		piece, err := c.read(to-from, picks)
		if err != nil || done == 0 && to == n {
			return piece, err
		}
		c.pieces.add(piece)
		done = to
	}
	return c.pieces.result(), nil
}

// cutRows splits off the rows before to, and counts them from from.
func (c *flatColumn) cutRows(rows []int32, from, to int) (picks, rest []int32) {
	if rows == nil {
		return nil, nil
	}
	count, _ := slices.BinarySearch(rows, int32(to))
	if from == 0 {
		return rows[:count], rows[count:]
	}
	picks = c.rebased.fresh(count)
	for i := range picks {
		picks[i] = rows[i] - int32(from)
	}
	return picks, rows[count:]
}

// joiner puts pieces of several pages end to end. The result is coded if all of them are.
type joiner struct {
	dictionary *vector.Vector
	codes      buffer[int32]
	flat, view *vector.Vector
}

func newJoiner(p *pages, memory *arena) joiner {
	return joiner{p.dictionary, newBuffer[int32](memory), memory.vector(p.typ), memory.vector(p.typ)}
}

func (j joiner) reset() {
	j.codes.fresh(0)
	if j.flat.Len() > 0 {
		j.flat.Reset(j.flat.Type(), 0)
	}
}

func (j joiner) add(piece *vector.Vector) {
	if dictionary, codes := piece.Dictionary(); dictionary == j.dictionary && j.flat.Len() == 0 {
		copy(j.codes.extend(len(codes)), codes)
		return
	}
	if codes := j.codes.values(); len(codes) > 0 {
		j.flat.AppendRows(j.dictionary, codes)
		j.codes.fresh(0)
	}
	j.flat.Append(piece)
}

func (j joiner) result() *vector.Vector {
	if j.flat.Len() > 0 {
		return j.flat
	}
	j.view.Select(j.dictionary, j.codes.values())
	return j.view
}

// absentColumn is a column that a file lacks.
type absentColumn struct{ null, out *vector.Vector }

func newAbsentColumn(t types.Type, memory *arena) absentColumn {
	return absentColumn{vector.Null(t), memory.vector(t)}
}

func (absentColumn) open(io.ReaderAt, *footer, int) error { return nil }

func (c absentColumn) readRows(_ int64, n int, rows []int32) (*vector.Vector, error) {
	if rows != nil {
		n = len(rows)
	}
	c.out.Repeat(c.null, 0, n)
	return c.out, nil
}
