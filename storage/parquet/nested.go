package parquet

import (
	"errors"
	"io"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var errNesting = errors.New("its nested values are damaged")

// nestedColumn reads a column of arrays, maps or structs. It reads whole rows from each leaf that
// the table's type asks for, and assembles the values from the leaves' levels.
type nestedColumn struct {
	leaves []*nestedLeaf
	root   *part
	next   int64 // the row that the leaves are at
	view   *vector.Vector
	memory *arena
}

func newNestedColumn(n *node, t, used types.Type, memory *arena) (column, error) {
	c := &nestedColumn{view: memory.vector(t), memory: memory}
	var err error
	c.root, err = c.bind(n, t, used)
	return c, err
}

// bind returns the part that reads n, which may be nil, as type t. It leaves out the fields that used lacks.
func (c *nestedColumn) bind(n *node, t, used types.Type) (*part, error) {
	p := &part{node: n, typ: t, out: c.memory.vector(t), starts: newBuffer[int32](c.memory), before: newBuffer[uint32](c.memory)}
	switch {
	case n == nil, n.leaf != nil && n.leaf.untyped:
		p.null = c.memory.vector(t)
		return p, nil
	case n.leaf != nil:
		return p, c.guide(p, n, t)
	case n.typ.Kind() != t.Kind():
		return nil, mismatchError(n, t)
	}
	fields, usedFields, children := t.Fields(), used.Fields(), n.children
	if t.Kind() == types.StructKind {
		children = n.match(fields)
	}
	for i, field := range fields {
		from, usedPart := children[i], field.Type
		if t != used {
			var isUsed bool
			if usedPart, isUsed = partNamed(usedFields, field.Name); !isUsed {
				from = nil
			}
		}
		child, err := c.bind(from, field.Type, usedPart)
		if err != nil {
			return nil, err
		}
		if p.children = append(p.children, child); p.guide == nil {
			p.guide = child.guide
		}
	}
	if first := n.firstLeaf(); p.guide == nil {
		return p, c.guide(p, first, first.typ)
	}
	return p, nil
}

func partNamed(parts types.Schema, name string) (_ types.Type, found bool) {
	for _, part := range parts {
		if part.Name == name {
			return part.Type, true
		}
	}
	return types.Type{}, false
}

// guide gives p a reader of leaf n.
func (c *nestedColumn) guide(p *part, n *node, t types.Type) error {
	pages, err := newPages(n, t, c.memory)
	if err != nil {
		return err
	}
	p.guide = &nestedLeaf{
		pages: pages, values: newJoiner(pages, c.memory),
		repeated: newBuffer[int32](c.memory), defined: newBuffer[int32](c.memory), ahead: newBuffer[int32](c.memory),
	}
	c.leaves = append(c.leaves, p.guide)
	return nil
}

func (c *nestedColumn) open(file io.ReaderAt, f *footer, group int) error {
	c.next = 0
	for _, l := range c.leaves {
		if err := l.open(file, f, group); err != nil {
			return err
		}
	}
	return nil
}

func (c *nestedColumn) readRows(first int64, n int, rows []int32) (*vector.Vector, error) {
	if rows != nil {
		n = int(rows[len(rows)-1]) + 1
	}
	for _, l := range c.leaves {
		if err := l.skipRows(first - c.next); err != nil {
			return nil, err
		}
		if err := l.readRows(n); err != nil {
			return nil, err
		}
	}
	c.next = first + int64(n)
	all, err := c.root.assemble(n)
	if err != nil || rows == nil {
		return all, err
	}
	c.view.Gather(all, rows)
	return c.view, nil
}
