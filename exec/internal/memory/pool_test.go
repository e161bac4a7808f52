package memory

import (
	"errors"
	"testing"

	"github.com/glintsql/glint/sql/sqlerr"
)

func TestFreedBlocksArePoisonedAndReused(t *testing.T) {
	pool := NewPool(1<<20, true)
	defer pool.Close()
	account := pool.NewAccount()
	first := account.Alloc(minBlock + 1)
	first[7] = 1
	if account.Free(first[:1]); pool.Used() != 0 || first[7] != poison {
		t.Errorf("after Free, %d bytes are in use and the block holds %d", pool.Used(), first[7])
	}
	if second := account.Alloc(2 * minBlock); &second[0] != &first[0] {
		t.Error("a block of the same size was not reused")
	}
	if account.Release(); pool.Used() != 0 || account.Peak() != 2*minBlock {
		t.Errorf("after Release, %d bytes are in use, and the peak was %d", pool.Used(), account.Peak())
	}
}

func TestTheLimitCoversBlocksInUseAndResidentFreeOnes(t *testing.T) {
	const limit = 8 * minBlock
	pool := NewPool(limit, false)
	defer pool.Close()
	account := pool.NewAccount()
	defer account.Release()
	account.Free(account.Alloc(limit))
	if account.Alloc(limit / 2); pool.used+pool.warmBytes > limit {
		t.Errorf("%d bytes are in use and %d more resident", pool.used, pool.warmBytes)
	}
	defer func() {
		if err := sqlerr.FromPanic(recover(), nil); !errors.Is(err, sqlerr.UnableToAcquireMemory) {
			t.Errorf("past the limit: %v", err)
		}
	}()
	account.Alloc(limit)
}
