package parquet

import (
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
)

// stride is how many entries are looked at in one go where the number needed is large or unknown.
const stride = 2048

// The methods in this file move through the current page, which must have the entries asked for.

// read moves past n entries and returns those at picks, or all of them if picks is nil. An entry
// without a value is NULL. The vector is valid until the next call of any method.
func (p *pages) read(n int, picks []int32) (*vector.Vector, error) {
	values, wanted := p.advance(n), n
	if picks != nil {
		wanted = len(picks)
	}
	switch {
	case values == 0 && p.coded:
		p.out.Repeat(p.dictionary, int(p.nullCode()), wanted)
	case values == 0:
		p.out.Repeat(p.null, 0, wanted)
	case p.coded:
		codes, err := p.readCodes(n, values, picks)
		if err != nil {
			return nil, err
		}
		p.out.Select(p.dictionary, codes)
	case values == n:
		return p.readPlain(n, picks)
	default:
		ranks, nulls := p.presence.locate(picks)
		out, err := p.readPlain(values, ranks)
		if err == nil {
			out.AddNulls(nulls)
		}
		return out, err
	}
	return p.out, nil
}

// advance moves past n entries, but not past their values, and returns the number of those.
func (p *pages) advance(n int) (values int) {
	values = p.presence.focus(int(p.next-p.first), n)
	p.next += int64(n)
	return values
}

func (p *pages) readCodes(n, values int, picks []int32) ([]int32, error) {
	if values == n {
		return p.codes.read(n, picks, p.entries)
	}
	nullCode := p.nullCode()
	if isSparse(picks, n) {
		ranks, nulls := p.presence.locate(picks)
		codes, err := p.codes.read(values, ranks, p.entries)
		for i := range codes {
			if nulls[i] {
				codes[i] = nullCode
			}
		}
		return codes, err
	}
	codes, err := p.codes.read(values, nil, p.entries)
	if err != nil {
		return nil, err
	}
	if codes = p.presence.spread(codes, nullCode); picks == nil {
		return codes, nil
	}
	picked := p.codes.picked.fresh(len(picks))
	simd.Gather(picked, codes, picks)
	return picked, nil
}

func (p *pages) readPlain(n int, picks []int32) (*vector.Vector, error) {
	values, err := p.plain.read(n, picks)
	for i := 0; err == nil && i < len(p.steps); i++ {
		values, err = p.steps[i].apply(values)
	}
	return values, err
}

// skip moves past n entries.
func (p *pages) skip(n int) (err error) {
	for ; n > 0 && err == nil; n -= stride {
		if values := p.advance(min(n, stride)); p.coded {
			err = p.codes.codes.Skip(values)
		} else {
			_, err = p.plain.read(values, nil)
		}
	}
	return err
}
