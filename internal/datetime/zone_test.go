package datetime

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

func mustZone(tb testing.TB, name string) *Zone {
	tb.Helper()
	location, err := LoadZone(name)
	if err != nil {
		tb.Fatal(err)
	}
	return NewZone(location)
}

func TestLoadZoneNormalizesNames(t *testing.T) {
	for name, want := range map[string]string{
		"UTC": "UTC", "Z": "Z", "-00:00": "Z", "GMT+0": "GMT", "+1": "+01:00", "-0330": "-03:30", "UT+1:5": "UT+01:05",
		"+013015": "+01:30:15", "PST": "America/Los_Angeles", "EST": "-05:00", "Etc/GMT+3": "Etc/GMT+3",
	} {
		if got := mustZone(t, name).Location().String(); got != want {
			t.Errorf("%s is called %s, want %s", name, got, want)
		}
	}
}

func TestLoadZoneRefusesWhatIsNoZone(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "posix/UTC", "utc", "Europe", "Etc/../UTC", "/UTC", "+18:01", "+130", "+1:60", "GMT+"} {
		if _, err := LoadZone(name); !errors.Is(err, sqlerr.InvalidTimezone) {
			t.Errorf("LoadZone(%q) gives %v", name, err)
		}
	}
}

func TestZoneAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Europe/Dublin", "-03:30"} {
		z := mustZone(t, name)
		instants := []int64{math.MinInt64 + 2*MicrosPerDay, math.MaxInt64 - 2*MicrosPerDay}
		for i := range int64(3000) {
			leapYearsEnd := time.Date(2040, 12, 29, 0, 0, 0, 0, time.UTC).UnixMicro()
			instants = append(instants, random.Int64N(1e16)-4e15, leapYearsEnd+i*MicrosPerHour)
		}
		for _, instant := range instants {
			_, seconds := time.UnixMicro(instant).In(z.Location()).Zone()
			offset := z.Offset(instant)
			if offset != int64(seconds)*MicrosPerSecond {
				t.Fatalf("%s at %d has offset %d, want %d s", name, instant, offset, seconds)
			}
			first := z.ToUTC(instant + offset)
			if first > instant || z.ToLocal(first) != instant+offset || z.ToUTCKeeping(instant+offset, offset) != instant {
				t.Fatalf("%s at %d comes back from local time as %d", name, instant, first)
			}
		}
	}
}

func TestGapsMoveForwardAndOverlapsComeFirst(t *testing.T) {
	for _, c := range []struct{ zone, local, utc string }{
		{"America/New_York", "2024-03-10 02:30:00", "2024-03-10 07:30:00"},
		{"America/New_York", "2024-11-03 01:30:00", "2024-11-03 05:30:00"},
		{"America/New_York", "2024-11-03 02:00:00", "2024-11-03 07:00:00"},
		{"Europe/Paris", "2024-03-31 02:00:00", "2024-03-31 01:00:00"},
		{"Europe/Paris", "2024-10-27 02:00:00", "2024-10-27 00:00:00"},
		{"Pacific/Apia", "2011-12-30 12:00:00", "2011-12-30 22:00:00"},
	} {
		instant, _ := ParseTimestamp(c.local, mustZone(t, c.zone), time.Time{})
		if got := string(AppendTimestamp(nil, instant)); got != c.utc {
			t.Errorf("%s in %s is %s, want %s", c.local, c.zone, got, c.utc)
		}
	}
}
