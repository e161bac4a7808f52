package join

import (
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/vector"
)

// maxListedKeys is the most keys that are handed to a table one by one, to prune its splits.
const maxListedKeys = 64

// Filter tells a scan which values one key of a built table may have. It passes every value that
// the table has, and no NULL. Workers share it.
type Filter struct {
	key    *vector.Vector
	ranged bool // the key holds integers, within field
	field
	bitmap []uint64 // exact, over the range; nil if the keys are too sparse
	bloom  bloom    // otherwise
}

func (t *Table) newFilter(a vector.Allocator, position int) *Filter {
	key := t.keys[position]
	if dense, ok := t.index.(*denseIndex); ok && len(t.keys) == 1 {
		return &Filter{key: key, ranged: true, field: t.packer.fields[0], bitmap: dense.bitmap}
	}
	f := &Filter{key: key}
	if f.field, f.ranged = rangeOf(key); f.ranged && denseEnough(f.span, key.Len()) {
		var widened []int64
		f.bitmap, _, _ = newBitmap(a, keys.Int64s(&widened, key), key.Nulls(), f.lo, f.span)
		return f
	}
	f.bloom = newBloom(a, key.Len())
	hashes := vector.Alloc[uint64](a, key.Len())
	defer vector.Free(a, hashes)
	vector.Hash(hashes, key)
	for _, hash := range hashes {
		f.bloom.add(hash)
	}
	return f
}

// Predicates returns what the filter implies for the table's column at a position.
func (f *Filter) Predicates(column int) []catalog.Predicate {
	if f.key.Len() <= maxListedKeys {
		values := vector.New(f.key.Type(), 0)
		values.AppendRows(f.key, scratch.DropMasked(scratch.Sequence(nil, 0, f.key.Len()), f.key.Nulls()))
		return []catalog.Predicate{{Column: column, Op: catalog.In, Values: values}}
	}
	if !f.ranged || f.span == 0 {
		return nil
	}
	bound := func(op catalog.Op, x int64) catalog.Predicate {
		value := vector.New(f.key.Type(), 1)
		value.SetInt64(0, x)
		return catalog.Predicate{Column: column, Op: op, Values: value}
	}
	return []catalog.Predicate{bound(catalog.GreaterOrEqual, f.lo), bound(catalog.LessOrEqual, f.lo+int64(f.span-1))}
}

// RejectsAll reports whether the built table is empty.
func (f *Filter) RejectsAll() bool { return f.key.Len() == 0 }

// Tester applies a filter for one worker.
type Tester struct {
	Filter *Filter

	use     eval.DictionaryUse
	entries []bool // which entries of the current dictionary pass
	rows    []int32
	widened []int64
	hashes  []uint64
}

// Select returns the rows of v that pass. They are valid until the next call.
func (t *Tester) Select(v *vector.Vector) []int32 {
	dictionary, codes := v.Dictionary()
	if dictionary == nil {
		return t.selectFlat(v)
	}
	byEntry, fresh := t.use.Observe(dictionary, len(codes))
	if !byEntry {
		return t.selectFlat(v.Flat())
	}
	if fresh {
		t.entries = scratch.Fill(t.entries, dictionary.Len(), false)
		for _, entry := range t.selectFlat(dictionary) {
			t.entries[entry] = true
		}
	}
	t.rows = scratch.Resize(t.rows, len(codes))
	return simd.SelectCodes(t.rows, codes, t.entries)
}

func (t *Tester) selectFlat(v *vector.Vector) (rows []int32) {
	t.rows = scratch.Resize(t.rows, v.Len())
	switch f := t.Filter; {
	case f.bitmap != nil && v.Layout() == vector.Int32Layout:
		rows = simd.SelectBitmap(t.rows, vector.Values[int32](v), f.lo, f.bitmap)
	case f.bitmap != nil:
		rows = simd.SelectBitmap(t.rows, integers(&t.widened, v), f.lo, f.bitmap)
	case v.Layout().IsInteger():
		rows = f.bloom.selectIntegers(t.rows, keys.Int64s(&t.widened, v))
	default:
		t.hashes = scratch.Resize(t.hashes, v.Len())
		vector.Hash(t.hashes, v)
		rows = f.bloom.selectHashes(t.rows, t.hashes)
	}
	return scratch.DropMasked(rows, v.Nulls())
}
