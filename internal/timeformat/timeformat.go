// Package timeformat reads and writes dates, timestamps and intervals as the options of JSON and CSV ask.
package timeformat

import (
	"cmp"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Options are a zone and patterns. With no pattern, values are read as by a cast and written by ISO 8601.
type Options struct {
	Location                      *time.Location
	Now                           time.Time // the day of a timestamp that states only a time
	Date, Timestamp, TimestampNTZ string
	// Exact adds microseconds, and the seconds of an offset, where ISO 8601 text would otherwise lose them.
	Exact bool
}

// Reader reads the text of one type, on one goroutine. It gives the value as the type's layout holds it.
type Reader func(text string) (value int64, ok bool)

// Writer appends row i, which is not NULL, of a flat vector of one type, on one goroutine.
type Writer func(buf []byte, v *vector.Vector, i int) []byte

func (o *Options) pattern(t types.Type) (given, standard string) {
	switch t {
	case types.Date:
		return o.Date, "yyyy-MM-dd"
	case types.Timestamp:
		return o.Timestamp, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"
	default:
		return o.TimestampNTZ, "yyyy-MM-dd'T'HH:mm:ss.SSS"
	}
}

// Reader returns the reader of a date, a timestamp or an interval other than a calendar interval.
func (o *Options) Reader(t types.Type) (Reader, error) {
	zone, parse := datetime.NewZone(o.Location), datetime.ParseStamp
	switch pattern, _ := o.pattern(t); {
	case t.IsInterval():
		return func(text string) (int64, bool) {
			value, err := datetime.ParseInterval(text, t)
			return value, err == nil
		}, nil
	case pattern != "":
		parser, err := datetime.NewParser(pattern)
		if err != nil {
			return nil, err
		}
		return stampReader(t, parser.Parse, zone), nil
	case t == types.Date:
		return func(text string) (int64, bool) {
			days, ok := datetime.ParseDate(text)
			return int64(days), ok
		}, nil
	case t == types.Timestamp:
		return func(text string) (int64, bool) { return datetime.ParseTimestamp(text, zone, o.Now) }, nil
	default:
		return stampReader(t, func(text string) (datetime.Stamp, bool) {
			stamp, ok := parse(text)
			return stamp, ok && stamp.HasDate
		}, zone), nil
	}
}

func stampReader(t types.Type, parse func(string) (datetime.Stamp, bool), zone *datetime.Zone) Reader {
	return func(text string) (int64, bool) {
		stamp, ok := parse(text)
		if !ok {
			return 0, false
		}
		if t == types.Timestamp {
			return stamp.Instant(zone)
		}
		local, ok := stamp.Local()
		if t == types.Date {
			return int64(datetime.DateOf(local)), ok
		}
		return local, ok && !stamp.HasZone
	}
}

// Writer returns the writer of a date, a timestamp or an interval.
func (o *Options) Writer(t types.Type) (Writer, error) {
	given, standard := o.pattern(t)
	switch {
	case t == types.Calendar:
		return func(buf []byte, v *vector.Vector, i int) []byte {
			return datetime.AppendCalendar(buf, vector.Values[vector.Calendar](v)[i])
		}, nil
	case t.IsInterval():
		return func(buf []byte, v *vector.Vector, i int) []byte { return datetime.AppendInterval(buf, v.Int64(i), t) }, nil
	case t == types.Date && given == "":
		return func(buf []byte, v *vector.Vector, i int) []byte { return datetime.AppendDate(buf, int32(v.Int64(i))) }, nil
	case o.Exact && given == "":
		return o.exactWriter(t)
	}
	formatter, err := datetime.NewFormatter(cmp.Or(given, standard))
	zone, unit := datetime.NewZone(nil), int64(1)
	switch t {
	case types.Date:
		unit = datetime.MicrosPerDay
	case types.Timestamp:
		zone = datetime.NewZone(o.Location)
	}
	return func(buf []byte, v *vector.Vector, i int) []byte { return formatter.Append(buf, v.Int64(i)*unit, zone) }, err
}
