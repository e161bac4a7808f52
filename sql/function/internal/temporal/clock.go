package temporal

import (
	"cmp"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

var clockFunctions = []function.Function{
	{
		Name: "current_timestamp", Aliases: []string{"now"}, Usage: "current_timestamp()",
		Doc:      "The instant at which the query began. The brackets of current_timestamp may be left out.",
		Examples: example("current_timestamp() = now()", "true"),
		Scalar:   fromEnv(types.Timestamp, func(env *function.Env) int64 { return env.Now.UnixMicro() }),
	},
	{
		Name: "localtimestamp", Usage: "localtimestamp()",
		Doc:      "The time on the session's clock when the query began, as a timestamp_ntz.",
		Examples: example("typeof(localtimestamp())", "timestamp_ntz"),
		Scalar:   fromEnv(types.TimestampNTZ, localNow),
	},
	{
		Name: "current_date", Aliases: []string{"curdate"}, Usage: "current_date()",
		Doc:      "The date in the session's zone when the query began. The brackets of current_date may be left out.",
		Examples: example("current_date() = date(now())", "true"),
		Scalar:   fromEnv(types.Date, func(env *function.Env) int32 { return datetime.DateOf(localNow(env)) }),
	},
	{
		Name: "current_timezone", Usage: "current_timezone()",
		Doc:      "The name of the session's time zone.",
		Examples: example("current_timezone()", "UTC"),
		Scalar:   fromEnv(types.String, func(env *function.Env) string { return cmp.Or(env.OuterZone, env.TimeZone) }),
	},
}

func localNow(env *function.Env) int64 {
	return datetime.NewZone(env.Location).ToLocal(env.Now.UnixMicro())
}

// fromEnv binds a function of no arguments whose value is fixed for the query.
func fromEnv[R function.Value](result types.Type, get func(*function.Env) R) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(0, 0); err != nil {
			return nil, err
		}
		value := get(c.Env)
		return total(&function.Scalar{Signature: signature(result), New: function.Stateless(func(f *function.Frame) error {
			return function.Fill(f, func(int) (R, error) { return value, nil })
		})}), nil
	}
}
