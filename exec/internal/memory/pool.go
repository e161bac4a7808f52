// Package memory hands out the engine's large, pointer-free buffers. They are mapped outside the
// Go heap, so the collector neither scans them nor doubles them, and are counted against one budget.
package memory

import (
	"math/bits"
	"sync"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

const (
	// minBlock is the smallest block. Smaller buffers come from the Go heap and are not counted.
	minBlock = 4 << 10
	// idleTime is how long free blocks stay resident after the last one in use came back.
	idleTime = 5 * time.Second
	poison   = 0xa5
)

// Pool is an engine's budget and its free blocks, whose sizes are powers of two.
type Pool struct {
	limit  int64
	poison bool

	mu             sync.Mutex
	used, reserved int64
	// warm blocks are resident, and count against the limit until they are made cold.
	warm, cold [bits.UintSize][][]byte
	warmBytes  int64
	idle       *time.Timer
}

// NewPool returns a pool of limit bytes. With poison set it overwrites each block that is freed,
// so that tests catch code that keeps one.
func NewPool(limit int64, poison bool) *Pool { return &Pool{limit: limit, poison: poison} }

// Used returns the bytes of the blocks that are handed out.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

func (p *Pool) get(size int) ([]byte, error) {
	class := bits.Len(uint(size - 1))
	bytes := int64(1) << class
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.admit(bytes); err != nil {
		return nil, err
	}
	block := pop(&p.warm[class])
	if block != nil {
		p.warmBytes -= bytes
	} else {
		p.cool(p.free() - bytes)
		block = pop(&p.cold[class])
	}
	if block == nil {
		var err error
		if block, err = mapPages(int(bytes)); err != nil {
			return nil, sqlerr.UnableToAcquireMemory.New("the system refused %d bytes: %w", bytes, err)
		}
	}
	p.used += bytes
	return block, nil
}

func pop(blocks *[][]byte) (block []byte) {
	if n := len(*blocks); n > 0 {
		block, *blocks = (*blocks)[n-1], (*blocks)[:n-1]
	}
	return block
}

func (p *Pool) put(block []byte) {
	if p.poison {
		block[0] = poison
		for done := 1; done < len(block); done *= 2 {
			copy(block[done:], block[:done])
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	class := bits.Len(uint(len(block) - 1))
	p.warm[class] = append(p.warm[class], block)
	p.warmBytes += int64(len(block))
	if p.used -= int64(len(block)); p.used > 0 {
		return
	}
	if p.idle == nil {
		p.idle = time.AfterFunc(idleTime, p.coolIfIdle)
	}
	p.idle.Reset(idleTime)
}

func (p *Pool) coolIfIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.used == 0 {
		p.cool(0)
	}
}

// cool gives free blocks' pages back to the system, the largest first, until at most keep bytes are
// warm. The blocks stay mapped.
func (p *Pool) cool(keep int64) {
	for class := len(p.warm) - 1; class >= 0 && p.warmBytes > keep; class-- {
		for len(p.warm[class]) > 0 && p.warmBytes > keep {
			block := pop(&p.warm[class])
			p.warmBytes -= int64(len(block))
			if releasePages(block) {
				p.cold[class] = append(p.cold[class], block)
			}
		}
	}
}

// Close unmaps the free blocks. No account may be open.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle != nil {
		p.idle.Stop()
	}
	for class := range p.warm {
		for _, block := range append(p.warm[class], p.cold[class]...) {
			unmapPages(block)
		}
		p.warm[class], p.cold[class], p.warmBytes = nil, nil, 0
	}
}

// Reserve counts bytes that are held elsewhere against the limit, if they fit.
func (p *Pool) Reserve(bytes int64) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.admit(bytes); err != nil {
		return err
	}
	p.reserved += bytes
	p.cool(p.free())
	return nil
}

// Unreserve reverses Reserve.
func (p *Pool) Unreserve(bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reserved -= bytes
}

func (p *Pool) free() int64 { return p.limit - p.used - p.reserved }

func (p *Pool) admit(bytes int64) error {
	if bytes < 0 || bytes > p.free() {
		return sqlerr.UnableToAcquireMemory.New("the query needs %d more bytes, and %d of the memory limit of %d are in use",
			uint64(bytes), p.used+p.reserved, p.limit)
	}
	return nil
}
