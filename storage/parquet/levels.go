package parquet

import (
	"errors"

	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// nestedLeaf holds the levels and the value of every entry of some rows.
type nestedLeaf struct {
	*pages
	repeated, defined, ahead buffer[int32]
	values                   joiner
}

func (l *nestedLeaf) readRows(rows int) error {
	l.repeated.fresh(0)
	l.defined.fresh(0)
	l.values.reset()
	return l.walk(int64(rows), func(repetitions []int32) error {
		n := len(repetitions)
		copy(l.repeated.extend(n), repetitions)
		if err := readLevels(&l.definitions, l.defined.extend(n), l.node.defined); err != nil {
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
		return l.walk(rows, func(repetitions []int32) error { return l.skipEntries(len(repetitions)) })
	}
	entry := l.next + rows
	if err := l.reach(entry); err != nil {
		return err
	}
	return l.skipEntries(int(entry - l.next))
}

func (l *nestedLeaf) skipEntries(n int) error {
	if err := skipLevels(&l.definitions, n, l.node.defined); err != nil {
		return err
	}
	return l.skip(n)
}

// walk finds the entries of the next rows, which may cross pages. It passes their repetition levels,
// some at a time, to consume, which must read or skip that many entries.
func (l *nestedLeaf) walk(rows int64, consume func(repetitions []int32) error) error {
	highest := l.node.slot.repetition
	for l.next < l.chunk.meta.NumValues && (rows > 0 || highest > 0) {
		if err := l.reach(l.next); err != nil {
			return err
		}
		// Every row has an entry, so few levels are read only to be put back.
		levels, ahead := l.ahead.fresh(int(min(l.end-l.next, rows+64, stride))), l.repetitions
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
		if n == len(levels) {
			l.repetitions = ahead
		} else if err := skipLevels(&l.repetitions, n, highest); err != nil {
			return err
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

// readLevels fills dst with levels that go up to highest. Those that can only be zero are not stored.
func readLevels(from *encoding.Hybrid, dst []int32, highest int32) error {
	if highest == 0 {
		clear(dst)
		return nil
	}
	largest, err := from.Read(dst)
	if err == nil && largest > uint32(highest) {
		return errors.New("a page's levels do not fit the schema")
	}
	return err
}

func skipLevels(from *encoding.Hybrid, n int, highest int32) error {
	if highest == 0 {
		return nil
	}
	return from.Skip(n)
}
