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

// Linear sets dst[i] to a[i]*factor + offset.
func Linear[T Integer](dst, a []T, factor, offset T) Bound {
	var size T
	dst = dst[:len(a)]
	for i, x := range a {
		size |= spread(x)
		dst[i] = x*factor + offset
	}
	return bound(size)
}

// AddScaled sets dst[i] to a[i] + b[i]*factor.
func AddScaled[T Integer](dst, a, b []T, factor T) (boundA, boundB Bound) {
	var sizeA, sizeB T
	dst, b = dst[:len(a)], b[:len(a)]
	for i, x := range a {
		y := b[i]
		sizeA |= spread(x)
		sizeB |= spread(y)
		dst[i] = x + y*factor
	}
	return bound(sizeA), bound(sizeB)
}

// Multiply sets dst[i] to a[i] * b[i].
func Multiply[T Integer](dst, a, b []T) (boundA, boundB Bound) {
	var sizeA, sizeB T
	dst, b = dst[:len(a)], b[:len(a)]
	for i, x := range a {
		y := b[i]
		sizeA |= spread(x)
		sizeB |= spread(y)
		dst[i] = x * y
	}
	return bound(sizeA), bound(sizeB)
}
