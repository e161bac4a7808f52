package function

import (
	"strings"

	"github.com/glintsql/glint/sql/types"
)

// Overloads binds a call to the one of several fixed signatures that takes the most arguments as
// they are and can coerce the rest. The earliest wins a tie.
func Overloads(overloads ...*Scalar) Binder[Scalar] {
	return func(c *Call) (*Scalar, error) {
		var best *Scalar
		var accepted []string
		bestScore, least, most := -1, Variadic, 0
		for _, o := range overloads {
			least, most = min(least, len(o.Params)), max(most, len(o.Params))
			if score := matchScore(c.Args, o.Params); score > bestScore {
				best, bestScore = o, score
			}
		}
		if best != nil {
			return best, nil
		}
		for _, o := range overloads {
			if len(o.Params) == len(c.Args) {
				accepted = append(accepted, typeList(o.Params))
			}
		}
		if err := c.CheckArity(least, most); err != nil {
			return nil, err
		}
		return nil, c.Mismatch("it takes %s", strings.Join(accepted, " or "))
	}
}

// matchScore counts the arguments that need no cast, or returns -1 if one cannot be passed at all.
func matchScore(args []Arg, params []types.Type) int {
	if len(args) != len(params) {
		return -1
	}
	score := 0
	for i, arg := range args {
		switch {
		case arg.Arity > 0 || !types.Coercible(arg.Type, params[i]):
			return -1
		case arg.Type == params[i]:
			score++
		}
	}
	return score
}

// Try returns the try_ form of a function: a row that fails gives NULL.
func Try(bind Binder[Scalar]) Binder[Scalar] {
	return func(c *Call) (*Scalar, error) {
		s, err := bind(c)
		if err != nil {
			return nil, err
		}
		lenient := *s
		lenient.Lenient, lenient.Total = true, true
		return &lenient, nil
	}
}
