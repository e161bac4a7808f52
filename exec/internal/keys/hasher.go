// Package keys hashes and compares the key columns of joins, groups and shuffles, a batch at a time.
package keys

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/vector"
)

// Hasher hashes rows of key columns. The zero value is ready for use.
type Hasher struct {
	hashes, next []uint64
	columns      []entryHashes
}

// entryHashes keeps the hashes of a dictionary's entries.
type entryHashes struct {
	use    eval.DictionaryUse
	hashes []uint64
}

// Hash returns a hash for each row of one or more columns. It is valid until the next call.
func (h *Hasher) Hash(columns []*vector.Vector) []uint64 {
	rows := columns[0].Len()
	h.hashes, h.columns = scratch.Resize(h.hashes, rows), scratch.Resize(h.columns, len(columns))
	h.columns[0].hash(h.hashes, columns[0])
	for c, column := range columns[1:] {
		h.next = scratch.Resize(h.next, rows)
		h.columns[c+1].hash(h.next, column)
		for i, next := range h.next {
			h.hashes[i] = vector.CombineHashes(h.hashes[i], next)
		}
	}
	return h.hashes
}

func (e *entryHashes) hash(hashes []uint64, v *vector.Vector) {
	if dictionary, codes := v.Dictionary(); dictionary != nil && !v.Layout().IsInteger() {
		byEntry, fresh := e.use.Observe(dictionary, len(codes))
		if fresh {
			e.hashes = scratch.Resize(e.hashes, dictionary.Len())
			vector.Hash(e.hashes, dictionary)
		}
		if byEntry {
			simd.Gather(hashes, e.hashes, codes)
			return
		}
	}
	vector.Hash(hashes, v)
}

// Partitions is the number of parts into which shuffles divide their rows.
const Partitions = 64

// Partition returns a hash's part. It uses other bits than hash tables do, which take the top ones.
func Partition(hash uint64) int { return int(hash >> 26 % Partitions) }
