package timeformat

import (
	"cmp"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// exactWriter writes a timestamp with three digits after the point, or six if it needs them.
func (o *Options) exactWriter(t types.Type) (Writer, error) {
	if t == types.TimestampNTZ || o.Location == nil || o.Location.String() == "UTC" {
		suffix := "Z"
		if t == types.TimestampNTZ {
			suffix = ""
		}
		return func(buf []byte, v *vector.Vector, i int) []byte { return append(appendISO(buf, v.Int64(i)), suffix...) }, nil
	}
	millis, err1 := datetime.NewFormatter("yyyy-MM-dd'T'HH:mm:ss.SSSXXXXX")
	micros, err2 := datetime.NewFormatter("yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX")
	zone := datetime.NewZone(o.Location)
	return func(buf []byte, v *vector.Vector, i int) []byte {
		if v.Int64(i)%1000 == 0 {
			return millis.Append(buf, v.Int64(i), zone)
		}
		return micros.Append(buf, v.Int64(i), zone)
	}, cmp.Or(err1, err2)
}

func appendISO(buf []byte, local int64) []byte {
	days := datetime.DateOf(local)
	ofDay := uint64(local - int64(days)*datetime.MicrosPerDay)
	seconds, micros := ofDay/1_000_000, ofDay%1_000_000
	buf = appendTwo(appendTwo(appendTwo(datetime.AppendDate(buf, days), 'T', seconds/3600), ':', seconds/60%60), ':', seconds%60)
	if buf = appendThree(append(buf, '.'), micros/1000); micros%1000 != 0 {
		buf = appendThree(buf, micros%1000)
	}
	return buf
}

func appendTwo(buf []byte, before byte, n uint64) []byte {
	return append(buf, before, byte('0'+n/10), byte('0'+n%10))
}

func appendThree(buf []byte, n uint64) []byte { return appendTwo(buf, byte('0'+n/100), n%100) }
