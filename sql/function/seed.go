package function

import (
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// SeedAt returns the seed that argument i gives, if there is one, or else the call's own. NULL is zero.
func (c *Call) SeedAt(i int) (int64, error) {
	if i >= len(c.Args) {
		return c.Seed, nil
	}
	switch arg := c.Args[i]; {
	case arg.Const == nil:
		return 0, sqlerr.SeedExpressionIsUnfoldable.New("the seed of `%s` must be a constant", c.Name)
	case arg.Type != types.Int && arg.Type != types.BigInt && arg.Type != types.Null:
		return 0, c.Mismatch("the seed must be an int or a bigint")
	case arg.Const.IsNull(0):
		return 0, nil
	default:
		return arg.Const.Int64(0), nil
	}
}
