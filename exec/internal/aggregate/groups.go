package aggregate

import (
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// groups numbers the distinct rows of some key columns, in the order that they appear.
// It looks keys up in an array where their codes or ranges allow, and otherwise by hash.
type groups struct {
	keys   []*vector.Vector // one row for each group
	direct directIndex
	hashed hashIndex
	// complete is set while the direct index knows every group, so that a key it lacks is a new one.
	complete bool

	ids, fresh []int32
	unknown    pipeline.Selected
	all        []int
}

func newGroups(a vector.Allocator, keys []*vector.Vector) *groups {
	g := &groups{keys: keys, direct: newDirectIndex(a, len(keys)), hashed: hashIndex{allocator: a, keys: keys}}
	for i := range keys {
		g.all = append(g.all, i)
	}
	return g
}

func (g *groups) len() int { return g.keys[0].Len() }

func (g *groups) reset() {
	for _, key := range g.keys {
		key.Reset(key.Type(), 0)
	}
	g.direct.reset()
	g.hashed.reset()
}

// assign returns the group of each row, adding groups as needed. It is valid until the next call.
func (g *groups) assign(columns []*vector.Vector) []int32 {
	g.ids = scratch.Resize(g.ids, columns[0].Len())
	ok, cleared := g.direct.fit(columns)
	if !ok {
		g.complete = false
		g.hashed.assign(g.ids, columns)
		return g.ids
	}
	if cleared {
		g.complete = g.direct.restore(g.keys)
	}
	codes, slots := g.direct.encode(columns), g.direct.slots
	g.fresh = claim(g.ids, scratch.Resize(g.fresh, len(codes)), codes, slots, int32(g.len()))
	switch {
	case len(g.fresh) == 0:
	case g.complete:
		for i, key := range g.keys {
			key.AppendRows(columns[i], g.fresh)
		}
	default:
		found := g.ids[:len(g.fresh)]
		g.hashed.assign(found, g.unknown.Of(columns, g.all, g.fresh).Columns)
		for i, row := range g.fresh {
			slots[codes[row]] = found[i] + 1
		}
		claim(g.ids, g.fresh, codes, slots, 0)
	}
	return g.ids
}

// claim reads each row's group from slots, which hold a group plus one. It gives the empty slots
// that it meets the groups from next on, and returns the rows at which it did.
func claim(ids, fresh, codes, slots []int32, next int32) []int32 {
	ids = ids[:len(codes)]
	i := 0
	for ; i < len(codes) && slots[codes[i]] != 0; i++ {
		ids[i] = slots[codes[i]] - 1
	}
	n := 0
	for ; i < len(codes); i++ { // no branch here: new groups come at random
		slot := slots[codes[i]]
		empty := (slot - 1) >> 31 // all ones, or zero
		next -= empty
		slot |= next & empty
		slots[codes[i]], ids[i], fresh[n] = slot, slot-1, int32(i)
		n -= int(empty)
	}
	return fresh[:n]
}
