package collection

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// mapMaker binds a call that makes new keys, and checks those. The kernel gives packed lists,
// whose struct vector is not an argument's.
func mapMaker(c *function.Call, result types.Type, traits function.Traits, kernel func() function.Kernel, params ...types.Type) (*function.Scalar, error) {
	if result.Key().Contains(types.MapKind) {
		return nil, c.Mismatch("a map's key cannot hold a map")
	}
	checked := func() function.Kernel {
		build, keys := kernel(), keyChecker{env: c.Env}
		return func(f *function.Frame) error {
			if err := build(f); err != nil {
				return err
			}
			return keys.check(f.Out)
		}
	}
	return scalar(result, traits, checked, params...), nil
}

type keyChecker struct {
	duplicates
	env        *function.Env
	normalized vector.Vector
}

// check turns a key of -0.0 into 0.0, and refuses NULL keys and repeated ones.
func (k *keyChecker) check(maps *vector.Vector) error {
	if keysOf(maps).Type().IsFloating() {
		maps.Elements().BorrowField(0, k.normalize(keysOf(maps)))
	}
	keys := keysOf(maps)
	for e, first := range k.firsts(keyLists(maps)) {
		if keys.IsNull(e) {
			return sqlerr.NullMapKey.New("a map's key cannot be NULL")
		}
		if int(first) != e {
			return k.errRepeated(keys.Row(e))
		}
	}
	return nil
}

func (k *keyChecker) normalize(keys *vector.Vector) *vector.Vector {
	k.normalized.Reset(keys.Type(), 0)
	if k.normalized.Append(keys); keys.Type() == types.Float {
		dropSignOfZero(vector.Values[float32](&k.normalized))
	} else {
		dropSignOfZero(vector.Values[float64](&k.normalized))
	}
	return &k.normalized
}

func dropSignOfZero[T float32 | float64](values []T) {
	for i, x := range values {
		if x == 0 {
			values[i] = 0
		}
	}
}

func (k *keyChecker) errRepeated(key *vector.Vector) error {
	toText, err := cast.To(types.String)(&function.Call{Name: "cast", Args: []function.Arg{{Type: key.Type()}}, Env: k.env})
	if err != nil {
		return err
	}
	text, err := toText.Instantiate(nil).Call(1, key)
	if err != nil {
		return err
	}
	return sqlerr.DuplicatedMapKey.New("a map would have the key %.100q twice", text.Text(0))
}
