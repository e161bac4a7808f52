package datetime

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dates := []int32{math.MinInt32 + 7, math.MaxInt32 - 7}
	for i := range int32(20000) {
		dates = append(dates, i, i-730000, int32(random.Uint32()))
	}
	for _, date := range dates {
		want := time.Unix(int64(date)*86400, 0).UTC()
		year, month, day := Civil(date)
		weekYear, week := ISOWeek(date)
		wantWeekYear, wantWeek := want.ISOWeek()
		back, ok := MakeDate(year, month, day)
		got := [...]int{year, Year(date), month, Month(date), day, MonthDay(date), YearDay(date), (Weekday(date) + 1) % 7, weekYear, week, int(back)}
		if !ok || got != [...]int{
			want.Year(), want.Year(), int(want.Month()), int(want.Month()), want.Day(), want.Day(),
			want.YearDay(), int(want.Weekday()), wantWeekYear, wantWeek, int(date),
		} {
			t.Fatalf("day %d is %v, but its fields are %v", date, want, got)
		}
		if _, ok := MakeDate(year, month, day+1); ok == (want.AddDate(0, 0, 1).Day() == 1) {
			t.Fatalf("the month of %v has the wrong length", want)
		}
	}
}

func TestMulAddDetectsOverflow(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -106751992, -2, -1, 0, 1, 2, 106751991, MicrosPerDay, math.MaxInt64}
	for _, count := range edges {
		for _, unit := range []int64{1, 2, MicrosPerDay, math.MaxInt64} {
			for _, rest := range edges {
				want := big.NewInt(count)
				want.Mul(want, big.NewInt(unit)).Add(want, big.NewInt(rest))
				if got, fits := MulAdd(count, unit, rest); fits != want.IsInt64() || fits && got != want.Int64() {
					t.Errorf("MulAdd(%d, %d, %d) = %d, %t; want %v", count, unit, rest, got, fits, want)
				}
			}
		}
	}
}
