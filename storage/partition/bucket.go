package partition

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/sparkhash"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// maxKeys bounds the combinations of values whose buckets are worked out for a scan.
const maxKeys = 4096

var bucketInName = regexp.MustCompile(`^.*_(\d+)(?:\..*)?$`)

// BucketOf returns the bucket in a file's name, where Spark puts it, or NoBucket.
func BucketOf(name string) int {
	if m := bucketInName.FindStringSubmatch(name); m != nil {
		if bucket, err := strconv.Atoi(m[1]); err == nil {
			return bucket
		}
	}
	return NoBucket
}

// bucketRows sets buckets[i] to the bucket, among count, of row i of the flat keys.
func bucketRows(buckets []int32, keys []*vector.Vector, count int) {
	sparkhash.Murmur3.Rows(buckets, keys)
	for i, hash := range buckets {
		if buckets[i] = hash % int32(count); buckets[i] < 0 {
			buckets[i] += int32(count)
		}
	}
}

// wantedBuckets returns the only buckets in which the predicates can hold, or nil for all.
func wantedBuckets(schema types.Schema, layout catalog.Layout, predicates []catalog.Predicate) map[int]bool {
	if layout.Buckets == 0 {
		return nil
	}
	choices, rows := make([]*vector.Vector, len(layout.BucketBy)), 1
	for i, column := range layout.BucketBy {
		p := slices.IndexFunc(predicates, func(p catalog.Predicate) bool {
			return p.Column == column && (p.Op == catalog.In || p.Op == catalog.IsNull)
		})
		// Floating-point values that are equal have not always had one hash.
		t := schema[column].Type
		if p < 0 || t.IsFloating() || t.IsNested() {
			return nil
		}
		if choices[i] = predicates[p].Values; choices[i] == nil {
			choices[i] = vector.Null(t)
		}
		if rows *= choices[i].Len(); rows > maxKeys {
			return nil
		}
	}
	keys, stride := make([]*vector.Vector, len(choices)), 1
	for i, values := range choices {
		keys[i] = vector.New(values.Type(), 0)
		for row := range rows {
			keys[i].AppendRow(values, row/stride%values.Len())
		}
		stride *= values.Len()
	}
	buckets, wanted := make([]int32, rows), map[int]bool{}
	bucketRows(buckets, keys, layout.Buckets)
	for _, bucket := range buckets {
		wanted[int(bucket)] = true
	}
	return wanted
}
