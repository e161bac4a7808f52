// Package parallel shares the work of opening a table among goroutines.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// Do does jobs 0 up to n on some goroutines, until one fails or panics.
func Do(ctx context.Context, workers, n int, job func(worker, i int) error) error {
	var next atomic.Int64
	group, running := errgroup.WithContext(ctx)
	for worker := range min(workers, n) {
		group.Go(func() (err error) {
			defer func() {
				if recovered := recover(); recovered != nil {
					err = sqlerr.FromPanic(recovered, debug.Stack())
				}
			}()
			for i := int(next.Add(1) - 1); i < n && err == nil && running.Err() == nil; i = int(next.Add(1) - 1) {
				err = job(worker, i)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || ctx.Err() == nil {
		return err
	}
	return sqlerr.Canceled.New("reading files: %w", ctx.Err())
}

// Survey returns what read finds in each file, and keeps that in the cache under key. It gives each
// large file all the threads in turn, and then shares the others among them. Zero threads means GOMAXPROCS.
func Survey[V any](ctx context.Context, threads int, list []files.File, cache *files.Cache[*V], key string,
	read func(f files.File, threads int) (found *V, memory int64, err error),
) ([]*V, error) {
	found := make([]*V, len(list))
	survey := func(i, threads int) error {
		v, memory, err := read(list[i], threads)
		if found[i] = v; err == nil {
			cache.Put(list[i], key, v, memory+int64(len(key)))
		}
		return err
	}
	threads = cmp.Or(threads, runtime.GOMAXPROCS(0))
	var total int64
	var pending, small []int
	for i, f := range list {
		if found[i] = cache.Get(f, key); found[i] == nil {
			pending, total = append(pending, i), total+f.Size
		}
	}
	for _, i := range pending {
		if list[i].Size*int64(threads) <= total {
			small = append(small, i)
		} else if err := survey(i, threads); err != nil {
			return nil, err
		}
	}
	return found, Do(ctx, threads, len(small), func(_, i int) error { return survey(small[i], 1) })
}
