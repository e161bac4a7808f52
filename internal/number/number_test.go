package number

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestParseInt(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "+8": 8, "\t-17\t": -17, "0000000000000000000007": 7,
		"9223372036854775807": math.MaxInt64, "-9223372036854775808": math.MinInt64,
	} {
		if got, ok := ParseInt[int64](text); !ok || got != want {
			t.Errorf("ParseInt(%q) = %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", " ", "-", "1.0", "1e2", "0x1F", "1_000", "1 2", "128", "-129", "9223372036854775808"} {
		if got, ok := ParseInt[int8](text); ok {
			t.Errorf("ParseInt(%q) = %d", text, got)
		}
	}
}

func TestParseFloat(t *testing.T) {
	for text, want := range map[string]string{
		"1.5d": "1.5", "2F": "2.0", ".5": "0.5", "5.": "5.0", "-0": "-0.0", "\t1e7\n": "1.0E7", "1e999": "Infinity", "0x1p3": "8.0",
		"nan": "NaN", "-NaN": "NaN", "INF": "Infinity", "-infinity": "-Infinity", "5e-324": "4.9E-324", "0.00099": "9.9E-4",
	} {
		if x, ok := ParseFloat64(text); !ok || string(AppendFloat64(nil, x)) != want {
			t.Errorf("ParseFloat64(%q) = %s, %v", text, AppendFloat64(nil, x), ok)
		}
	}
	for _, text := range []string{"", ".", "-", "d", "1dd", "1,5", "1e", "0x1F", "0x1_0p1", "1.2.3", "infd"} {
		if x, ok := ParseFloat64(text); ok {
			t.Errorf("ParseFloat64(%q) = %v", text, x)
		}
	}
}

func TestFloatsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(random.NormFloat64()*1e4, 'f', random.IntN(10), 64), 64)
		for _, x := range []float64{short, math.Float64frombits(random.Uint64() >> 2)} {
			if got, _ := ParseFloat64(string(AppendFloat64(nil, x))); got != x {
				t.Fatalf("%v reads back as %v", x, got)
			}
			if got, _ := ParseFloat32(string(AppendFloat32(nil, float32(x)))); got != float32(x) {
				t.Fatalf("%v reads back as %v", float32(x), got)
			}
		}
	}
}

func TestParseBool(t *testing.T) {
	for text, want := range map[string][2]bool{
		"TRUE": {true, true}, "\ty": {true, true}, "1": {true, true}, "No": {false, true}, "f": {false, true},
		"": {}, "on": {}, "2": {}, "falsehood": {},
	} {
		if value, ok := ParseBool(text); [2]bool{value, ok} != want {
			t.Errorf("ParseBool(%q) = %v, %v", text, value, ok)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	buf := make([]byte, 0, 64)
	if n := testing.AllocsPerRun(10, func() {
		_, _ = ParseInt[int64]("9223372036854775807")
		_, _ = ParseFloat64("1.25e-30")
		_, _ = ParseBool("False")
		x, _ := ParseDecimal("123456789012345678901234.567", 38, 2)
		_ = AppendFloat64(buf, x.Float64(2))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
