package timeformat

import (
	"testing"
	"time"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestTextSurvivesReadingAndWriting(t *testing.T) {
	standard := Options{Location: time.FixedZone("", 3600)}
	custom := Options{Location: standard.Location, Date: "d/M/yyyy", Timestamp: "yyyyMMdd HHmm", TimestampNTZ: "yyyy h a"}
	for _, c := range []struct {
		options Options
		typ     types.Type
		text    string
		value   int64
	}{
		{standard, types.Date, "1969-12-31", -1},
		{standard, types.Timestamp, "1970-01-01T01:00:00.001+01:00", 1000},
		{standard, types.TimestampNTZ, "1970-01-01T00:00:01.000", 1e6},
		{standard, types.YearMonth, "INTERVAL '1-2' YEAR TO MONTH", 14},
		{custom, types.Date, "3/1/1970", 2},
		{custom, types.Timestamp, "19700101 0101", 60e6},
		{custom, types.TimestampNTZ, "1970 1 AM", 3600e6},
	} {
		read, readErr := c.options.Reader(c.typ)
		write, writeErr := c.options.Writer(c.typ)
		if readErr != nil || writeErr != nil {
			t.Fatal(readErr, writeErr)
		}
		value, ok := read(c.text)
		v := vector.New(c.typ, 1)
		v.SetInt64(0, value)
		if again := string(write(nil, v, 0)); !ok || value != c.value || again != c.text {
			t.Errorf("%q was read as %d (%v), want %d, and written as %q", c.text, value, ok, c.value, again)
		}
	}
}
