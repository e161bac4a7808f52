package numeric

import "math"

// The functions in this file mend those of package math where a user would see the difference.

// log10 is exact for powers of ten, so that its floor counts digits.
func log10(x float64) float64 {
	log := math.Log(x) * (1 / math.Ln10)
	if whole := math.RoundToEven(log); math.Abs(log-whole) < 1e-12 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

// nearOverflow is a little less than the x at which exp(x) overflows, though half of it would not.
const nearOverflow = 700

func cosh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		root := math.Exp(math.Abs(x) / 2)
		return root / 2 * root
	}
	return math.Cosh(x)
}

func sinh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		return math.Copysign(cosh(x), x)
	}
	return math.Sinh(x)
}

// pow follows Java in that one to an undefined or infinite power is undefined.
func pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case math.IsNaN(y) || math.IsInf(y, 0) && math.Abs(x) == 1:
		return math.NaN()
	case y == math.Trunc(y) && math.Abs(y) <= math.MaxInt32:
		if power := wholePower(x, int(y)); 1e-280 < math.Abs(power) && math.Abs(power) < 1e280 {
			return power
		}
	}
	return math.Pow(x, y)
}

// extended is a number of twice a double's precision: the sum of a double and a far smaller one.
type extended struct{ high, low float64 }

func (a extended) mul(b extended) extended {
	product := float64(a.high * b.high)
	rest := math.FMA(a.high, b.high, -product) + (a.high*b.low + a.low*b.high)
	high := product + rest
	return extended{high, rest - (high - product)}
}

// wholePower squares and multiplies with digits to spare; math.Pow loses some at each step. It is
// not reliable near overflow or underflow.
func wholePower(x float64, n int) float64 {
	power, square := extended{high: 1}, extended{high: x}
	for rest := max(n, -n); rest > 0; rest, square = rest/2, square.mul(square) {
		if rest%2 == 1 {
			power = power.mul(square)
		}
	}
	if n >= 0 {
		return power.high
	}
	inverse := 1 / power.high
	return inverse - inverse*(math.FMA(inverse, power.high, -1)+inverse*power.low)
}
