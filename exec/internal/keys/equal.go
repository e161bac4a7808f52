package keys

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// MarkUnequal sets unequal[i] where row i of a differs from row rows[i] of the flat vector b, and
// leaves the rest as they are. NULL equals NULL.
func MarkUnequal(unequal []bool, a, b *vector.Vector, rows []int32) {
	a = a.Flat()
	switch layout := a.Layout(); {
	case layout != b.Layout():
		markEach(unequal, a, b, rows)
	case layout == vector.Int32Layout:
		markValues(unequal, a, b, rows, differs[int32])
	case layout == vector.Int64Layout:
		markValues(unequal, a, b, rows, differs[int64])
	case layout == vector.BytesLayout:
		markValues(unequal, a, b, rows, bytesDiffer)
	default:
		markEach(unequal, a, b, rows)
	}
}

func markEach(unequal []bool, a, b *vector.Vector, rows []int32) {
	for i, row := range rows {
		unequal[i] = unequal[i] || vector.Compare(a, i, b, int(row)) != 0
	}
}

// fresh is the bit of a mark that keeps one column's verdict apart from those of earlier columns.
const fresh = 2

// markValues compares the values under NULLs too, and then corrects the rows that have one.
func markValues(unequal []bool, a, b *vector.Vector, rows []int32, compare func(marks []byte, a, b *vector.Vector, rows []int32)) {
	marks := scratch.Bytes(unequal)[:len(rows)]
	compare(marks, a, b, rows)
	if x, y := a.Nulls(), b.Nulls(); x != nil || y != nil {
		for i, row := range rows {
			if left, right := x != nil && x[i], y != nil && y[row]; left != right {
				marks[i] |= fresh
			} else if left {
				marks[i] &^= fresh
			}
		}
	}
	for i, mark := range marks {
		marks[i] = (mark | mark>>1) & 1
	}
}

func differs[T int32 | int64](marks []byte, a, b *vector.Vector, rows []int32) {
	x, y := vector.Values[T](a), vector.Values[T](b)
	for i, row := range rows {
		if x[i] != y[row] {
			marks[i] |= fresh
		}
	}
}

func bytesDiffer(marks []byte, a, b *vector.Vector, rows []int32) {
	xs, xHeap, ys, yHeap := a.Spans(), a.Heap(), b.Spans(), b.Heap()
	for i, row := range rows {
		if x, y := xs[i], ys[row]; string(xHeap[x.Start:x.End()]) != string(yHeap[y.Start:y.End()]) {
			marks[i] |= fresh
		}
	}
}
