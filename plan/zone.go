package plan

import (
	"cmp"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
)

// InZone makes the calls that are bound from now until restore run in the named time zone, wherever
// they are evaluated. That is how a view or a function keeps the zone that it was created in.
func (c *Context) InZone(name string) (restore func(), err error) {
	env, err := c.envIn(name)
	if err != nil {
		return nil, err
	}
	previous, session := c.Env, c.session
	c.Env, c.session = env, cmp.Or(session, previous)
	return func() { c.Env, c.session = previous, session }, nil
}

// envIn returns c's Env with another time zone, unless the name is empty.
func (c *Context) envIn(zone string) (*function.Env, error) {
	if zone == "" || zone == c.Env.TimeZone {
		return c.Env, nil
	}
	location, err := datetime.LoadZone(zone)
	if err != nil {
		return nil, err
	}
	env := *c.Env
	env.OuterZone, env.TimeZone, env.Location = cmp.Or(env.OuterZone, env.TimeZone), zone, location
	return &env, nil
}
