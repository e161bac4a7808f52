package temporal

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func envIn(tb testing.TB, zone string) *function.Env {
	tb.Helper()
	location, err := datetime.LoadZone(zone)
	if err != nil {
		tb.Fatal(err)
	}
	return &function.Env{TimeZone: zone, Location: location, Now: time.Unix(1e9, 0)}
}

// extremes returns five rows of type t: its ends, values near zero, and a NULL.
func extremes(t types.Type) *vector.Vector {
	var v *vector.Vector
	switch layout := vector.LayoutOf(t); {
	case t == types.String:
		v = vector.OfText(t, "", "UTC", "day", "2020")
	case t == types.Calendar:
		v = vector.Of(t, vector.Calendar{Months: math.MinInt32}, vector.Calendar{}, vector.Calendar{Days: -1}, vector.Calendar{Micros: math.MaxInt64})
	case t == types.Double:
		v = vector.Of(t, math.Inf(-1), 0, -1, math.NaN())
	case t.Kind() == types.DecimalKind:
		v = vector.New(t, 4)
		for i, x := range []decimal.Int128{decimal.Pow10(t.Precision() - 1).Neg(), {}, decimal.FromInt64(-1), decimal.FromInt64(1)} {
			v.SetDecimal(i, x)
		}
	case layout == vector.Int32Layout:
		v = vector.Of[int32](t, math.MinInt32, 0, -1, math.MaxInt32)
	case layout == vector.Int64Layout:
		v = vector.Of[int64](t, math.MinInt64, 0, -1, math.MaxInt64)
	default:
		v = vector.New(t, 4)
	}
	v.AppendNull()
	return v
}

// argumentLists returns every list of up to three of the types that matter here.
func argumentLists() [][]function.Arg {
	all := []types.Type{
		types.Null, types.Int, types.BigInt, types.Double, types.Decimal(30, 8), types.String, types.Date, types.Timestamp,
		types.TimestampNTZ, types.YearMonth, types.Interval(types.Day, types.Day), types.DayTime, types.Calendar,
	}
	lists := [][]function.Arg{nil}
	for i := 0; len(lists[i]) < 3; i++ {
		for _, t := range all {
			lists = append(lists, append(slices.Clip(lists[i]), function.Arg{Type: t}))
		}
	}
	return lists
}

func TestCallsBindAgainAndSurviveExtremes(t *testing.T) {
	binders := map[string]function.Binder[function.Scalar]{}
	for _, f := range Family.Functions {
		binders[f.Name] = f.Scalar
	}
	for _, op := range []string{"+", "-", "*", "/", "div", "negative", "abs"} {
		binders[op] = func(c *function.Call) (*function.Scalar, error) { return Arithmetic(op, c) }
	}
	env := envIn(t, "America/St_Johns")
	for _, args := range argumentLists() {
		for name, bind := range binders {
			first, err := bind(&function.Call{Name: name, Args: args, Env: env})
			if err != nil {
				continue
			}
			cast := &function.Call{Name: name, Env: env}
			for _, param := range first.Params {
				cast.Args = append(cast.Args, function.Arg{Type: param})
			}
			second, err := bind(cast)
			if err != nil || second.Result != first.Result || !slices.Equal(second.Params, first.Params) {
				t.Fatalf("%s%v binds as %v, and then as %v, %v", name, args, first.Signature, second, err)
			}
			runOnExtremes(t, name, second)
		}
	}
}

func runOnExtremes(t *testing.T, name string, s *function.Scalar) {
	t.Helper()
	const values = 5
	instance := s.Instantiate(nil)
	for row := range int(math.Pow(values, float64(len(s.Params)))) {
		var args []*vector.Vector
		for _, param := range s.Params {
			args, row = append(args, extremes(param).Row(row%values)), row/values
		}
		if _, err := instance.Call(1, args...); err != nil && (s.Total || sqlerr.ClassOf(err) == "" || errors.Is(err, sqlerr.Internal)) {
			t.Fatalf("%s%v, with Total %t, fails: %v", name, s.Params, s.Total, err)
		}
	}
}

func TestRememberedDaysMatchFreshOnes(t *testing.T) {
	const rows = 3 * cachedDays
	env := envIn(t, "America/St_Johns")
	stamps, patterns := vector.New(types.Timestamp, rows), &vector.Vector{}
	for i := range int64(rows) {
		stamps.SetInt64(int(i), (i%3-1)*cachedDays*datetime.MicrosPerDay*(i/100%2)+i*datetime.MicrosPerHour)
	}
	for pattern, layout := range map[string]string{"EEEE, MMMM d, yyyy": "Monday, January 2, 2006", "d[ HH]": "2 15", "": ""} {
		constant := vector.OfText(types.String, pattern)
		s, err := BindDateFormat(&function.Call{Env: env, Args: []function.Arg{{Type: types.Timestamp}, {Type: types.String, Const: constant}}})
		if err != nil {
			t.Fatal(err)
		}
		patterns.Repeat(constant, 0, rows)
		out, err := s.Instantiate(nil).Call(rows, stamps, patterns)
		if err != nil {
			t.Fatal(err)
		}
		for i := range rows {
			if want := time.UnixMicro(stamps.Int64(i)).In(env.Location).Format(layout); out.Text(i) != want {
				t.Fatalf("row %d is %q, want %q", i, out.Text(i), want)
			}
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	const rows = 2048
	dates, stamps := vector.New(types.Date, rows), vector.New(types.Timestamp, rows)
	for i := range int64(rows) {
		dates.SetInt64(int(i), 8000+i*7919%2500)
		stamps.SetInt64(int(i), 1.7e15+i*997*datetime.MicrosPerMinute)
	}
	text := func(s string) *vector.Vector { return vector.OfText(types.String, s) }
	registry := function.NewRegistry(Family)
	for _, c := range []struct {
		label, name, zone string
		args              []*vector.Vector
	}{
		{"year", "year", "UTC", []*vector.Vector{dates}},
		{"month", "month", "UTC", []*vector.Vector{dates}},
		{"hour", "hour", "UTC", []*vector.Vector{stamps}},
		{"hour in a region", "hour", "Europe/Paris", []*vector.Vector{stamps}},
		{"trunc", "trunc", "UTC", []*vector.Vector{dates, text("month")}},
		{"date_trunc day", "date_trunc", "UTC", []*vector.Vector{text("day"), stamps}},
		{"date_trunc month", "date_trunc", "UTC", []*vector.Vector{text("month"), stamps}},
		{"date_format", "date_format", "UTC", []*vector.Vector{stamps, text("yyyy-MM-dd")}},
		{"to_date", "to_date", "UTC", []*vector.Vector{text("29/02/2024"), text("dd/MM/yyyy")}},
	} {
		b.Run(c.label, func(b *testing.B) {
			call := &function.Call{Name: c.name, Env: envIn(b, c.zone)}
			for i, v := range c.args {
				call.Args = append(call.Args, function.Arg{Type: v.Type()})
				if v.Len() == 1 {
					call.Args[i].Const, c.args[i] = v, &vector.Vector{}
					c.args[i].Repeat(v, 0, rows)
				}
			}
			f, _ := registry.Lookup(c.name)
			s, err := f.Scalar(call)
			if err != nil {
				b.Fatal(err)
			}
			for instance := s.Instantiate(nil); b.Loop(); {
				if _, err := instance.Call(rows, c.args...); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
