package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// columnSet is a set of columns, one bit for each. Only add changes a set.
type columnSet []uint64

func setOf(columns []plan.Column) columnSet {
	var s columnSet
	for _, c := range columns {
		s.add(c.ID)
	}
	return s
}

func (s *columnSet) add(id plan.ColumnID) {
	if missing := int(id/64) + 1 - len(*s); missing > 0 {
		*s = append(*s, make(columnSet, missing)...)
	}
	(*s)[id/64] |= 1 << (id % 64)
}

// addRead adds the columns that e reads.
func (s *columnSet) addRead(e *plan.Expr) {
	for _, id := range e.Columns() {
		s.add(id)
	}
}

func (s columnSet) has(id plan.ColumnID) bool { return s.word(int(id/64))&(1<<(id%64)) != 0 }

func (s columnSet) word(i int) uint64 {
	if i < len(s) {
		return s[i]
	}
	return 0
}

func (s columnSet) isEmpty() bool { return !s.intersects(s) }

func (s columnSet) intersects(other columnSet) bool {
	for i, word := range s {
		if word&other.word(i) != 0 {
			return true
		}
	}
	return false
}

func (s columnSet) union(other columnSet) columnSet {
	result := make(columnSet, max(len(s), len(other)))
	for i := range result {
		result[i] = s.word(i) | other.word(i)
	}
	return result
}

func (s columnSet) intersection(other columnSet) columnSet {
	result := make(columnSet, min(len(s), len(other)))
	for i := range result {
		result[i] = s[i] & other[i]
	}
	return result
}

// covers reports whether e reads no other columns.
func (s columnSet) covers(e *plan.Expr) bool {
	return !slices.ContainsFunc(e.Columns(), func(id plan.ColumnID) bool { return !s.has(id) })
}

// touches reports whether e reads any of the columns.
func (s columnSet) touches(e *plan.Expr) bool {
	return e.Any(func(e *plan.Expr) bool { return e.Kind == plan.ColumnExpr && s.has(e.ID) })
}

// pick returns those of the columns that are in s, each once.
func (s columnSet) pick(columns []plan.Column) []plan.Column {
	var picked []plan.Column
	var seen columnSet
	for _, c := range columns {
		if s.has(c.ID) && !seen.has(c.ID) {
			seen.add(c.ID)
			picked = append(picked, c)
		}
	}
	return picked
}

// unique returns each of the columns once. A node may pass a column on twice, but cannot define it twice.
func unique(columns []plan.Column) []plan.Column { return setOf(columns).pick(columns) }

// readBy returns the columns that the expressions read.
func readBy(exprs ...*plan.Expr) columnSet {
	var s columnSet
	for _, e := range exprs {
		s.addRead(e)
	}
	return s
}

// readByNode returns the columns that n's own expressions read.
func readByNode(n plan.Node) columnSet {
	var s columnSet
	plan.EachExpr(n, s.addRead)
	return s
}

// output returns n's columns as a set, which is not to be changed.
func (o *optimizer) output(n plan.Node) columnSet {
	s, ok := o.outputs[n]
	if !ok {
		s = setOf(n.Output())
		o.outputs[n] = s
	}
	return s
}

// freeColumns returns the outer columns that n reads.
func freeColumns(n plan.Node) columnSet {
	var read, defined columnSet
	plan.Walk(n, func(n plan.Node) {
		plan.EachExpr(n, read.addRead)
		for _, c := range plan.Defines(n) {
			defined.add(c.ID)
		}
	})
	for i := range read {
		read[i] &^= defined.word(i)
	}
	return read
}

func idsOf(columns []plan.Column) []plan.ColumnID {
	return mapped(columns, func(c plan.Column) plan.ColumnID { return c.ID })
}

func refsOf(columns []plan.Column) []*plan.Expr { return mapped(columns, plan.Column.Ref) }

func columnOf(ref *plan.Expr) plan.Column {
	return plan.Column{ID: ref.ID, Name: ref.Name, Type: ref.Type}
}

// fresh returns new columns with the names and types of the given ones.
func (o *optimizer) fresh(columns []plan.Column) []plan.Column {
	return mapped(columns, func(c plan.Column) plan.Column { return o.IDs.Column(c.Name, c.Type) })
}

func mapped[A, B any](list []A, f func(A) B) []B {
	result := make([]B, len(list))
	for i, item := range list {
		result[i] = f(item)
	}
	return result
}

// partition returns the items for which test holds, and the others, each in their order.
func partition[T any](list []T, test func(T) bool) (yes, no []T) {
	for _, item := range list {
		if test(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !test(item) })
}
