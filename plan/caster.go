package plan

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

// Caster returns the kernel of a cast, for one goroutine that converts values outside any plan.
func (c *Context) Caster(from, to types.Type) (*function.Instance, error) {
	s, err := c.Rebind(&Expr{Kind: CallExpr, Name: "cast", Type: to, Args: []*Expr{Column{Type: from}.Ref()}})
	if err != nil {
		return nil, err
	}
	return s.Instantiate(nil), nil
}
