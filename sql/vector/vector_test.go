package vector_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func forEachType(t *testing.T, check func(t *testing.T, r *rand.Rand, typ types.Type)) {
	t.Helper()
	for _, typ := range vectortest.Types {
		t.Run(typ.String(), func(t *testing.T) { check(t, rand.New(rand.NewPCG(1, 2)), typ) })
	}
}

func wantRows(t *testing.T, what string, v *vector.Vector, want []string) {
	t.Helper()
	if got := vectortest.Rows(v); !slices.Equal(got, want) {
		t.Fatalf("%s gives\n%v, want\n%v", what, got, want)
	}
}

func randomRows(r *rand.Rand, of []string) (rows []int32, picked []string) {
	for range r.IntN(12) {
		row := r.IntN(len(of))
		rows, picked = append(rows, int32(row)), append(picked, of[row])
	}
	return rows, picked
}

// One vector goes through every kind of view in turn, so what it keeps from earlier uses is tested too.
func TestViewsShowTheirRowsAndLeaveTheSourceAlone(t *testing.T) {
	forEachType(t, func(t *testing.T, r *rand.Rand, typ types.Type) {
		t.Helper()
		var view vector.Vector
		for range 200 {
			src := vectortest.Random(r, typ, 1+r.IntN(20), 9)
			all := vectortest.Rows(src)
			rows, picked := randomRows(r, all)
			view.Select(src, rows)
			wantRows(t, "Select", &view, picked)
			wantRows(t, "Flat", view.Flat(), picked)
			view.Gather(src, rows)
			wantRows(t, "Gather", &view, picked)
			from := r.IntN(len(all))
			view.Repeat(src, from, 3)
			wantRows(t, "Repeat", view.Flat(), slices.Repeat(all[from:from+1], 3))
			view.Slice(src.Flat(), from, len(all))
			wantRows(t, "Slice", &view, all[from:])
			view.SetNull(0)
			wantRows(t, "SetNull", &view, append([]string{"NULL"}, all[from+1:]...))
			view.Reset(typ, 0)
			view.Append(vectortest.Random(r, typ, 5, 9))
			wantRows(t, "the source", src, all)
		}
	})
}

func TestAppendingCopies(t *testing.T) {
	forEachType(t, func(t *testing.T, r *rand.Rand, typ types.Type) {
		t.Helper()
		built, src := vector.New(typ, 0), vector.New(typ, 0)
		var want []string
		for range 200 {
			src.Reset(typ, 0) // overwrites what was appended from it before
			src.Append(vectortest.Random(r, typ, 1+r.IntN(20), 9))
			all := vectortest.Rows(src)
			rows, picked := randomRows(r, all)
			built.AppendRows(src, rows)
			built.AppendNull()
			built.AppendRange(src, 1, len(all))
			want = slices.Concat(want, picked, []string{"NULL"}, all[1:])
			wantRows(t, "appending", built, want)
			want = want[:r.IntN(len(want)+1)]
			built.Truncate(len(want))
		}
	})
}

func TestCompareAndHashAgreeWithEquality(t *testing.T) {
	forEachType(t, func(t *testing.T, r *rand.Rand, typ types.Type) {
		t.Helper()
		for range 50 {
			a, b := vectortest.Random(r, typ, 12, 7), vectortest.Random(r, typ, 12, 7)
			hashes := make([]uint64, a.Len())
			vector.Hash(hashes, a)
			for i, x := range vectortest.Rows(a) {
				for j, y := range vectortest.Rows(b) {
					order := vector.Compare(a, i, b, j)
					if order != -vector.Compare(b, j, a, i) || (order == 0) != (x == y) || x == y && hashes[i] != vector.HashRow(b, j) {
						t.Fatalf("%s and %s compare as %d, and hash to %x and %x", x, y, order, hashes[i], vector.HashRow(b, j))
					}
				}
			}
		}
	})
}

func TestEncodingKeepsRows(t *testing.T) {
	forEachType(t, func(t *testing.T, r *rand.Rand, typ types.Type) {
		t.Helper()
		for rows := range 10 {
			v, decoded := vectortest.Random(r, typ, rows, 9), &vector.Vector{}
			data, err := v.GobEncode()
			if err == nil {
				err = decoded.GobDecode(data)
			}
			if err != nil || decoded.Type() != typ {
				t.Fatal(decoded.Type(), err)
			}
			wantRows(t, "decoding", decoded, vectortest.Rows(v))
		}
	})
}
