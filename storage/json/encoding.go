package json

import (
	"cmp"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// NewEncoding returns the encoding of files of a descriptor's schema, with an object on each line.
func NewEncoding(d catalog.Descriptor) (files.Encoding, error) {
	o, record := readOptions(d), types.Struct(d.Schema...)
	o.times.Exact = true
	lineEnd := cmp.Or(o.framing.Separator, "\n")
	return o.Output(".json", nil, func() (textfile.RowsAppender, error) {
		encoder, err := jsonvalue.NewEncoder(record, o.style, &o.times)
		return func(buf []byte, columns []*vector.Vector, from, to int) ([]byte, error) {
			for i := from; i < to; i++ {
				buf = append(encoder.AppendRecord(buf, columns, i), lineEnd...)
			}
			return buf, nil
		}, cmp.Or(checkSchema(d.Schema), err)
	})
}
