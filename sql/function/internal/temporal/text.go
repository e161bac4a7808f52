package temporal

import (
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const defaultPattern = "yyyy-MM-dd HH:mm:ss"

var textFunctions = []function.Function{
	{
		Name: "date_format", Usage: "date_format(timestamp, pattern)",
		Doc: "The timestamp in the session's zone, written by a pattern of Java's letters: G era, y year, Q quarter, M month, " +
			"d day, D day of the year, E weekday, a AM or PM, H hour (0-23), h (1-12), k (1-24), K (0-11), m minute, s second, " +
			"S fraction, VV zone, z zone's name, and X, x, Z and O offset. Repeat a letter to pad a number, or to get a short (3) " +
			"or full (4) name. Text in single quotes stands for itself, and in parsing a part in square brackets is optional.",
		Examples: example("date_format(TIMESTAMP'2024-02-29 13:05:00', 'EEE d MMMM yyyy, h:mm a')", "Thu 29 February 2024, 1:05 PM"),
		Scalar:   BindDateFormat,
	},
	{
		Name: "from_unixtime", Usage: "from_unixtime(seconds[, pattern])",
		Doc:      "The instant some seconds after 1970-01-01 00:00:00 UTC, written as by date_format. The default pattern is " + defaultPattern + ".",
		Examples: example("from_unixtime(86400, 'dd/MM/yyyy')", "02/01/1970"),
		Scalar:   bindFromUnixtime,
	},
	{
		Name: "to_date", Usage: "to_date(text[, pattern])", Doc: "The date that a text names, read by a pattern of date_format or else as a cast reads it.",
		Examples: example("to_date('29 Feb 24', 'd MMM yy')", "2024-02-29"),
		Scalar:   bindParse(types.Date),
	},
	{
		Name: "to_timestamp", Aliases: []string{"to_timestamp_ltz"}, Usage: "to_timestamp(text[, pattern])",
		Doc:      "The instant that a text names, read by a pattern of date_format or else as a cast reads it. Text with no zone is in the session's.",
		Examples: example("to_timestamp('2/29/2024 1:05 PM', 'M/d/yyyy h:mm a')", "2024-02-29 13:05:00"),
		Scalar:   bindParse(types.Timestamp),
	},
	{
		Name: "to_timestamp_ntz", Usage: "to_timestamp_ntz(text[, pattern])", Doc: "Like to_timestamp, but gives the time as it is written and ignores any zone.",
		Examples: example("to_timestamp_ntz('2024-02-29 13:05:00+09:00')", "2024-02-29 13:05:00"),
		Scalar:   bindParse(types.TimestampNTZ),
	},
	{
		Name: "try_to_date", Usage: "try_to_date(text[, pattern])", Doc: "Like to_date, but NULL if the text cannot be read.",
		Examples: example("try_to_date('2023-02-29')", "NULL"),
		Scalar:   lenient(bindParse(types.Date)),
	},
	{
		Name: "try_to_timestamp", Usage: "try_to_timestamp(text[, pattern])", Doc: "Like to_timestamp, but NULL if the text cannot be read.",
		Examples: example("try_to_timestamp('25:00', 'HH:mm')", "NULL"),
		Scalar:   lenient(bindParse(types.Timestamp)),
	},
	{
		Name: "to_unix_timestamp", Usage: "to_unix_timestamp(time[, pattern])",
		Doc: "The whole seconds from 1970-01-01 00:00:00 UTC to a date, a timestamp, or a text that is read by the pattern. " +
			"The default pattern is " + defaultPattern + ".",
		Examples: example("to_unix_timestamp('1970-01-02', 'yyyy-MM-dd')", "86400"),
		Scalar:   bindUnixTimestamp,
	},
	{
		Name: "unix_timestamp", Usage: "unix_timestamp([time[, pattern]])", Doc: "Like to_unix_timestamp. With no argument, the time is when the query began.",
		Examples: example("unix_timestamp(TIMESTAMP'1970-01-01 00:01:01.9Z')", "61"),
		Scalar: func(c *function.Call) (*function.Scalar, error) {
			if len(c.Args) == 0 {
				return fromEnv(types.BigInt, func(env *function.Env) int64 { return env.Now.Unix() })(c)
			}
			return bindUnixTimestamp(c)
		},
	},
}

// bindParse binds a function that reads a date or timestamp of the result type.
func bindParse(result types.Type) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		params, err := c.Expect(1, types.String, types.String)
		if err != nil {
			return nil, err
		}
		switch t := c.Args[0].Type; {
		case len(params) == 2 && t.IsDatetime():
			return converting(signature(result, t, types.String)), nil
		case len(params) == 2:
			return parsing(c, signature(result, params...)), nil
		case t.IsDatetime() || t.IsNumeric() && result == types.Timestamp:
			return cast.To(result)(c)
		}
		text := *c
		text.Args = []function.Arg{{Type: types.String, Const: c.Constant(0, types.String)}}
		return cast.To(result)(&text)
	}
}

func bindUnixTimestamp(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(1, types.String, types.String)
	if err != nil {
		return nil, err
	}
	switch t := c.Args[0].Type; {
	case t.IsDatetime():
		params[0] = t
		return converting(signature(types.BigInt, params...)), nil
	case t == types.String || t == types.Null:
		return parsing(c, signature(types.BigInt, params...)), nil
	default:
		return nil, c.Mismatch("it takes a string, a date or a timestamp")
	}
}

// parsing reads text by a pattern. A bigint result is whole seconds.
func parsing(c *function.Call, sig function.Signature) *function.Scalar {
	pattern := newSetting(c, 1, defaultPattern, datetime.NewParser)
	return pattern.scalar(c, sig.Result, sig, func(f *function.Frame, pattern *setting[*datetime.Parser], z *datetime.Zone) error {
		for i := range f.Rows {
			if f.Skip(i) {
				continue
			}
			switch value, ok := parseAs(sig.Result, pattern.at(i), f.Args[0].Text(i), z); {
			case ok:
				f.Out.SetInt64(i, value)
			case f.Tolerates(i):
				f.Out.SetNull(i)
			default:
				return sqlerr.CannotParseTimestamp.New("%q is not a valid time in the pattern %q", f.Args[0].Text(i), pattern.textAt(f, i))
			}
		}
		return nil
	})
}

// parseAs returns a date, a timestamp of either kind, or a bigint of whole seconds.
func parseAs(t types.Type, p *datetime.Parser, text string, z *datetime.Zone) (int64, bool) {
	stamp, ok := p.Parse(text)
	switch {
	case !ok:
		return 0, false
	case t.Kind() == types.TimestampNTZKind:
		return stamp.Local()
	}
	switch instant, ok := stamp.Instant(z); t.Kind() {
	case types.DateKind:
		return int64(z.Date(instant)), ok
	case types.BigIntKind:
		return instant / datetime.MicrosPerSecond, ok
	default:
		return instant, ok
	}
}

// converting is a parsing function's call on a value that is not text, for which the pattern does
// not matter. The cast of the argument does all but the last step.
func converting(sig function.Signature) *function.Scalar {
	switch {
	case sig.Result != types.BigInt:
		sig.Params[0] = sig.Result
	case sig.Params[0] == types.Date:
		sig.Params[0] = types.Timestamp
	}
	return total(&function.Scalar{Signature: sig, Traits: function.Traits{SeesNulls: true}, New: function.Stateless(func(f *function.Frame) error {
		if sig.Result != types.BigInt {
			f.Out.Alias(f.Args[0])
			return nil
		}
		out := vector.Values[int64](f.Out)
		for i, stamp := range vector.Values[int64](f.Args[0]) {
			out[i] = stamp / datetime.MicrosPerSecond
		}
		f.Out.AddNulls(f.Args[0].Nulls())
		return nil
	})})
}
