package pattern

import "strings"

// maxCached bounds the patterns that one kernel keeps.
const maxCached = 256

// cache keeps what was compiled from the texts that one kernel has met.
type cache[T any] struct {
	compile  func(string) (*T, error)
	lastText string
	last     *T
	entries  map[string]*T
}

// get compiles text unless that was done before. It does not keep text's memory.
func (c *cache[T]) get(text string) (*T, error) {
	if c.last != nil && text == c.lastText {
		return c.last, nil
	}
	text = strings.Clone(text)
	compiled := c.entries[text]
	if compiled == nil {
		var err error
		if compiled, err = c.compile(text); err != nil {
			return nil, err
		}
		if c.entries == nil || len(c.entries) == maxCached {
			c.entries = map[string]*T{}
		}
		c.entries[text] = compiled
	}
	c.lastText, c.last = text, compiled
	return compiled, nil
}
