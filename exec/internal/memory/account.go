package memory

import (
	"sync"
	"unsafe"
)

// Account is one operator's share of a pool. It is a vector.Allocator that many goroutines may use.
type Account struct {
	pool *Pool

	mu         sync.Mutex
	blocks     map[*byte][]byte
	used, peak int64
}

// NewAccount returns an empty account.
func (p *Pool) NewAccount() *Account { return &Account{pool: p} }

// Alloc returns at least size bytes of unspecified content. If the budget refuses, it panics with
// a classed error; the goroutine's owner turns that into the query's error.
func (a *Account) Alloc(size int) []byte {
	if size < minBlock {
		words := make([]uint64, (size+7)/8)
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
	}
	block, err := a.pool.get(size)
	if err != nil {
		panic(err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.blocks == nil {
		a.blocks = map[*byte][]byte{}
	}
	a.blocks[&block[0]] = block
	a.used += int64(len(block))
	a.peak = max(a.peak, a.used)
	return block
}

// Free takes back a slice that starts where one from Alloc did.
func (a *Account) Free(buf []byte) {
	a.mu.Lock()
	block, ok := a.blocks[unsafe.SliceData(buf)]
	delete(a.blocks, unsafe.SliceData(buf))
	a.used -= int64(len(block))
	a.mu.Unlock()
	if ok {
		a.pool.put(block)
	}
}

// Release takes back everything. The account may be used again.
func (a *Account) Release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, block := range a.blocks {
		a.pool.put(block)
	}
	a.blocks, a.used = nil, 0
}

// Peak returns the most bytes that the account has held.
func (a *Account) Peak() int64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.peak
}

// Detach moves all that a holds to a new account, to be released from there.
func (a *Account) Detach() *Account {
	a.mu.Lock()
	defer a.mu.Unlock()
	detached := &Account{pool: a.pool, blocks: a.blocks, used: a.used}
	a.blocks, a.used = nil, 0
	return detached
}
