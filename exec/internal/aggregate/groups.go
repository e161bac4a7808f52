package aggregate

import (
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
)

// groups numbers the distinct rows of some key columns, from zero.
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
	simd.Gather(g.ids, slots, codes)
	g.fresh = scratch.Resize(g.fresh, len(codes))
	unknown := simd.SelectRange(g.fresh, g.ids, noGroup, noGroup)
	if len(unknown) == 0 {
		return g.ids
	}
	fresh := claim(firstOfRuns(unknown, codes), codes, slots, int32(g.len()))
	if g.complete {
		for i, key := range g.keys {
			key.AppendRows(columns[i], fresh)
		}
	} else {
		found := g.ids[:len(fresh)]
		g.hashed.assign(found, g.unknown.Of(columns, g.all, fresh).Columns)
		for i, row := range fresh {
			slots[codes[row]] = found[i]
		}
	}
	simd.Gather(g.ids, slots, codes)
	return g.ids
}

// firstOfRuns drops, in place, each row whose code is that of the one before. Where equal keys come
// together, claim then finds a new one at every row, which the processor predicts.
func firstOfRuns(rows, codes []int32) []int32 {
	n, previous := 0, int32(-1)
	for _, row := range rows {
		code := codes[row]
		rows[n] = row
		if code != previous {
			n++
		}
		previous = code
	}
	return rows[:n]
}

// claim gives the rows' empty slots the groups from next on, and keeps, in place, the rows at which it did.
func claim(rows, codes, slots []int32, next int32) []int32 {
	n := int32(0)
	for _, row := range rows {
		if slot := &slots[codes[row]]; *slot == noGroup {
			*slot, rows[n] = next+n, row
			n++
		}
	}
	return rows[:n]
}
