package eval

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// maxEntries is the largest dictionary that is processed whole.
	maxEntries = 1 << 17
	// entriesPerRow bets on a dictionary that outlives a batch: it is processed once it has served
	// one row for this many entries.
	entriesPerRow = 4
)

// DictionaryUse decides when work is better done once for each entry of a dictionary than for each
// row. It tells a real dictionary from a selection by how many rows it serves.
type DictionaryUse struct {
	version vector.Version
	served  int
	taken   bool
}

// Observe notes that dictionary serves a batch of rows. It reports whether to work by entry, and if
// so whether the entries are new, which means that the work has yet to be done.
func (u *DictionaryUse) Observe(dictionary *vector.Vector, rows int) (byEntry, fresh bool) {
	if version := dictionary.Version(); version != u.version {
		*u = DictionaryUse{version: version, served: rows, taken: dictionary.Len() <= min(rows, maxEntries)}
		return u.taken, u.taken
	}
	if u.taken {
		return true, false
	}
	u.served += rows
	u.taken = dictionary.Len() <= min(u.served*entriesPerRow, maxEntries)
	return u.taken, u.taken
}

// soleColumn returns the one column on which e's value depends, or nil.
func soleColumn(e *plan.Expr) (input *plan.Expr) {
	if e.Any(func(e *plan.Expr) bool {
		if e.Kind == plan.ColumnExpr && input == nil {
			input = e
		}
		return e.Traits.Volatile || e.Kind == plan.LambdaExpr || e.Kind == plan.ColumnExpr && e.ID != input.ID
	}) {
		return nil
	}
	return input
}

// perEntry computes an expression of one column over that column's dictionary, where it has one
// worth the trouble. The result keeps the column's codes.
type perEntry struct {
	expr   *plan.Expr
	input  node
	direct node // the expression over the rows themselves

	use      DictionaryUse
	compiler Compiler
	entries  *Projection    // the expression over the dictionary; compiled at first need
	results  *vector.Vector // nil if an entry, which no row need use, made it fail
	stable   vector.Vector
	view     vector.Vector
}

func (s *scope) compilePerEntry(e, input *plan.Expr) (*perEntry, error) {
	n := &perEntry{expr: e, compiler: Compiler{s.Context, s.Task, map[plan.ColumnID]int{input.ID: 0}}}
	var err error
	if n.input, err = s.compile(input); err != nil {
		return nil, err
	}
	outer := s.perEntry
	s.perEntry = false
	n.direct, err = s.compileKind(e)
	s.perEntry = outer
	return n, err
}

func (n *perEntry) eval() (*vector.Vector, error) {
	v, err := n.coded()
	if v != nil || err != nil {
		return v, err
	}
	return n.direct.eval()
}

// coded returns the result by way of the dictionary, or nil if the rows must be computed directly.
func (n *perEntry) coded() (*vector.Vector, error) {
	v, err := n.input.eval()
	if err != nil {
		return nil, err
	}
	dictionary, codes := v.Dictionary()
	if dictionary == nil {
		return nil, nil
	}
	byEntry, fresh := n.use.Observe(dictionary, len(codes))
	if fresh {
		if err := n.computeEntries(dictionary); err != nil {
			return nil, err
		}
	}
	if !byEntry || n.results == nil {
		return nil, nil
	}
	n.view.Select(n.results, codes)
	return &n.view, nil
}

func (n *perEntry) computeEntries(dictionary *vector.Vector) (err error) {
	if n.entries == nil {
		if n.entries, err = n.compiler.Projection([]*plan.Expr{n.expr}); err != nil {
			return err
		}
	}
	n.results = nil
	if out, failed := n.entries.Eval(&vector.Batch{Rows: dictionary.Len(), Columns: []*vector.Vector{dictionary}}); failed == nil {
		n.stable.Alias(out.Columns[0].Flat()) // a new version, whatever the expression returned
		n.results = &n.stable
	}
	return nil
}
