package store

import (
	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// A split is worth having from this many rows or bytes on. Smaller partitions are read together.
const (
	minSplitRows  = 2 << 10
	minSplitBytes = 256 << 10
)

// Shuffle is a sink that divides rows among partitions by the hash of their keys. It stores each
// batch once, grouped by partition, and so needs no buffer for each partition.
type Shuffle struct {
	*Store
	Keys []int // positions in the input; with none, all rows are in one partition
}

// NewWriter implements [pipeline.Sink].
func (s Shuffle) NewWriter(w *pipeline.Worker) pipeline.Operator {
	if len(s.Keys) == 0 {
		return s.Store.NewWriter(w)
	}
	writer := &writer{store: s.Store, worker: w}
	var hasher keys.Hasher
	var selected pipeline.Selected
	var order []int32
	return pipeline.OperatorFunc(func(in *vector.Batch, _ pipeline.Emit) error {
		hashes := hasher.Hash(selected.All(in, s.Keys).Columns)
		order = scratch.Resize(order, in.Rows)
		writer.write(in, order, groupByPartition(order, hashes))
		return nil
	})
}

// groupByPartition sets order to the rows, stably sorted by partition, and returns where each starts.
func groupByPartition(order []int32, hashes []uint64) []int32 {
	var next [keys.Partitions]int32
	for _, hash := range hashes {
		next[keys.Partition(hash)]++
	}
	bounds := make([]int32, keys.Partitions+1)
	for p, count := range next {
		next[p], bounds[p+1] = bounds[p], bounds[p]+count
	}
	for i, hash := range hashes {
		p := keys.Partition(hash)
		order[next[p]] = int32(i)
		next[p]++
	}
	return bounds
}

// Source reads whole partitions of a sealed shuffle. There is always at least one split.
func (s Shuffle) Source(positions []int) pipeline.Source {
	firsts := s.splitPartitions()
	return &source{positions, len(firsts) - 1, func(split int, each func(piece) error) error {
		for _, c := range s.chunks {
			p := piece{c.segment, c.from, c.to}
			if c.bounds != nil {
				p.from, p.to = c.from+int(c.bounds[firsts[split]]), c.from+int(c.bounds[firsts[split+1]])
			}
			if p.from == p.to {
				continue
			}
			if err := each(p); err != nil {
				return err
			}
		}
		return nil
	}}
}

// splitPartitions returns the first partition of each split, and then the number of partitions.
func (s Shuffle) splitPartitions() []int {
	firsts, rows, rowBytes := []int{0}, 0, s.size()/max(s.rows, 1)
	for p := 0; p < keys.Partitions-1 && len(s.Keys) > 0; p++ {
		for _, c := range s.chunks {
			rows += int(c.bounds[p+1] - c.bounds[p])
		}
		if rows >= minSplitRows || rows*rowBytes >= minSplitBytes {
			firsts, rows = append(firsts, p+1), 0
		}
	}
	return append(firsts, keys.Partitions)
}
