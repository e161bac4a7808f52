package delta

import (
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/partition"
)

// utcCodec returns the codec of the log's values. A timestamp that names no zone is taken to be in UTC.
func utcCodec() partition.Codec {
	codec, _ := partition.NewCodec("") // UTC is always known
	return codec
}

// parseValue reads a partition value or a bound as the log spells it. It returns nil if text is no value of t.
func parseValue(t types.Type, text string) *vector.Vector {
	stored, ok := utcCodec().Parse(text, storedType(t))
	switch {
	case !ok:
		return nil
	case !t.IsInterval():
		return stored
	}
	interval := vector.New(t, 1)
	interval.SetInt64(0, stored.Int64(0))
	return interval
}

// formatValue reverses parseValue for the first row of a flat vector, which is not NULL.
func formatValue(v *vector.Vector) string {
	switch t := v.Type(); {
	case t.IsInterval():
		return strconv.FormatInt(v.Int64(0), 10)
	case t == types.Timestamp:
		return strings.Replace(utcCodec().Text(v), " ", "T", 1) + "Z"
	}
	return utcCodec().Text(v)
}
