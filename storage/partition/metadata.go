package partition

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

var metadataType = types.Struct(
	types.Field{Name: "file_path", Type: types.String},
	types.Field{Name: "file_name", Type: types.String},
	types.Field{Name: "file_size", Type: types.BigInt},
	types.Field{Name: "file_block_start", Type: types.BigInt},
	types.Field{Name: "file_block_length", Type: types.BigInt},
	types.Field{Name: "file_modification_time", Type: types.Timestamp},
)

// MetadataType implements [catalog.Annotated].
func (*Table) MetadataType() types.Type { return metadataType }

// metadataOf describes a file as one block. As in Spark, its path and name are those of its URI.
func metadataOf(f files.File) *vector.Vector {
	scheme, rest := files.CutScheme(f.Path)
	prefix := scheme + "://"
	if scheme == "" {
		if full, err := filepath.Abs(rest); err == nil {
			rest = full
		}
		prefix, rest = "file:/", strings.TrimPrefix(filepath.ToSlash(rest), "/")
	}
	uri := prefix + (&url.URL{Path: rest}).EscapedPath()
	v := vector.New(metadataType, 1)
	fields := v.Fields()
	fields[0].SetText(0, uri)
	fields[1].SetText(0, path.Base(uri))
	for i, x := range []int64{f.Size, 0, f.Size, f.ModTime.UnixMilli() * 1000} {
		fields[2+i].SetInt64(0, x)
	}
	return v
}
