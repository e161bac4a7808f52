package datetime

import "strconv"

// AppendDate appends a date as a cast to a string writes it: yyyy-mm-dd, with a sign before a year
// that is negative or has more digits.
func AppendDate(buf []byte, days int32) []byte {
	year, month, day := Civil(days)
	switch {
	case year < 0:
		buf = appendPadded(append(buf, '-'), uint64(-year), 4)
	case year > 9999:
		buf = appendPadded(append(buf, '+'), uint64(year), 4)
	default:
		buf = appendTwo(appendTwo(buf, year/100), year%100)
	}
	return appendTwo(append(appendTwo(append(buf, '-'), month), '-'), day)
}

// AppendTimestamp appends a local time as a cast to a string writes it: the date, hh:mm:ss, and as
// many digits of a fraction as it needs.
func AppendTimestamp(buf []byte, local int64) []byte {
	micros := TimeOfDay(local)
	seconds := int(micros / MicrosPerSecond)
	buf = appendTwo(append(AppendDate(buf, DateOf(local)), ' '), seconds/3600)
	buf = appendTwo(append(buf, ':'), seconds/60%60)
	buf = appendTwo(append(buf, ':'), seconds%60)
	return appendFraction(buf, uint64(micros%MicrosPerSecond))
}

// appendTwo appends a number below 100 as two digits.
func appendTwo(buf []byte, n int) []byte { return append(buf, '0'+byte(n)/10, '0'+byte(n)%10) }

// appendPadded appends n with zeros before it up to width digits, which is at most 10.
func appendPadded(buf []byte, n uint64, width int) []byte {
	for ; width > 1 && n < uint64(powersOfTen[width-1]); width-- {
		buf = append(buf, '0')
	}
	return strconv.AppendUint(buf, n, 10)
}

// appendFraction appends a point and micros without trailing zeros, or nothing for zero.
func appendFraction(buf []byte, micros uint64) []byte {
	if micros == 0 {
		return buf
	}
	n := int(micros)
	buf = appendTwo(appendTwo(appendTwo(append(buf, '.'), n/10000), n/100%100), n%100)
	for buf[len(buf)-1] == '0' {
		buf = buf[:len(buf)-1]
	}
	return buf
}
