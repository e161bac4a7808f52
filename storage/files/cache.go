package files

import (
	"container/list"
	"sync"
)

// DefaultCacheBytes is the memory that a [Cache] takes unless it is told otherwise.
const DefaultCacheBytes = 64 << 20

// Cache keeps what was learned of the files that were opened last. It forgets a file whose size or
// modification time has changed. The zero value is ready for use, a nil one keeps nothing, and it
// is safe for concurrent use.
type Cache[V any] struct {
	// MaxBytes bounds the estimated memory of the values. Zero means DefaultCacheBytes.
	MaxBytes int64

	mu      sync.Mutex
	bytes   int64
	recent  list.List // of cached, the last used first
	entries map[cacheKey]*list.Element
}

type cacheKey struct{ path, options string }

type cached[V any] struct {
	key   cacheKey
	file  File
	value V
	bytes int64
}

// Get returns what was put for a file and the options that it was read with, or else the zero value.
func (c *Cache[V]) Get(f File, options string) (value V) {
	if c == nil {
		return value
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.entries[cacheKey{f.Path, options}]
	if !ok {
		return value
	}
	entry := element.Value.(cached[V])
	if entry.file.Size != f.Size || !entry.file.ModTime.Equal(f.ModTime) {
		return value
	}
	c.recent.MoveToFront(element)
	return entry.value
}

// Put keeps a value that takes about the given bytes.
func (c *Cache[V]) Put(f File, options string, value V, bytes int64) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cacheKey{f.Path, options}
	if stale, ok := c.entries[key]; ok {
		c.remove(stale)
	}
	limit := c.MaxBytes
	if limit == 0 {
		limit = DefaultCacheBytes
	}
	if bytes > limit {
		return
	}
	if c.entries == nil {
		c.entries = map[cacheKey]*list.Element{}
	}
	c.entries[key] = c.recent.PushFront(cached[V]{key, f, value, bytes})
	for c.bytes += bytes; c.bytes > limit; {
		c.remove(c.recent.Back())
	}
}

func (c *Cache[V]) remove(element *list.Element) {
	entry := c.recent.Remove(element).(cached[V])
	delete(c.entries, entry.key)
	c.bytes -= entry.bytes
}
