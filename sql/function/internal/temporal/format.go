package temporal

import (
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// BindDateFormat binds date_format(timestamp, pattern).
func BindDateFormat(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(2, types.Timestamp, types.String)
	if err != nil {
		return nil, err
	}
	return formatting(c, params, 1), nil
}

func bindFromUnixtime(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(1, types.BigInt, types.String)
	if err != nil {
		return nil, err
	}
	return formatting(c, params, datetime.MicrosPerSecond), nil
}

// formatting writes instants that are counted in units of size microseconds.
func formatting(c *function.Call, params []types.Type, size int64) *function.Scalar {
	pattern := newSetting(c, 1, defaultPattern, datetime.NewFormatter)
	return &function.Scalar{
		Signature: signature(types.String, params...), Traits: function.Traits{Total: pattern.constant && size == 1},
		New: func() function.Kernel {
			return (&writer{pattern: pattern, size: size, zone: zoneOf(c, types.Timestamp)}).run
		},
	}
}

// writer is the kernel of formatting.
type writer struct {
	pattern setting[*datetime.Formatter]
	size    int64
	zone    *datetime.Zone
	// days remembers what a constant pattern with no time in it gave, by the low bits of the date.
	days *[cachedDays]dayText
	rows int // seen so far; few are not worth the memory of days
}

const cachedDays = 4096

// dayText is the text of a date. It is unset if its length is zero.
type dayText struct {
	date   int32
	length uint8
	text   [27]byte
}

func (w *writer) run(f *function.Frame) error {
	if err := w.pattern.read(f); err != nil {
		return err
	}
	if w.rows += f.Rows; w.days == nil && w.rows >= cachedDays && w.pattern.constant && w.pattern.at(0).WritesDateOnly() {
		w.days = new([cachedDays]dayText)
	}
	counts := vector.Values[int64](f.Args[0])
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		instant, fits := datetime.MulAdd(counts[i], w.size, 0)
		switch {
		case !fits:
			return nil, errTimestampOverflow
		case w.days == nil:
			return w.pattern.at(i).Append(buf, instant, w.zone), nil
		}
		date := datetime.DateOf(instant + w.zone.Offset(instant))
		known := &w.days[uint32(date)%cachedDays]
		if known.date == date && known.length > 0 {
			return append(buf, known.text[:known.length]...), nil
		}
		if buf = w.pattern.at(i).Append(buf, instant, w.zone); len(buf) <= len(known.text) {
			known.date, known.length = date, uint8(copy(known.text[:], buf))
		}
		return buf, nil
	})
}
