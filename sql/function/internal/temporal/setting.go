package temporal

import (
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

// setting is a string argument, such as a pattern, a zone or a unit, that is loaded into a T before
// use. It is nearly always constant. A binder makes one, and each kernel takes a copy.
type setting[T any] struct {
	arg      int
	load     func(string) (T, error)
	constant bool
	text     string // of a constant

	values []T // for each row, or the one of a constant
	known  map[string]T
}

// maxKnownSettings bounds the loaded values that a kernel keeps.
const maxKnownSettings = 1024

// newSetting describes argument arg, or fallback if the call has no such argument. A constant that
// does not load is treated as varying, so that it fails only when a row needs it.
func newSetting[T any](c *function.Call, arg int, fallback string, load func(string) (T, error)) setting[T] {
	s := setting[T]{arg: arg, load: load, constant: arg >= len(c.Args), text: fallback}
	if v := c.Constant(arg, types.String); v != nil {
		s.text = strings.Clone(v.Text(0))
		_, err := load(s.text)
		s.constant = err == nil
	}
	return s
}

// read loads the values of a batch.
func (s *setting[T]) read(f *function.Frame) error {
	if s.constant {
		if s.values != nil {
			return nil
		}
		value, err := s.load(s.text)
		s.values = []T{value}
		return err
	}
	s.values = s.values[:0]
	for i := range f.Rows {
		var value T
		if !f.Skip(i) {
			var err error
			if value, err = s.lookup(f.Args[s.arg].Text(i)); err != nil {
				return err
			}
		}
		s.values = append(s.values, value)
	}
	return nil
}

func (s *setting[T]) lookup(text string) (T, error) {
	if value, ok := s.known[text]; ok {
		return value, nil
	}
	text = strings.Clone(text)
	value, err := s.load(text)
	if err == nil {
		if s.known == nil || len(s.known) == maxKnownSettings {
			s.known = map[string]T{}
		}
		s.known[text] = value
	}
	return value, err
}

// at returns the value for row i of the batch last read. That of a skipped row may be the zero T.
func (s *setting[T]) at(i int) T { return s.values[min(i, len(s.values)-1)] }

// textAt returns the text that the value for row i was loaded from.
func (s *setting[T]) textAt(f *function.Frame, i int) string {
	if s.constant {
		return s.text
	}
	return f.Args[s.arg].Text(i)
}

// scalar makes a call whose kernel is given the setting, read, and the zone of type t.
func (s setting[T]) scalar(
	c *function.Call, t types.Type, sig function.Signature, kernel func(*function.Frame, *setting[T], *datetime.Zone) error,
) *function.Scalar {
	return &function.Scalar{Signature: sig, New: func() function.Kernel {
		own, z := s, zoneOf(c, t)
		return func(f *function.Frame) error {
			if err := own.read(f); err != nil {
				return err
			}
			return kernel(f, &own, z)
		}
	}}
}
