package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	format "github.com/xitongsys/parquet-go/parquet"
	"golang.org/x/sys/cpu"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length and the magic
	maxFooterSize  = 256 << 20
	// footerInflation is about how much larger a footer is in memory, with its statistics, than in the file.
	footerInflation = 16
)

// footer is a file's metadata, checked for consistency. Tables share it and do not change it.
type footer struct {
	root   *node
	groups []*format.RowGroup
	rows   int64
	memory int64
	// dataEnd is where the footer starts, and so where pages must end.
	dataEnd int64
	writer  string
	orders  []*format.ColumnOrder
	stats   []leafStats // by leaf
}

func checkProcessor() error {
	if cpu.IsBigEndian || strconv.IntSize < 64 {
		return sqlerr.UnsupportedFeature.New("Parquet needs a little-endian, 64-bit processor")
	}
	return nil
}

func readFooter(ctx context.Context, f files.File) (*footer, error) {
	if err := checkProcessor(); err != nil {
		return nil, err
	}
	if err := checkCanceled(ctx, f.Path); err != nil {
		return nil, err
	}
	handle, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	data, err := footerBytes(handle, f.Size)
	if err = errors.Join(err, handle.Close()); err != nil {
		return nil, readError(f.Path, err)
	}
	parsed, err := parseFooter(data, f.Size-trailerSize-int64(len(data)))
	if err != nil {
		return nil, readError(f.Path, err)
	}
	return parsed, nil
}

func footerBytes(r io.ReaderAt, size int64) ([]byte, error) {
	room := size - trailerSize - int64(len(magic))
	if room < 0 {
		return nil, fmt.Errorf("at %d bytes it is too short to be a Parquet file", size)
	}
	var trailer [trailerSize]byte
	if err := readAt(r, trailer[:], size-trailerSize); err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch {
	case string(trailer[4:]) == encryptedMagic:
		return nil, errors.New("encrypted Parquet files are not supported")
	case string(trailer[4:]) != magic:
		return nil, errors.New("it does not end as a Parquet file does: it is of another format or was cut short")
	case length > room:
		return nil, errors.New("its footer claims to be longer than the file")
	case length > maxFooterSize:
		return nil, fmt.Errorf("its footer is over the limit of %d MiB", maxFooterSize>>20)
	}
	data := make([]byte, length)
	return data, readAt(r, data, size-trailerSize-length)
}

// readAt fills buf from a part of the file that its listed size says is there.
func readAt(r io.ReaderAt, buf []byte, offset int64) error {
	n, err := r.ReadAt(buf, offset)
	switch {
	case n == len(buf):
		return nil
	case errors.Is(err, io.EOF):
		return errors.New("it has become shorter since it was listed")
	default:
		return err
	}
}

func parseFooter(data []byte, dataEnd int64) (*footer, error) {
	var meta format.FileMetaData
	if _, err := new(thriftReader).read(&meta, data); err != nil {
		return nil, fmt.Errorf("its footer is damaged: %w", err)
	}
	root, leaves, err := parseSchema(meta.Schema)
	if err != nil {
		return nil, err
	}
	applySparkNotes(root, meta.KeyValueMetadata)
	f := &footer{
		root: root, groups: meta.RowGroups, memory: int64(len(data)) * footerInflation, dataEnd: dataEnd,
		writer: meta.GetCreatedBy(), orders: meta.ColumnOrders, stats: make([]leafStats, leaves),
	}
	for _, group := range f.groups {
		if len(group.Columns) != leaves || group.NumRows < 0 || group.NumRows > math.MaxInt64-f.rows {
			return nil, errors.New("its footer is damaged: a row group does not fit the schema")
		}
		f.rows += group.NumRows
		for _, column := range group.Columns {
			f.memory += indexInflation * (int64(max(column.GetColumnIndexLength(), 0)) + int64(max(column.GetOffsetIndexLength(), 0)))
		}
	}
	return f, nil
}
