package eval

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/vector"
)

// predicate finds the rows of its scope for which a condition is true.
type predicate interface {
	selectRows() ([]int32, error)
}

// Terms splits a condition into the steps in which to test it. Terms on one column that cannot fail
// make one step, since together they are a single range or a single look-up in a dictionary.
func Terms(condition *plan.Expr) []*plan.Expr {
	var steps [][]*plan.Expr
	stepOf := map[plan.ColumnID]int{}
	for _, term := range condition.Terms(plan.AndExpr) {
		if input := soleColumn(term); input != nil && !term.CanFail() {
			if i, ok := stepOf[input.ID]; ok {
				steps[i] = append(steps[i], term)
				continue
			}
			stepOf[input.ID] = len(steps)
		}
		steps = append(steps, []*plan.Expr{term})
	}
	terms := make([]*plan.Expr, len(steps))
	for i, step := range steps {
		terms[i] = plan.And(step...)
	}
	return terms
}

func (s *scope) compilePredicate(e *plan.Expr) (predicate, error) {
	terms := Terms(e)
	if len(terms) == 1 {
		return s.compileTest(terms[0])
	}
	n := &conjunction{}
	for _, term := range terms {
		inner := s.newChild()
		test, err := inner.compileTest(term)
		if err != nil {
			return nil, err
		}
		n.scopes, n.tests = append(n.scopes, inner), append(n.tests, test)
	}
	return n, nil
}

func (s *scope) compileTest(e *plan.Expr) (predicate, error) {
	if bounds, ok := integerRange(e); ok {
		n, err := s.compilePerEntry(e, soleColumn(e))
		return &rangeTest{truth: truth{node: n}, perEntry: n, bounds: bounds}, err
	}
	n, err := s.compile(e)
	return &truth{node: n}, err
}

// conjunction tests each term on the rows that passed those before it.
type conjunction struct {
	scopes      []*scope
	tests       []predicate
	rows, spare []int32
}

func (n *conjunction) selectRows() ([]int32, error) {
	var rows []int32
	for i, test := range n.tests {
		n.scopes[i].narrow(rows)
		passed, err := test.selectRows()
		if err != nil || len(passed) == 0 {
			return passed, err
		}
		if rows == nil {
			rows = passed
			continue
		}
		n.rows, n.spare = scratch.Resize(n.spare, len(passed)), n.rows
		simd.Gather(n.rows, rows, passed)
		rows = n.rows
	}
	return rows, nil
}

// truth selects by a boolean value.
type truth struct {
	node    node
	rows    []int32
	version vector.Version // of the dictionary that table stands for
	table   []bool
}

func (n *truth) selectRows() ([]int32, error) {
	v, err := n.node.eval()
	if err != nil {
		return nil, err
	}
	return n.selectTrue(v), nil
}

func (n *truth) selectTrue(v *vector.Vector) []int32 {
	n.rows = scratch.Resize(n.rows, v.Len())
	dictionary, codes := v.Dictionary()
	if dictionary == nil || dictionary.Len() > maxEntries {
		v = v.Flat()
		return scratch.DropMasked(simd.SelectTrue(n.rows, vector.Values[bool](v)), v.Nulls())
	}
	if n.version != dictionary.Version() {
		n.version = dictionary.Version()
		n.table = append(n.table[:0], vector.Values[bool](dictionary)...)
		for i, null := range dictionary.Nulls() {
			n.table[i] = n.table[i] && !null
		}
	}
	return simd.SelectCodes(n.rows, codes, n.table)
}
