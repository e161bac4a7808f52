package parquet

import (
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// dictionaryPause is how many row groups go by before a column whose dictionary failed tries one again.
const dictionaryPause = 3

// pageDraft describes a data page.
type pageDraft struct {
	rows, entries, values int
	extremes              extremes
	encoding              format.Encoding
	// While the page is held, these are where its levels start and its codes start and end.
	levelsAt, codesAt, end int
	size                   int // as it is stored
}

// chunkWriter builds the pages of a leaf, for one row group after another.
//
// A chunk starts out coded. Its pages are held uncompressed until the dictionary has proved itself,
// and are rewritten plain if it does not, so that a chunk seldom has pages of both kinds.
type chunkWriter struct {
	leaf     *leaf
	file     *blueprint
	settings columnSettings
	work     *workspace

	coding     bool
	pause      int
	dictionary *dictionary

	open                     pageDraft
	repetitions, definitions levelWriter
	codes                    buffer[int32]
	plain                    buffer[byte]

	pages                []pageDraft
	held                 buffer[byte]
	dictionaryPage, data buffer[byte]
	uncompressed         int
	hashes               buffer[uint64] // for the Bloom filter
}

func newChunkWriter(n *node, b *blueprint, work *workspace, memory *arena) *chunkWriter {
	c := &chunkWriter{
		leaf: n.leaf, file: b, settings: b.columns[n.leaf.index], work: work, dictionary: newDictionary(n.leaf, b.settings, memory),
		repetitions: levelWriter{highest: n.slot.repetition, levels: newBuffer[int32](memory)},
		definitions: levelWriter{highest: n.defined, levels: newBuffer[int32](memory)},
		codes:       newBuffer[int32](memory), plain: newBuffer[byte](memory), held: newBuffer[byte](memory),
		dictionaryPage: newBuffer[byte](memory), data: newBuffer[byte](memory), hashes: newBuffer[uint64](memory),
	}
	if n.leaf.physical == format.Type_BOOLEAN {
		c.settings = columnSettings{}
	}
	c.reset()
	return c
}

// reset starts the next chunk.
func (c *chunkWriter) reset() {
	c.pages, c.uncompressed = c.pages[:0], 0
	c.dictionaryPage.fresh(0)
	c.data.fresh(0)
	c.hashes.fresh(0)
	c.dictionary.reset()
	c.coding, c.pause = c.settings.dictionary && c.pause == 0, max(c.pause-1, 0)
}

// write adds whole rows, whose values are in the flat vector v. If that is shared, many rows may use each.
func (c *chunkWriter) write(v *vector.Vector, shared bool, in shreds) error {
	if in.values > 0 && c.coding && !c.code(v, shared, in) {
		if err := c.stopCoding(true); err != nil {
			return err
		}
	}
	if in.values > 0 && !c.coding {
		k := c.work.keys.from(c.leaf, v, in.positions)
		c.leaf.appendPlain(c.plain, k)
		c.open.extremes.include(k)
		c.remember(k)
	}
	c.repetitions.add(in.repetitions, in.entries)
	c.definitions.add(in.definitions, in.entries)
	c.open.rows, c.open.entries, c.open.values = c.open.rows+in.rows, c.open.entries+in.entries, c.open.values+in.values
	if max(len(c.plain.values()), 4*c.open.entries) >= c.file.pageBytes {
		return c.endPage()
	}
	return nil
}

func (c *chunkWriter) code(v *vector.Vector, shared bool, in shreds) bool {
	codes := c.codes.extend(in.values)
	if shared && v.Len() <= maxTranslated {
		return c.dictionary.translate(codes, v, in.positions, c.work)
	}
	return c.dictionary.code(codes, c.work.keys.from(c.leaf, v, in.positions))
}

// remember notes values for the Bloom filter, if there is one.
func (c *chunkWriter) remember(k keys) {
	if c.settings.bloom {
		c.leaf.appendHashes(c.hashes, k, c.work.body)
	}
}

// size returns about how much memory the chunk takes.
func (c *chunkWriter) size() int {
	return len(c.data.values()) + len(c.held.values()) + len(c.plain.values()) + 8*len(c.hashes.values()) + c.dictionary.used
}

// endPage ends the open page, unless that is empty.
func (c *chunkWriter) endPage() error {
	page, body := c.open, c.held
	if page.rows == 0 {
		return nil
	}
	if !c.coding {
		body = c.work.body
		body.fresh(0)
	}
	page.levelsAt = len(body.values())
	c.repetitions.flush(body)
	c.definitions.flush(body)
	page.codesAt, c.open = len(body.values()), pageDraft{}
	if c.coding {
		codes := c.codes.values()[:page.values]
		page.extremes.include(c.dictionary.usedBy(codes, c.work))
		appendCodes(body, codes, c.dictionary.codeWidth())
		page.end = len(body.values())
		c.pages = append(c.pages, page)
		c.codes.fresh(0)
		return nil
	}
	c.pages = append(c.pages, page)
	return c.storeValues(&c.pages[len(c.pages)-1], body)
}

// storeValues stores a page of the levels in body and the plain values, which it uses up.
func (c *chunkWriter) storeValues(page *pageDraft, body buffer[byte]) error {
	plain := c.plain.values()
	defer c.plain.fresh(0)
	switch {
	case c.leaf.physical == format.Type_BOOLEAN:
		body.append(encoding.PackBooleans(plain))
	case c.settings.delta && c.leaf.stored.IsIntegral() && c.work.appendDeltas(body, c.leaf, plain):
		page.encoding = format.Encoding_DELTA_BINARY_PACKED
	default:
		body.append(plain)
	}
	return c.store(page, body.values())
}

func (c *chunkWriter) store(page *pageDraft, body []byte) error {
	header := format.PageHeader{DataPageHeader: &format.DataPageHeader{
		NumValues: int32(page.entries), Encoding: page.encoding,
		DefinitionLevelEncoding: format.Encoding_RLE, RepetitionLevelEncoding: format.Encoding_RLE,
	}}
	before := len(c.data.values())
	size, err := c.work.appendPage(c.data, header, body, c.file.codec)
	page.size, c.uncompressed = len(c.data.values())-before, c.uncompressed+size
	return err
}

// stopCoding stores the held pages, because the dictionary is full or the chunk has ended.
func (c *chunkWriter) stopCoding(full bool) error {
	if err := c.endPage(); err != nil {
		return err
	}
	values, most := 0, 0
	for _, page := range c.pages {
		values, most = values+page.values, max(most, page.values)
	}
	if full {
		c.pause = dictionaryPause
	}
	c.coding = false
	defer c.held.fresh(0)
	defer c.codes.fresh(0)
	c.remember(c.dictionary.entries())
	// A few long strings that repeat very often would make plain pages of any size.
	failed, swells := full || c.dictionary.size > c.dictionary.mostWorthwhile(values), most*c.dictionary.longest > 8*c.file.pageBytes
	if values == 0 || failed && !swells {
		return c.storePlain()
	}
	return c.storeCoded()
}

func (c *chunkWriter) storeCoded() error {
	for i := range c.pages {
		page := &c.pages[i]
		page.encoding = format.Encoding_RLE_DICTIONARY
		if err := c.store(page, c.held.values()[page.levelsAt:page.end]); err != nil {
			return err
		}
	}
	c.work.body.fresh(0)
	c.leaf.appendPlain(c.work.body, c.dictionary.entries())
	header := format.PageHeader{Type: format.PageType_DICTIONARY_PAGE, DictionaryPageHeader: &format.DictionaryPageHeader{NumValues: int32(c.dictionary.size)}}
	size, err := c.work.appendPage(c.dictionaryPage, header, c.work.body.values(), c.file.codec)
	c.uncompressed += size
	return err
}

func (c *chunkWriter) storePlain() error {
	held, body := c.held.values(), c.work.body
	for i := range c.pages {
		page := &c.pages[i]
		codes, runs := c.codes.fresh(page.values), encoding.NewHybrid(held[page.codesAt+1:page.end], int(held[page.codesAt]))
		if _, err := runs.Read(codes); err != nil {
			return err
		}
		body.fresh(0)
		body.append(held[page.levelsAt:page.codesAt])
		c.leaf.appendPlain(c.plain, c.work.keys.pick(c.dictionary.entries(), codes))
		if err := c.storeValues(page, body); err != nil {
			return err
		}
	}
	return nil
}

// finish stores the rest of the chunk, which is to start at offset in the file, and describes it.
func (c *chunkWriter) finish(offset int64) (meta *format.ColumnMetaData, err error) {
	counted := c.coding && !c.leaf.stored.IsFloating() // the two zeros, and NaNs, have several entries
	if c.coding {
		err = c.stopCoding(false)
	} else {
		err = c.endPage()
	}
	dictionarySize := int64(len(c.dictionaryPage.values()))
	meta = &format.ColumnMetaData{
		Type: c.leaf.physical, PathInSchema: c.file.paths[c.leaf.index], Codec: c.file.codec.ID,
		Encodings:      []format.Encoding{format.Encoding_RLE},
		DataPageOffset: offset + dictionarySize, Statistics: &format.Statistics{NullCount: new(int64(0))},
		TotalCompressedSize: dictionarySize + int64(len(c.data.values())), TotalUncompressedSize: int64(c.uncompressed),
	}
	if dictionarySize > 0 {
		meta.DictionaryPageOffset = &offset
		countPage(meta, format.PageType_DICTIONARY_PAGE, format.Encoding_PLAIN)
	}
	if counted {
		meta.Statistics.DistinctCount = new(int64(c.dictionary.size))
	}
	var whole extremes
	for _, page := range c.pages {
		whole.merge(page.extremes)
		meta.NumValues += int64(page.entries)
		*meta.Statistics.NullCount += int64(page.entries - page.values)
		countPage(meta, format.PageType_DATA_PAGE, page.encoding)
	}
	meta.Statistics.MinValue, meta.Statistics.MaxValue = whole.encode(c.leaf)
	return meta, err
}

func countPage(meta *format.ColumnMetaData, kind format.PageType, e format.Encoding) {
	if i := slices.IndexFunc(meta.EncodingStats, func(s *format.PageEncodingStats) bool { return s.PageType == kind && s.Encoding == e }); i >= 0 {
		meta.EncodingStats[i].Count++
		return
	}
	meta.EncodingStats = append(meta.EncodingStats, &format.PageEncodingStats{PageType: kind, Encoding: e, Count: 1})
	if !slices.Contains(meta.Encodings, e) {
		meta.Encodings = append(meta.Encodings, e)
	}
}

// pageIndex describes the pages of the finished chunk, which start at offset. bounds is nil if some page has none.
func (c *chunkWriter) pageIndex(offset int64) (bounds *format.ColumnIndex, places *format.OffsetIndex) {
	bounds, places = new(format.ColumnIndex), new(format.OffsetIndex)
	row, bounded := int64(0), true
	for _, page := range c.pages {
		places.PageLocations = append(places.PageLocations, &format.PageLocation{Offset: offset, CompressedPageSize: int32(page.size), FirstRowIndex: row})
		offset, row = offset+int64(page.size), row+int64(page.rows)
		least, greatest := page.extremes.encode(c.leaf)
		bounded = bounded && (least != nil || page.values == 0)
		bounds.MinValues, bounds.MaxValues = append(bounds.MinValues, least), append(bounds.MaxValues, greatest)
		bounds.NullPages, bounds.NullCounts = append(bounds.NullPages, page.values == 0), append(bounds.NullCounts, int64(page.entries-page.values))
	}
	if !bounded {
		return nil, places
	}
	return bounds, places
}
