package parquet

import (
	"container/list"
	"sync"

	"github.com/glintsql/glint/storage/files"
)

// DefaultCacheBytes is the memory that a [FooterCache] takes unless it is told otherwise.
const DefaultCacheBytes = 64 << 20

// FooterCache keeps the metadata of the files that were opened last, and never any of their rows.
// A file whose size or modification time has changed is read again. The zero value is ready for use,
// and it is safe for concurrent use.
type FooterCache struct {
	// MaxBytes bounds the estimated memory of the footers. Zero means DefaultCacheBytes.
	MaxBytes int64

	mu     sync.Mutex
	bytes  int64
	recent list.List // of cached, the last used first
	byPath map[string]*list.Element
}

type cached struct {
	file   files.File
	footer *footer
}

func (c *FooterCache) get(f files.File) *footer {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.byPath[f.Path]
	if !ok {
		return nil
	}
	entry := element.Value.(cached)
	if entry.file.Size != f.Size || !entry.file.ModTime.Equal(f.ModTime) {
		return nil
	}
	c.recent.MoveToFront(element)
	return entry.footer
}

func (c *FooterCache) put(f files.File, footer *footer) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if stale, ok := c.byPath[f.Path]; ok {
		c.remove(stale)
	}
	limit := c.MaxBytes
	if limit == 0 {
		limit = DefaultCacheBytes
	}
	if footer.memory > limit {
		return
	}
	if c.byPath == nil {
		c.byPath = map[string]*list.Element{}
	}
	c.byPath[f.Path] = c.recent.PushFront(cached{f, footer})
	for c.bytes += footer.memory; c.bytes > limit; {
		c.remove(c.recent.Back())
	}
}

func (c *FooterCache) remove(element *list.Element) {
	entry := c.recent.Remove(element).(cached)
	delete(c.byPath, entry.file.Path)
	c.bytes -= entry.footer.memory
}
