package fold

import (
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Keeper holds one value of any type for each group. A new value is appended, and those that were
// replaced are dropped once they are the majority.
type Keeper struct {
	allocator     vector.Allocator
	values, spare *vector.Vector // row 0 is NULL
	rows          []int32        // of each group's value
}

// NewKeeper returns a keeper with no groups.
func NewKeeper(a vector.Allocator, t types.Type) *Keeper {
	k := &Keeper{allocator: a, values: vector.NewIn(a, t, 0), spare: vector.NewIn(a, t, 0)}
	k.values.AppendNull()
	return k
}

// Resize sets the number of groups. New ones have no value.
func (k *Keeper) Resize(groups int) {
	if k.rows = vector.Grow(k.allocator, k.rows, groups); groups == 0 {
		k.values.Truncate(1)
	}
}

// Get returns where a group's value is, until the next Set. Row 0, a NULL, means that it was never set.
func (k *Keeper) Get(group int32) (values *vector.Vector, row int) {
	return k.values, int(k.rows[group])
}

// Set copies row i of v, which may be NULL, as a group's value.
func (k *Keeper) Set(group int32, v *vector.Vector, i int) {
	if k.values.Len() > 2*len(k.rows)+64 {
		k.compact()
	}
	k.rows[group] = int32(k.values.Len())
	k.values.AppendRow(v, i)
}

func (k *Keeper) compact() {
	k.spare.Reset(k.values.Type(), 0)
	k.spare.AppendNull()
	k.spare.AppendRows(k.values, k.rows)
	for g, row := range k.rows {
		k.rows[g] = min(row, 1) * int32(g+1)
	}
	k.values, k.spare = k.spare, k.values
}

// Export makes out a flat view of the values of as many groups as it has rows, from first on.
func (k *Keeper) Export(out *vector.Vector, first int) {
	out.Gather(k.values, k.rows[first:first+out.Len()])
}
