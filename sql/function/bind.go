package function

import "github.com/glintsql/glint/sql/types"

// Bind checks the arguments as [Call.Expect] does, and returns a scalar with no traits.
func (c *Call) Bind(result types.Type, kernel func() Kernel, required int, params ...types.Type) (*Scalar, error) {
	params, err := c.Expect(required, params...)
	if err != nil {
		return nil, err
	}
	return &Scalar{Signature: Signature{params, result}, New: kernel}, nil
}

// Fixed binds calls of one signature, whose parameters past the first required are optional.
func Fixed(result types.Type, traits Traits, kernel func() Kernel, required int, params ...types.Type) Binder[Scalar] {
	return func(c *Call) (*Scalar, error) {
		s, err := c.Bind(result, kernel, required, params...)
		if err == nil {
			s.Traits = traits
		}
		return s, err
	}
}

// Strict refuses a call that would cast any of its first n arguments, other than a bare NULL.
func Strict(n int, bind Binder[Scalar]) Binder[Scalar] {
	return func(c *Call) (*Scalar, error) {
		s, err := bind(c)
		if err != nil {
			return nil, err
		}
		for i, arg := range c.Args[:min(n, len(c.Args))] {
			if arg.Type != s.Params[i] && arg.Type != types.Null {
				return nil, c.Mismatch("argument %d must be %s", i+1, s.Params[i])
			}
		}
		return s, nil
	}
}
