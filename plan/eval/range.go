package eval

import (
	"math"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/vector"
)

var (
	comparisons = map[string]catalog.Op{
		"=": catalog.In, "in": catalog.In,
		"<": catalog.Less, "<=": catalog.LessOrEqual, ">": catalog.Greater, ">=": catalog.GreaterOrEqual,
		"isnull": catalog.IsNull, "isnotnull": catalog.IsNotNull,
	}
	mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
)

// AsPredicate recognizes a test of a bare column against literals. It leaves the predicate's Column unset.
func AsPredicate(e *plan.Expr) (column plan.ColumnID, p catalog.Predicate, ok bool) {
	name, args := e.Name, e.Args
	if len(args) == 2 && args[0].Kind == plan.LiteralExpr {
		name, args = mirrored[name], []*plan.Expr{args[1], args[0]}
	}
	if p.Op, ok = comparisons[name]; !ok || e.Kind != plan.CallExpr || args[0].Kind != plan.ColumnExpr {
		return 0, p, false
	}
	if len(args) > 1 {
		p.Values = vector.New(args[0].Type, 0)
	}
	for _, arg := range args[1:] {
		if arg.Kind != plan.LiteralExpr || arg.Type != args[0].Type || arg.Value.IsNull(0) {
			return 0, p, false
		}
		p.Values.Append(arg.Value)
	}
	return args[0].ID, p, true
}

type bounds struct{ lo, hi int64 }

// integerRange recognizes a conjunction that confines one column, stored as integers, to a range.
func integerRange(e *plan.Expr) (b bounds, ok bool) {
	b = bounds{math.MinInt64, math.MaxInt64}
	for _, term := range e.Terms(plan.AndExpr) {
		_, p, ok := AsPredicate(term)
		if !ok || p.Values == nil || p.Values.Len() != 1 || !p.Values.Layout().IsInteger() {
			return b, false
		}
		switch x := p.Values.Int64(0); {
		case x == math.MinInt64 || x == math.MaxInt64:
			return b, false
		case p.Op == catalog.In:
			b = bounds{max(b.lo, x), min(b.hi, x)}
		case p.Op == catalog.Less:
			b.hi = min(b.hi, x-1)
		case p.Op == catalog.LessOrEqual:
			b.hi = min(b.hi, x)
		case p.Op == catalog.Greater:
			b.lo = max(b.lo, x+1)
		default:
			b.lo = max(b.lo, x)
		}
	}
	return b, true
}

// rangeTest goes from values to a selection in one pass, with no booleans in between.
type rangeTest struct {
	truth
	perEntry *perEntry
	bounds
}

func (n *rangeTest) selectRows() ([]int32, error) {
	coded, err := n.perEntry.coded()
	if err != nil {
		return nil, err
	}
	if coded != nil {
		return n.selectTrue(coded), nil
	}
	v, err := n.perEntry.input.eval()
	if err != nil {
		return nil, err
	}
	v = v.Flat()
	n.rows = scratch.Resize(n.rows, v.Len())
	switch {
	case v.Layout() == vector.Int64Layout:
		return scratch.DropMasked(simd.SelectRange(n.rows, vector.Values[int64](v), n.lo, n.hi), v.Nulls()), nil
	case v.Layout() == vector.Int32Layout && n.lo <= math.MaxInt32 && n.hi >= math.MinInt32:
		lo, hi := int32(max(n.lo, math.MinInt32)), int32(min(n.hi, math.MaxInt32))
		return scratch.DropMasked(simd.SelectRange(n.rows, vector.Values[int32](v), lo, hi), v.Nulls()), nil
	}
	if v, err = n.perEntry.direct.eval(); err != nil {
		return nil, err
	}
	return n.selectTrue(v), nil
}
