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

func newNestedColumn(n *node, t types.Type, memory *arena) (column, error) {
	c := &nestedColumn{view: memory.vector(t), memory: memory}
	var err error
	c.root, err = c.bind(n, t)
	return c, err
}

// bind returns the part that reads n, which may be nil, as type t.
func (c *nestedColumn) bind(n *node, t types.Type) (*part, error) {
	p := &part{node: n, typ: t, out: c.memory.vector(t), starts: newBuffer[int32](c.memory)}
	switch {
	case n == nil:
		p.null = vector.Null(t)
		return p, nil
	case n.leaf != nil:
		return p, c.guide(p, n, t)
	case n.typ.Kind() != t.Kind():
		return nil, mismatchError(n, t)
	}
	fields, children := t.Fields(), n.children
	if t.Kind() == types.StructKind {
		children = n.match(fields)
	}
	for i, field := range fields {
		child, err := c.bind(children[i], field.Type)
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

// guide gives p a reader of leaf n.
func (c *nestedColumn) guide(p *part, n *node, t types.Type) error {
	pages, err := newPages(n, t, c.memory)
	if err != nil {
		return err
	}
	p.guide = &nestedLeaf{
		pages: pages, values: newJoiner(pages, c.memory),
		repeated: newBuffer[int32](c.memory), defined: newBuffer[int32](c.memory),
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

// nestedLeaf holds the levels and the value of every entry of some rows.
type nestedLeaf struct {
	*pages
	repeated, defined buffer[int32]
	values            joiner
}

func (l *nestedLeaf) readRows(rows int) error {
	l.repeated.fresh(0)
	l.defined.fresh(0)
	l.values.reset()
	return l.walk(int64(rows), func(repetitions []int32) error {
		n, definitions := len(repetitions), l.definitions
		copy(l.repeated.extend(n), repetitions)
		if err := readLevels(&definitions, l.defined.extend(n), l.node.defined); err != nil {
			return err
		}
		piece, err := l.read(n, nil)
		if err == nil {
			l.values.add(piece)
		}
		return err
	})
}

func (l *nestedLeaf) skipRows(rows int64) error {
	if rows == 0 {
		return nil
	}
	if l.node.slot.repetition > 0 {
		return l.walk(rows, func(repetitions []int32) error { return l.skip(len(repetitions)) })
	}
	entry := l.next + rows
	if err := l.reach(entry); err != nil {
		return err
	}
	return l.skip(int(entry - l.next))
}

// walk finds the entries of the next rows, which may cross pages. It passes their repetition levels,
// some at a time, to consume, which must read or skip that many entries.
func (l *nestedLeaf) walk(rows int64, consume func(repetitions []int32) error) error {
	highest := l.node.slot.repetition
	for l.next < l.chunk.meta.NumValues && (rows > 0 || highest > 0) {
		if err := l.reach(l.next); err != nil {
			return err
		}
		levels, ahead := l.ranks.fresh(int(min(l.end-l.next, levelStride))), l.repetitions
		if err := readLevels(&ahead, levels, highest); err != nil {
			return err
		}
		if l.next == 0 && levels[0] != 0 {
			return errNesting
		}
		var n int
		if n, rows = cutAfterRows(levels, rows); n == 0 {
			break
		}
		if highest > 0 {
			if err := l.repetitions.Skip(n); err != nil {
				return err
			}
		}
		if err := consume(levels[:n]); err != nil || n < len(levels) {
			return err
		}
	}
	if rows > 0 {
		return errNesting
	}
	return nil
}

// cutAfterRows returns how many entries come before the row after the next rows starts, and how many
// of those rows have yet to start.
func cutAfterRows(repetitions []int32, rows int64) (entries int, left int64) {
	for i, level := range repetitions {
		if rows -= int64(uint32(level-1) >> 31); rows < 0 {
			return i, 0
		}
	}
	return len(repetitions), rows
}
