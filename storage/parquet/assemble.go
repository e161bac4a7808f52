package parquet

import (
	"errors"
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// part builds the vector of one node of a nested column.
type part struct {
	node     *node
	typ      types.Type
	children []*part
	// guide is a leaf under the node. The levels of any such leaf give the node's shape.
	guide  *nestedLeaf
	starts buffer[int32]
	before buffer[uint32] // for each entry, the elements that start before it
	// null is set for a part that the file lacks or has no type for, or that the query does not use.
	null, out *vector.Vector
}

// assemble returns the part's values in the rows that the leaves hold. There must be count of them.
func (p *part) assemble(count int) (*vector.Vector, error) {
	if p.null != nil {
		return p.nulls(count), nil
	}
	if p.node.leaf != nil && p.guide.values.result().Len() == count && p.node.slot.repetition == 0 {
		return p.guide.values.result(), nil
	}
	starts := p.findStarts()
	if len(starts) != count {
		return nil, errNesting
	}
	if p.node.leaf != nil {
		p.out.Gather(p.guide.values.result(), starts)
		return p.out, nil
	}
	p.out.Reset(p.typ, count)
	p.markNulls(starts)
	if p.typ.Kind() != types.StructKind {
		return p.out, p.assembleElements(starts)
	}
	for i, child := range p.children {
		field, err := child.assemble(count)
		if err != nil {
			return nil, err
		}
		p.out.BorrowField(i, field)
	}
	return p.out, nil
}

// nulls returns a flat view, so that a field that is not read costs nothing for each row.
func (p *part) nulls(count int) *vector.Vector {
	if p.null.Len() < count {
		p.null.Resize(2 * count)
		setNull(p.null)
	}
	p.out.Slice(p.null, 0, count)
	return p.out
}

func setNull(v *vector.Vector) {
	clear(v.Raw())
	scratch.Fill(v.MutableNulls(), v.Len(), true)
	if v.Layout() == vector.StructLayout {
		for _, field := range v.Fields() {
			setNull(field)
		}
	}
}

func (p *part) markNulls(starts []int32) {
	definitions, defined := p.guide.defined.values(), p.node.defined
	if !slices.ContainsFunc(starts, func(entry int32) bool { return definitions[entry] < defined }) {
		return
	}
	nulls := p.out.MutableNulls()
	for i, entry := range starts {
		nulls[i] = definitions[entry] < defined
	}
}

// findStarts returns the entries of the guide at which the node's values start.
func (p *part) findStarts() []int32 {
	definitions := p.guide.defined.values()
	starts, slot, n := p.starts.fresh(len(definitions)), p.node.slot, 0
	for entry, repetition := range p.guide.repeated.values() {
		starts[n] = int32(entry)
		n += slot.starts(repetition, definitions[entry])
	}
	return starts[:n]
}

// assembleElements gives each array or map the elements that start before the next one does.
func (p *part) assembleElements(starts []int32) error {
	repetitions, definitions := p.guide.repeated.values(), p.guide.defined.values()
	before, slot, total := p.before.fresh(len(repetitions)), p.children[0].node.slot, 0
	for entry, repetition := range repetitions {
		before[entry] = uint32(total)
		total += slot.starts(repetition, definitions[entry])
	}
	spans, end := p.out.Spans(), uint32(total)
	for i, entry := range slices.Backward(starts) {
		spans[i], end = vector.Span{Start: before[entry], Len: end - before[entry]}, before[entry]
	}
	elements, err := p.children[0].assemble(total)
	if err != nil {
		return err
	}
	if p.typ.Kind() == types.MapKind && slices.Contains(elements.Fields()[0].Nulls(), true) {
		return errors.New("a map has a NULL key")
	}
	p.out.BorrowElements(elements)
	return nil
}
