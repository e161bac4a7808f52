package datetime

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestTextRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	values := []int64{0, -1, math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32}
	for range 2000 {
		values = append(values, int64(random.Uint64())>>random.IntN(64))
	}
	for _, v := range values {
		text := string(AppendDate(nil, int32(v)))
		if got, ok := ParseDate(text); !ok || got != int32(v) {
			t.Fatalf("day %d is written %s and read as %d", int32(v), text, got)
		}
		text = string(AppendTimestamp(nil, v))
		if got, ok := ParseTimestampNTZ(text); !ok || got != v {
			t.Fatalf("time %d is written %s and read as %d", v, text, got)
		}
		for typ, v := range map[types.Type]int64{
			types.YearMonth: int64(int32(v)), types.DayTime: v, types.Interval(types.Second, types.Second): v,
			types.Interval(types.Hour, types.Minute): v - v%MicrosPerMinute,
		} {
			text = string(AppendInterval(nil, v, typ))
			if got, err := ParseInterval(text, typ); err != nil || got != v {
				t.Fatalf("interval %d is written %s and read as %d, %v", v, text, got, err)
			}
		}
		c := vector.Calendar{Months: int32(v), Days: int32(v >> 7), Micros: v}
		text = string(AppendCalendar(nil, c))
		if got, err := ParseCalendar(text); err != nil || got != c {
			t.Fatalf("interval %v is written %s and read as %v, %v", c, text, got, err)
		}
	}
}

func TestReadingAndWritingDoNotAllocate(t *testing.T) {
	const pattern = "EEE d MMM yyyy HH:mm:ss.SSS XXX"
	z, buf := mustZone(t, "Europe/Paris"), make([]byte, 0, 256)
	formatter, _ := NewFormatter(pattern)
	parser, _ := NewParser(pattern[len("EEE "):])
	allocations := testing.AllocsPerRun(10, func() {
		instant, cast := ParseTimestamp("2024-02-29T13:45:30.5+01:00", z, time.Time{})
		_, parsed := parser.Parse("29 Feb 2024 13:45:30.5 Z")
		if len(formatter.Append(AppendTimestamp(buf, instant), instant, z)) == 0 || !cast || !parsed {
			t.Fatal("the texts were not read")
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestPatternsReadWhatTheyWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	z := mustZone(t, "America/St_Johns")
	for _, pattern := range []string{
		"yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX", "G y MMMM d h:m:s.SSSSSSSSS a O", "yyyy DDD kkmmss SSSSSS ZZZZ", "[g ]K a m s SSSSSS xxxx VV",
	} {
		formatter, _ := NewFormatter(pattern)
		parser, err := NewParser(pattern)
		if err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			want := int64(random.Uint64()) >> (1 + random.IntN(16))
			text := string(formatter.Append(nil, want, z))
			stamp, ok := parser.Parse(text)
			if got, _ := stamp.Instant(z); !ok || got != want {
				t.Fatalf("%q writes %d as %q and reads %d, %t", pattern, want, text, got, ok)
			}
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("yyyy-MM-dd[ HH:mm[:ss.SSS]] XXX", "2024-02-29 13:45 +01:00", int64(0))
	f.Add("G yyMMddDDD h 'o''clock' a z VV O g", "AD 240229060 1 o'clock PM PST UTC GMT+1 60369", int64(math.MinInt64))
	f.Add("EEEE QQQQ F LLL zzzz ZZZZ", "INTERVAL '1 02:03:04.5' DAY TO SECOND", int64(math.MaxInt64))
	z := mustZone(f, "America/St_Johns")
	f.Fuzz(func(t *testing.T, pattern, text string, instant int64) {
		_, _ = ParseTimestamp(text, z, time.Time{})
		_, _ = ParseInterval(text, types.DayTime)
		_, _ = ParseCalendar(text)
		formatter, err := NewFormatter(pattern)
		parser, parserErr := NewParser(pattern)
		if err != nil {
			if parserErr == nil {
				t.Fatalf("%q can be read by, but not written by: %v", pattern, err)
			}
			return
		}
		for _, text := range []string{text, string(formatter.Append(nil, instant, z))} {
			if stamp, ok := parser.Parse(text); ok && (stamp.timeOfDay < 0 || stamp.timeOfDay >= MicrosPerDay) {
				t.Fatalf("%q reads %q as %+v", pattern, text, stamp)
			}
		}
	})
}
