package avro

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/typedfile"
)

const magic = "Obj\x01"

// marker follows a file's header and each of its blocks.
type marker [16]byte

// header is what the start of a file says.
type header struct {
	root   *node
	codec  string
	marker marker
	size   int64 // of the file
}

// input reads a file from some offset on, and knows how much of it is left.
type input struct {
	*bufio.Reader
	section *io.SectionReader
}

func (in *input) seek(handle files.Handle, offset, size int64) {
	in.section = io.NewSectionReader(handle, offset, size-offset)
	in.Reset(in.section)
}

func (in *input) left() int64 {
	read, _ := in.section.Seek(0, io.SeekCurrent)
	return in.section.Size() - read + int64(in.Buffered())
}

// length reads the length of some bytes that follow.
func (in *input) length(limit int64) (int, error) {
	size, err := binary.ReadVarint(in)
	switch {
	case err != nil:
		return 0, err
	case size < 0 || size > in.left():
		return 0, errors.New("a length runs past the end of the file, which is cut short or damaged")
	case size > limit:
		return 0, sqlerr.LimitExceeded.New("a block or header is larger than %d MiB", limit>>20)
	}
	return int(size), nil
}

func (in *input) text() (string, error) {
	size, err := in.length(maxHeaderBytes)
	text := make([]byte, size)
	if err == nil {
		_, err = io.ReadFull(in, text)
	}
	return string(text), err
}

// metadata reads the entries of the header that Glint uses.
func (in *input) metadata() (schema, codec string, _ error) {
	for codec = "null"; ; {
		count, err := binary.ReadVarint(in)
		if count < 0 {
			_, err = binary.ReadVarint(in) // their size in bytes
		}
		if err != nil || count == 0 {
			return schema, codec, err
		}
		for range max(count, -count) {
			key, keyErr := in.text()
			value, err := in.text()
			switch err = cmp.Or(keyErr, err); {
			case err != nil:
				return "", "", err
			case key == "avro.schema":
				schema = value
			case key == "avro.codec":
				codec = value
			}
		}
	}
}

func describe(f files.File, handle files.Handle) (*typedfile.File, error) {
	h, in := &header{size: f.Size}, input{Reader: bufio.NewReader(nil)}
	in.seek(handle, 0, f.Size)
	if start, err := in.Peek(len(magic)); string(start) != magic {
		return nil, cmp.Or(err, errors.New("it is not an Avro container file"))
	}
	_, _ = in.Discard(len(magic))
	schema, codec, err := in.metadata()
	start := f.Size - in.left()
	if h.codec = codec; err == nil {
		_, err = io.ReadFull(in, h.marker[:])
	}
	if err == nil {
		h.root, err = readSchema(schema)
	}
	if err != nil {
		return nil, err
	}
	found := &typedfile.File{File: f, Schema: h.root.typ.Fields(), NewDecoder: h.newDecoder}
	count, _ := binary.ReadVarint(in) // a fault shows again when the block is read
	if size, _ := in.length(MaxBlockBytes); size > 0 {
		found.Rows = min(max(count, 0), MaxBlockBytes) * ((f.Size - start) / int64(size))
	}
	for size := files.SplitBytes(f.Size); start < f.Size; start += size {
		found.Splits = append(found.Splits, catalog.Split{Path: f.Path, Index: len(found.Splits), Offset: start, Length: size})
	}
	return found, nil
}

// decoder reads the blocks that follow the markers that start in a split.
type decoder struct {
	*header
	options      catalog.ReadOptions
	input        input
	stop         int64 // the offset at which the split ends
	stored       []byte
	decompressor decompressor
	values       valueReader
	pending      int              // the block's records that are yet to be read
	fields       []*vector.Vector // nil for those that are skipped
}

func (h *header) newDecoder(options catalog.ReadOptions) typedfile.Decoder {
	d := &decoder{header: h, options: options, fields: make([]*vector.Vector, len(h.root.children))}
	d.input.Reader, d.decompressor.allocator = bufio.NewReaderSize(nil, int(min(h.size, 256<<10))), options.Allocator
	for _, k := range options.Columns {
		d.fields[k] = vector.NewIn(options.Allocator, h.root.children[k].typ, 0)
	}
	return d
}

// Open implements [typedfile.Decoder]. A damaged marker is passed over here, and reported by whoever reads the block before it.
func (d *decoder) Open(handle files.Handle, split catalog.Split) error {
	d.input.seek(handle, split.Offset, d.size)
	d.stop, d.pending = split.Offset+split.Length, 0
	for d.values.reset(nil); d.size-d.input.left() < d.stop; {
		window, err := d.input.Peek(d.input.Size())
		if at := bytes.Index(window, d.marker[:]); at >= 0 {
			_, err = d.input.Discard(at + len(d.marker))
			return err
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if err != nil {
			break
		}
		_, _ = d.input.Discard(len(window) - len(d.marker) + 1)
	}
	d.stop = 0
	return nil
}

// nextBlock reports whether the split has another block.
func (d *decoder) nextBlock() (bool, error) {
	if d.values.at < len(d.values.data) {
		return false, errors.New("a block holds more than its records")
	}
	if left := d.input.left(); left == 0 || d.size-left-int64(len(d.marker)) >= d.stop {
		return false, nil
	}
	count, countErr := binary.ReadVarint(d.input)
	size, err := d.input.length(MaxBlockBytes)
	if err = cmp.Or(countErr, err); err != nil {
		return false, err
	}
	d.stored = vector.Grow(d.options.Allocator, d.stored, size+len(d.marker))
	if _, err := io.ReadFull(d.input, d.stored); err != nil {
		return false, err
	}
	if marker(d.stored[size:]) != d.marker {
		return false, errors.New("the marker after a block is damaged")
	}
	block, err := d.decompressor.decompress(d.codec, d.stored[:size])
	d.values.reset(block)
	d.pending = d.values.claim(count)
	return true, cmp.Or(err, d.values.err)
}

// Next implements [typedfile.Decoder].
func (d *decoder) Next() (rows int, _ error) {
	const batchBytes = 4 << 20
	for _, k := range d.options.Columns {
		d.fields[k].Reset(d.fields[k].Type(), d.options.BatchRows)
	}
	for taken := 0; rows < d.options.BatchRows && taken < batchBytes && d.values.err == nil; {
		if d.pending == 0 {
			if more, err := d.nextBlock(); err != nil {
				return 0, err
			} else if !more {
				break
			}
			continue
		}
		start := d.values.at
		for k, field := range d.fields {
			if field != nil {
				d.values.read(d.root.children[k], field, rows)
			} else {
				d.values.skip(d.root.children[k])
			}
		}
		rows, d.pending, taken = rows+1, d.pending-1, taken+d.values.at-start
	}
	for _, k := range d.options.Columns {
		d.fields[k].Resize(rows)
	}
	return rows, d.values.err
}

// Column implements [typedfile.Decoder].
func (d *decoder) Column(i int) (*vector.Vector, error) { return d.fields[d.options.Columns[i]], nil }

// Close implements [typedfile.Decoder].
func (d *decoder) Close() {
	vector.Free(d.options.Allocator, d.stored)
	d.decompressor.close()
	for _, k := range d.options.Columns {
		d.fields[k].Release()
	}
}
