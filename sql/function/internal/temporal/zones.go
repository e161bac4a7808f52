package temporal

import (
	"cmp"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var zoneFunctions = []function.Function{
	{
		Name: "from_utc_timestamp", Usage: "from_utc_timestamp(timestamp, zone)",
		Doc:      "The timestamp moved by the zone's offset, so that in UTC it reads as the zone's clocks did.",
		Examples: example("from_utc_timestamp(TIMESTAMP'2024-07-01 12:00:00', 'Europe/Paris')", "2024-07-01 14:00:00"),
		Scalar:   bindZoneShift((*datetime.Zone).ToLocal),
	},
	{
		Name: "to_utc_timestamp", Usage: "to_utc_timestamp(timestamp, zone)",
		Doc:      "The reverse of from_utc_timestamp: the instant at which the zone's clocks read as the timestamp does in UTC.",
		Examples: example("to_utc_timestamp(TIMESTAMP'2024-07-01 14:00:00', 'Europe/Paris')", "2024-07-01 12:00:00"),
		Scalar:   bindZoneShift((*datetime.Zone).ToUTC),
	},
	{
		Name: "convert_timezone", Usage: "convert_timezone([source, ]target, timestamp_ntz)",
		Doc:      "The time on the target zone's clocks when those of the source, or else of the session, show the given time.",
		Examples: example("convert_timezone('Asia/Tokyo', 'Europe/London', TIMESTAMP_NTZ'2024-01-01 09:00:00')", "2024-01-01 00:00:00"),
		Scalar:   bindConvertTimezone,
	},
}

func loadZone(name string) (*datetime.Zone, error) {
	location, err := datetime.LoadZone(name)
	return datetime.NewZone(location), err
}

func bindZoneShift(shift func(*datetime.Zone, int64) int64) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		params, err := c.Expect(2, types.Timestamp, types.String)
		if err != nil {
			return nil, err
		}
		zone := newSetting(c, 1, "", loadZone)
		s := zone.scalar(c, types.Timestamp, signature(types.Timestamp, params...), func(f *function.Frame, zone *setting[*datetime.Zone], _ *datetime.Zone) error {
			stamps := vector.Values[int64](f.Args[0])
			return function.Fill(f, func(i int) (int64, error) { return shift(zone.at(i), stamps[i]), nil })
		})
		s.Total = zone.constant
		return s, nil
	}
}

func bindConvertTimezone(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 3); err != nil {
		return nil, err
	}
	last := len(c.Args) - 1
	params, err := c.Expect(2, []types.Type{types.String, types.String, types.TimestampNTZ}[2-last:]...)
	if err != nil {
		return nil, err
	}
	first := newSetting(c, 0, "", loadZone)
	target := newSetting(c, last-1, "", loadZone)
	s := &function.Scalar{Signature: signature(types.TimestampNTZ, params...), New: func() function.Kernel {
		source, target := first, target
		if last == 1 {
			source = setting[*datetime.Zone]{constant: true, values: []*datetime.Zone{zoneOf(c, types.Timestamp)}}
		}
		return func(f *function.Frame) error {
			if err := cmp.Or(source.read(f), target.read(f)); err != nil {
				return err
			}
			locals := vector.Values[int64](f.Args[last])
			return function.Fill(f, func(i int) (int64, error) { return target.at(i).ToLocal(source.at(i).ToUTC(locals[i])), nil })
		}
	}}
	s.Total = first.constant && target.constant
	return s, nil
}
