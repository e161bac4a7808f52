// Package exec runs physical plans. A [Runtime] holds what an engine's queries share: CPU tokens
// and the memory budget. Each stage of a query starts once the stages that it needs are done, and
// runs as pipelines of vectorized operators on all the tokens it can get.
package exec

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec/internal/memory"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/function"
)

// defaultBatchRows keeps a batch's few hot columns within the first levels of cache.
const defaultBatchRows = 4096

// Config configures a [Runtime].
type Config struct {
	// Threads is how many goroutines compute at once, over all queries. Zero means GOMAXPROCS.
	Threads int
	// MemoryLimit is the budget in bytes. Zero means half of what the machine or container allows.
	MemoryLimit int64
	Functions   *function.Registry
	// Open opens the tables of decoded plans.
	Open catalog.Opener
	// Poison overwrites freed memory, so that tests catch code that keeps it.
	Poison bool
}

// Options configures one query. The zero value is right for most.
type Options struct {
	BatchRows int
	// Threads, if not zero, is the most workers that one pipeline of the query uses.
	Threads int
	// Profile measures the time of each operator, for [Cursor.Metrics].
	Profile bool
	// Target, if set, takes the result's rows in place of the cursor. The caller commits or aborts it.
	Target catalog.Write
}

// Runtime runs queries. It is safe for concurrent use.
type Runtime struct {
	config Config
	tokens *pipeline.Tokens
	pool   *memory.Pool

	mu      sync.Mutex
	closed  bool
	running map[*query]struct{}
}

var errRuntimeClosed = errors.New("the engine was closed")

// NewRuntime returns a runtime. It starts no goroutine and maps no memory until a query does.
func NewRuntime(config Config) *Runtime {
	config.Threads = cmp.Or(config.Threads, runtime.GOMAXPROCS(0))
	if config.MemoryLimit == 0 {
		config.MemoryLimit = memory.DefaultLimit()
	}
	return &Runtime{
		config: config, tokens: pipeline.NewTokens(config.Threads),
		pool: memory.NewPool(config.MemoryLimit, config.Poison), running: map[*query]struct{}{},
	}
}

// Start runs p in the background until it ends, ctx does, or the cursor is closed.
func (r *Runtime) Start(ctx context.Context, p *physical.Plan, options Options) *Cursor {
	q := newQuery(ctx, r, p, options)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		q.Fail(errRuntimeClosed)
	}
	r.running[q] = struct{}{}
	go func() {
		q.run()
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.running, q)
	}()
	return &Cursor{query: q}
}

// MemoryUsed returns the bytes of the budget that queries hold now.
func (r *Runtime) MemoryUsed() int64 { return r.pool.Used() }

// Reserve counts memory that outlives queries, such as a cached table's, against the budget, if it fits.
func (r *Runtime) Reserve(bytes int64) error { return r.pool.Reserve(bytes) }

// Unreserve reverses Reserve.
func (r *Runtime) Unreserve(bytes int64) { r.pool.Unreserve(bytes) }

// Close cancels the running queries, waits for them, and returns all memory to the system.
func (r *Runtime) Close() {
	r.mu.Lock()
	r.closed = true
	running := slices.Collect(maps.Keys(r.running))
	r.mu.Unlock()
	for _, q := range running {
		q.Fail(errRuntimeClosed)
		<-q.done
	}
	r.pool.Close()
}
