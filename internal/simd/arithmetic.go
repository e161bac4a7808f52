package simd

// The functions in this file wrap on overflow. Each returns a bound on the size of its operands, from
// which the caller can tell, for the whole slice at once, that nothing wrapped. The destination may
// be one of the operands.

// Integer is a signed integer of a column.
type Integer interface {
	int8 | int16 | int32 | int64
}

// Bound is no less than the distance from zero of any value of a slice, and at most about twice the largest.
type Bound = float64

// spread keeps the bits in which x differs from its sign. ORed together, these bound many values.
func spread[T Integer](x T) T { return x ^ T(int64(x)>>63) }

func bound[T Integer](spreads T) Bound { return float64(spreads) + 1 }

// operation names one of the functions below to its assembly.
type operation int

const (
	linear operation = iota
	addScaled
	multiply
)

// Linear sets dst[i] to a[i]*factor + offset.
func Linear[T Integer](dst, a []T, factor, offset T) Bound {
	dst = dst[:len(a)]
	done, spreads, _ := arithmeticFast(linear, dst, a, a, factor, offset)
	for i := done; i < len(a); i++ {
		spreads |= spread(a[i])
		dst[i] = a[i]*factor + offset
	}
	return bound(spreads)
}

// AddScaled sets dst[i] to a[i] + b[i]*factor.
func AddScaled[T Integer](dst, a, b []T, factor T) (boundA, boundB Bound) {
	dst, b = dst[:len(a)], b[:len(a)]
	done, spreadsA, spreadsB := arithmeticFast(addScaled, dst, a, b, factor, 0)
	for i := done; i < len(a); i++ {
		spreadsA |= spread(a[i])
		spreadsB |= spread(b[i])
		dst[i] = a[i] + b[i]*factor
	}
	return bound(spreadsA), bound(spreadsB)
}

// Multiply sets dst[i] to a[i] * b[i].
func Multiply[T Integer](dst, a, b []T) (boundA, boundB Bound) {
	dst, b = dst[:len(a)], b[:len(a)]
	done, spreadsA, spreadsB := arithmeticFast(multiply, dst, a, b, 0, 0)
	for i := done; i < len(a); i++ {
		spreadsA |= spread(a[i])
		spreadsB |= spread(b[i])
		dst[i] = a[i] * b[i]
	}
	return bound(spreadsA), bound(spreadsB)
}
