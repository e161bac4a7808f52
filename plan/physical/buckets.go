package physical

import (
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
)

// readByBucket reports whether n's rows with equal keys can be had in one split, because the keys
// include the bucket columns of the table that n streams from. If so it has that table read by bucket.
func readByBucket(n *Node, keys []*plan.Expr) bool {
	switch op := n.Op.(type) {
	case *Filter, *Generate:
		return readByBucket(n.Inputs[0], keys)
	case *Probe:
		return !op.GivesBuiltRows() && readByBucket(n.Inputs[0], keys)
	case *Project:
		var inputs []*plan.Expr
		for i, c := range n.Output {
			if slices.ContainsFunc(keys, c.Ref().Equal) {
				inputs = append(inputs, op.Rows[0][i])
			}
		}
		return len(op.Rows) == 1 && readByBucket(n.Inputs[0], inputs)
	case *Scan:
		table, ok := op.Table.(catalog.Bucketed)
		if !ok || table.Layout().Buckets == 0 {
			return false
		}
		op.ByBucket = !slices.ContainsFunc(table.Layout().BucketBy, func(ordinal int) bool {
			at := slices.Index(op.Ordinals, ordinal)
			return at < 0 || !slices.ContainsFunc(keys, op.Columns[at].Ref().Equal)
		})
		return op.ByBucket
	default:
		return false
	}
}
