package parquet

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"sort"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/internal/evolve"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// pages loads the pages of a leaf and decodes them, in order, to vectors of the table's type.
//
// It counts in entries. An entry is a value or a NULL and, in a nested column, also an empty or NULL
// list or struct around the leaf. Outside lists, each entry is a row.
type pages struct {
	node  *node
	typ   types.Type
	steps []step // from the stored type to typ
	chunk *chunk
	// These lead to the page index.
	footer *footer
	group  int
	index  window

	// The current page has the entries from first up to end. Those before next are behind us.
	first, next, end int64
	loaded, coded    bool
	repetitions      encoding.Hybrid // only a nested leaf moves through these two
	definitions      encoding.Hybrid
	presence         presence
	plain            plainValues
	codes            codedValues
	expander         expander

	// dictionary has the chunk's entries, of which there are -1 until it is loaded, and maybe a NULL.
	dictionary     *vector.Vector
	entries        int
	dictionaryPage storedPage

	null, out *vector.Vector
}

func newPages(n *node, t types.Type, memory *arena) (*pages, error) {
	if n.leaf.refusal != nil {
		return nil, n.leaf.refusal
	}
	widen, ok := evolve.Widening(n.typ, t)
	if !ok {
		return nil, mismatchError(n, t)
	}
	steps := []step{{n.typ, n.leaf.convert, memory.vector(n.typ)}}
	if t != n.typ {
		steps = append(steps, step{t, widen, memory.vector(t)})
	}
	return &pages{
		node: n, typ: t, steps: steps, chunk: newChunk(memory), index: newWindow(0, memory),
		presence: newPresence(memory), plain: newPlainValues(n.leaf, memory), expander: newExpander(memory),
		codes:      codedValues{all: newBuffer[int32](memory), picked: newBuffer[int32](memory)},
		dictionary: memory.vector(t), null: vector.Null(t), out: memory.vector(t),
	}, nil
}

func mismatchError(n *node, t types.Type) error {
	return fmt.Errorf("it is stored as %s, which cannot be read as %s", n.typ, t)
}

// open moves to before the leaf's first page in a row group.
func (p *pages) open(file io.ReaderAt, f *footer, group int) error {
	p.first, p.next, p.end, p.loaded, p.entries, p.dictionaryPage = 0, 0, 0, false, -1, storedPage{}
	p.footer, p.group = f, group
	p.index.aim(file, f.dataEnd)
	if err := p.chunk.open(file, f, group, p.node.leaf); err != nil {
		return err
	}
	if values, rows := p.chunk.meta.NumValues, f.groups[group].NumRows; values < rows || values > rows && p.node.slot.repetition == 0 {
		return fmt.Errorf("it has %d values in a row group of %d rows", values, rows)
	}
	return nil
}

// reach makes the page that has an entry the current one. It does not read the data pages before that.
func (p *pages) reach(entry int64) error {
	for entry >= p.end {
		if err := p.jump(entry); err != nil {
			return err
		}
		if err := p.chunk.nextPage(); err != nil {
			return err
		}
		var count int32
		switch h := &p.chunk.page; {
		case h.Type == format.PageType_DATA_PAGE && h.DataPageHeader != nil:
			count = h.DataPageHeader.NumValues
		case h.Type == format.PageType_DATA_PAGE_V2 && h.DataPageHeaderV2 != nil:
			count = h.DataPageHeaderV2.NumValues
		case h.Type == format.PageType_DICTIONARY_PAGE && h.DictionaryPageHeader != nil && p.dictionaryPage.body == 0:
			p.dictionaryPage = *h
		case h.Type != format.PageType_INDEX_PAGE:
			return errPageHeader
		}
		if count < 0 || int64(count) > p.chunk.meta.NumValues-p.end {
			return errPageHeader
		}
		p.first, p.next, p.end, p.loaded = p.end, p.end, p.end+int64(count), false
	}
	if p.loaded {
		return nil
	}
	err := p.load()
	p.loaded = err == nil
	return err
}

// jump moves to just before the page that has an entry, if the page index is quicker than the headers
// in between. It waits for the first header, which may be the dictionary's, and judges by the current page.
func (p *pages) jump(entry int64) error {
	const worthPages = 2
	if p.chunk.page.CompressedPageSize == 0 || entry-p.end < worthPages*max(p.end-p.first, stride) || p.node.slot.repetition > 0 ||
		p.footer.groups[p.group].Columns[p.node.leaf.index].OffsetIndexOffset == nil {
		return nil
	}
	places, err := p.footer.pagePlaces(&p.index, p.node, p.group)
	if after := sort.Search(len(places), func(i int) bool { return places[i].row > entry }); after > 0 {
		if to := places[after-1]; to.row > p.end && to.offset > p.chunk.page.body && to.offset < p.chunk.end {
			p.chunk.page, p.end = storedPage{body: to.offset}, to.row
		}
	}
	return err
}

func (p *pages) loadDictionary() error {
	h := p.dictionaryPage.DictionaryPageHeader
	if h == nil {
		return errors.New("its dictionary page is missing")
	}
	if h.NumValues < 0 || h.Encoding != format.Encoding_PLAIN && h.Encoding != format.Encoding_PLAIN_DICTIONARY {
		return errPageHeader
	}
	_, data, err := p.chunk.readPage(&p.dictionaryPage, 0, true)
	if err != nil {
		return err
	}
	if err := p.expander.expand(&p.plain, format.Encoding_PLAIN, data, int(h.NumValues)); err != nil {
		return err
	}
	entries, err := p.readPlain(int(h.NumValues), nil)
	if err != nil {
		return err
	}
	p.dictionary.Reset(p.typ, 0)
	p.dictionary.Append(entries)
	p.entries = entries.Len()
	if stats := p.chunk.meta.Statistics; p.node.defined > 0 && (stats == nil || stats.NullCount == nil || *stats.NullCount != 0) {
		p.nullCode()
	}
	return nil
}

// nullCode returns the position of NULL in the dictionary, adding it if it is not there.
func (p *pages) nullCode() int32 {
	if p.dictionary.Len() == p.entries {
		p.dictionary.AppendNull()
		if width := p.dictionary.Layout().Width(); p.entries > 0 { // whatever computes over NULLs meets an ordinary value
			raw := p.dictionary.Raw()
			copy(raw[p.entries*width:], raw[:width])
		}
	}
	return int32(p.entries)
}

// load reads the current data page and readies its decoders.
func (p *pages) load() error {
	var enc format.Encoding
	read := p.readV1
	if page := &p.chunk.page; page.Type == format.PageType_DATA_PAGE_V2 {
		enc, read = page.DataPageHeaderV2.Encoding, p.readV2
	} else {
		enc = page.DataPageHeader.Encoding
	}
	if p.coded = isCoded(enc); p.coded && p.entries < 0 {
		if err := p.loadDictionary(); err != nil {
			return err
		}
	}
	data, err := read()
	if err != nil {
		return err
	}
	if err := p.presence.load(p.definitions, int(p.end-p.first), p.node.defined); err != nil {
		return err
	}
	if p.coded {
		return p.codes.reset(data)
	}
	return p.expander.expand(&p.plain, enc, data, int(p.end-p.first))
}

func isCoded(e format.Encoding) bool {
	return e == format.Encoding_RLE_DICTIONARY || e == format.Encoding_PLAIN_DICTIONARY
}

func (p *pages) readV1() (values []byte, err error) {
	h := p.chunk.page.DataPageHeader
	if _, values, err = p.chunk.readPage(&p.chunk.page, 0, true); err != nil {
		return nil, err
	}
	if p.repetitions, values, err = cutLevels(values, h.RepetitionLevelEncoding, p.node.slot.repetition); err != nil {
		return nil, err
	}
	p.definitions, values, err = cutLevels(values, h.DefinitionLevelEncoding, p.node.defined)
	return values, err
}

func cutLevels(data []byte, enc format.Encoding, highest int32) (levels encoding.Hybrid, rest []byte, err error) {
	if highest == 0 {
		return levels, data, nil
	}
	if enc != format.Encoding_RLE {
		return levels, nil, fmt.Errorf("the encoding %s of levels is not supported", enc)
	}
	runs, rest, err := cutPrefixed(data)
	return newLevels(runs, highest), rest, err
}

func newLevels(runs []byte, highest int32) encoding.Hybrid {
	return encoding.NewHybrid(runs, bits.Len32(uint32(highest)))
}

func (p *pages) readV2() (values []byte, err error) {
	h := p.chunk.page.DataPageHeaderV2
	repetitions, definitions := int(h.RepetitionLevelsByteLength), int(h.DefinitionLevelsByteLength)
	if repetitions < 0 || definitions < 0 {
		return nil, errPageHeader
	}
	levels, values, err := p.chunk.readPage(&p.chunk.page, repetitions+definitions, h.IsCompressed)
	if err != nil {
		return nil, err
	}
	p.repetitions = newLevels(levels[:repetitions], p.node.slot.repetition)
	p.definitions = newLevels(levels[repetitions:], p.node.defined)
	return values, nil
}
