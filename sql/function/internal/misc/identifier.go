package misc

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"

	"github.com/glintsql/glint/internal/xorshift"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var identifierFunctions = []function.Function{
	{
		Name: "monotonically_increasing_id", Usage: "monotonically_increasing_id()",
		Doc:      "A bigint that is unique and grows from row to row, with gaps: the number of the input's split times 2^33, plus the row's within it.",
		Examples: []function.Example{{SQL: "monotonically_increasing_id()", Want: "0"}},
		Scalar:   function.Fixed(types.BigInt, volatile, perSplit(countRows), 0),
	},
	{
		Name: "uuid", Usage: "uuid([seed])", Doc: "A random UUID of version 4, as text. It is not fit for secrets.",
		Examples: []function.Example{{SQL: "length(uuid())", Want: "36"}},
		Scalar:   bindUUID,
	},
	{
		Name: "randstr", Usage: "randstr(length[, seed])", Doc: "A random string of a constant number of digits and ASCII letters. It is not fit for secrets.",
		Examples: []function.Example{{SQL: "randstr(5, 0)", Want: "ceV0P"}},
		Scalar:   bindRandomString,
	},
}

var volatile = function.Traits{SeesNulls: true, Total: true, Volatile: true}

// perSplit starts a kernel afresh for each split, so that its values do not depend on which worker reads it.
func perSplit(start func(split int64) function.Kernel) func() function.Kernel {
	return func() function.Kernel {
		var kernel function.Kernel
		var split int
		return func(f *function.Frame) error {
			if kernel == nil || f.Task.Split != split {
				kernel, split = start(int64(f.Task.Split)), f.Task.Split
			}
			return kernel(f)
		}
	}
}

func countRows(split int64) function.Kernel {
	next := split << 33
	return func(f *function.Frame) error {
		out := vector.Values[int64](f.Out)
		for i := range out {
			out[i] = next + int64(i)
		}
		next += int64(f.Rows)
		return nil
	}
}

// constantInteger returns argument i if it is a constant that has been cast to t, and otherwise zero.
func constantInteger(c *function.Call, i int, t types.Type) int64 {
	if value := c.Constant(i, t); value != nil {
		return value.Int64(0)
	}
	return 0
}

func bindUUID(c *function.Call) (*function.Scalar, error) {
	seed := c.Seed
	if len(c.Args) == 1 {
		if arg := c.Args[0]; arg.Const == nil || !arg.Type.IsIntegral() {
			return nil, sqlerr.InvalidParameterValue.New("the seed of `uuid` must be a constant integer")
		}
		seed = constantInteger(c, 0, types.BigInt)
	}
	return function.Fixed(types.String, volatile, perSplit(func(split int64) function.Kernel {
		var key [32]byte
		binary.BigEndian.PutUint64(key[:], uint64(seed))
		binary.BigEndian.PutUint64(key[8:], uint64(split))
		random := rand.NewChaCha8(key)
		return chars.Builder(func(buf []byte, _ *function.Frame, _ int) ([]byte, error) {
			var id [16]byte
			_, err := random.Read(id[:])
			id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // the version and the variant
			for _, group := range [][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
				buf = append(hex.AppendEncode(buf, group), '-')
			}
			return hex.AppendEncode(buf, id[10:]), err
		}).Kernel
	}), 0, types.BigInt)(c)
}

func bindRandomString(c *function.Call) (*function.Scalar, error) {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for _, arg := range c.Args {
		if arg.Const == nil {
			return nil, c.Mismatch("it takes constants")
		}
	}
	length, seed := constantInteger(c, 0, types.Int), c.Seed
	if length < 0 {
		return nil, sqlerr.InvalidParameterValue.New("the length of `randstr` cannot be negative")
	}
	if err := chars.CheckSize(length); err != nil {
		return nil, err
	}
	if len(c.Args) > 1 {
		seed = constantInteger(c, 1, types.BigInt)
	}
	return function.Fixed(types.String, volatile, perSplit(func(split int64) function.Kernel {
		random := xorshift.New(seed + split)
		return chars.Builder(func(buf []byte, _ *function.Frame, _ int) ([]byte, error) {
			for range length {
				n := int(int32(random.Bits(32))) % len(alphabet)
				buf = append(buf, alphabet[max(n, -n)])
			}
			return buf, nil
		}).Kernel
	}), 1, types.Int, types.BigInt)(c)
}
