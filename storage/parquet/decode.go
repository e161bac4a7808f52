package parquet

import (
	"errors"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// levelStride is how many levels are looked at in one go where the number needed is large or unknown.
const levelStride = 2048

// The methods in this file move through the current page, which must have the entries asked for.

// read moves past n entries and returns those at picks, or all of them if picks is nil. An entry
// without a value is NULL. The vector is valid until the next call of any method.
func (p *pages) read(n int, picks []int32) (*vector.Vector, error) {
	p.next += int64(n)
	if p.allDefined(n) {
		return p.readValues(n, picks, nil)
	}
	levels := p.levels.fresh(n)
	if err := readLevels(&p.definitions, levels, p.node.defined); err != nil {
		return nil, err
	}
	nulls := p.nulls.fresh(n)
	ranks, count := rank(levels, nulls, p.node.defined)
	switch {
	case count == n:
		return p.readValues(n, picks, nil)
	case picks != nil:
		ranks = p.ranks.fresh(len(picks))
		simd.Gather(ranks, levels, picks)
		for i, pick := range picks { // picks ascend, so this overwrites nothing that is still needed
			nulls[i] = nulls[pick]
		}
		nulls = nulls[:len(picks)]
	}
	return p.readValues(count, ranks, nulls)
}

// allDefined moves past the next n definition levels if it is plain to see that all have values.
func (p *pages) allDefined(n int) bool {
	return p.node.defined == 0 || p.definitions.SkipRepeats(n, p.node.defined)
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

// rank marks the NULLs among definition levels, counts the values, and overwrites each level with
// the position of its value. A NULL gets that of a neighbor, so one gather puts all values in place.
func rank(levels []int32, nulls []bool, defined int32) (ranks []int32, count int) {
	nulls = nulls[:len(levels)]
	last := int32(-1)
	for i, level := range levels {
		nulls[i] = level < defined
		last += 1 + (level-defined)>>31
		levels[i] = last
	}
	for i := 0; i < len(levels) && levels[i] < 0; i++ {
		levels[i] = 0
	}
	return levels, int(last + 1)
}

// readValues moves past n values and returns those at picks, with NULLs where nulls, if any, says so.
func (p *pages) readValues(n int, picks []int32, nulls []bool) (*vector.Vector, error) {
	switch {
	case n == 0 && p.coded:
		p.out.Repeat(p.dictionary, int(p.nullCode()), len(nulls))
	case n == 0:
		p.out.Repeat(p.null, 0, len(nulls))
	case p.coded:
		codes, err := p.codes.read(n, picks, p.entries)
		if err != nil {
			return nil, err
		}
		if nulls != nil {
			replaceNulls(codes, nulls, p.nullCode())
		}
		p.out.Select(p.dictionary, codes)
	default:
		values, err := p.readPlain(n, picks)
		if err != nil {
			return nil, err
		}
		values.AddNulls(nulls)
		return values, nil
	}
	return p.out, nil
}

func replaceNulls(codes []int32, nulls []bool, nullCode int32) {
	codes = codes[:len(nulls)]
	for i, null := range nulls {
		code := codes[i]
		if null {
			code = nullCode
		}
		codes[i] = code
	}
}

func (p *pages) readPlain(n int, picks []int32) (*vector.Vector, error) {
	values, err := p.plain.read(n, picks)
	for i := 0; err == nil && i < len(p.steps); i++ {
		values, err = p.steps[i].apply(values)
	}
	return values, err
}

// skip moves past n entries.
func (p *pages) skip(n int) error {
	p.next += int64(n)
	for ; n > 0; n -= levelStride {
		count, err := p.countValues(min(n, levelStride))
		switch {
		case err != nil:
		case p.coded:
			err = p.codes.codes.Skip(count)
		default:
			_, err = p.plain.read(count, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// countValues moves past n definition levels and returns how many of them have a value.
func (p *pages) countValues(n int) (int, error) {
	if p.allDefined(n) {
		return n, nil
	}
	levels := p.levels.fresh(n)
	err := readLevels(&p.definitions, levels, p.node.defined)
	for _, level := range levels {
		n += int(level-p.node.defined) >> 31
	}
	return n, err
}
