package eval

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// node computes an expression for the current rows of its scope.
type node interface {
	eval() (*vector.Vector, error)
}

// scope is a set of rows and the expressions that are evaluated for all of them: a whole batch,
// or the part of its parent's rows that reaches a branch or a lambda.
type scope struct {
	Compiler
	parent *scope
	known  map[uint64][]*shared
	read   []int // the positions among Input that are used
	// perEntry is cleared while compiling inside an expression that is computed for each dictionary entry.
	perEntry bool

	epoch     uint64 // counts the times that the rows changed
	rows      int
	selection []int32          // the rows' positions in the parent, or nil for all of its rows
	columns   []*vector.Vector // the batch's columns or the lambda's parameters, by Input
}

func (c Compiler) newScope() *scope { return &scope{Compiler: c, perEntry: true} }

func (s *scope) newChild() *scope {
	return &scope{Compiler: Compiler{Context: s.Context, Task: s.Task}, parent: s, perEntry: s.perEntry}
}

func (s *scope) begin(in *vector.Batch) {
	s.epoch++
	s.rows, s.columns = in.Rows, in.Columns
}

// narrow sets a child's rows to ascending positions in its parent. Nil stands for all.
func (s *scope) narrow(rows []int32) {
	s.epoch++
	s.rows, s.selection = len(rows), rows
	if rows == nil || len(rows) == s.parent.rows {
		s.rows, s.selection = s.parent.rows, nil
	}
}

// shared computes a node at most once for each set of rows.
type shared struct {
	expr  *plan.Expr
	node  node
	scope *scope
	epoch uint64
	value *vector.Vector
}

func (n *shared) eval() (*vector.Vector, error) {
	if n.epoch != n.scope.epoch {
		v, err := n.node.eval()
		if err != nil {
			return nil, err
		}
		n.value, n.epoch = v, n.scope.epoch
	}
	return n.value, nil
}

func (s *scope) find(e *plan.Expr, hash uint64) *shared {
	for _, n := range s.known[hash] {
		if n.expr.Equal(e) {
			return n
		}
	}
	return nil
}

// inherits reports whether s takes e's value from an enclosing scope.
func (s *scope) inherits(e *plan.Expr, hash uint64) bool {
	if s.parent == nil {
		return false
	}
	return e.Kind == plan.ColumnExpr || s.parent.find(e, hash) != nil || s.parent.inherits(e, hash)
}

func (s *scope) compile(e *plan.Expr) (node, error) {
	if position, ok := s.Input[e.ID]; ok && e.Kind == plan.ColumnExpr {
		s.read = append(s.read, position)
		return &column{s, position}, nil
	}
	if e.Kind == plan.LiteralExpr {
		return &constant{scope: s, value: e.Value}, nil
	}
	hash := e.Hash()
	if n := s.find(e, hash); n != nil {
		return n, nil
	}
	n, err := s.compileNew(e, hash)
	if err != nil {
		return nil, err
	}
	if s.known == nil {
		s.known = map[uint64][]*shared{}
	}
	once := &shared{expr: e, node: n, scope: s}
	s.known[hash] = append(s.known[hash], once)
	return once, nil
}

func (s *scope) compileNew(e *plan.Expr, hash uint64) (node, error) {
	if s.inherits(e, hash) {
		source, err := s.parent.compile(e)
		return &inherited{scope: s, source: source}, err
	}
	if input := soleColumn(e); input != nil && s.perEntry && e.Kind != plan.ColumnExpr {
		return s.compilePerEntry(e, input)
	}
	return s.compileKind(e)
}

func (s *scope) compileKind(e *plan.Expr) (node, error) {
	switch e.Kind {
	case plan.CallExpr:
		return s.compileCall(e)
	case plan.AndExpr, plan.OrExpr:
		return s.compileConnective(e)
	case plan.CaseExpr:
		return s.compileCase(e)
	case plan.CoalesceExpr:
		return s.compileCoalesce(e)
	case plan.ColumnExpr:
		return nil, sqlerr.Internal.At(e.Pos, "column %s#%d is not in the operator's input", e.Name, e.ID)
	default:
		return nil, sqlerr.UnsupportedFeature.At(e.Pos, "a subquery or a lambda cannot be used here")
	}
}

// column reads a column of the batch or a parameter of the lambda.
type column struct {
	scope    *scope
	position int
}

func (n *column) eval() (*vector.Vector, error) { return n.scope.columns[n.position], nil }

// inherited narrows a value of the parent scope.
type inherited struct {
	scope  *scope
	source node
	view   vector.Vector
}

func (n *inherited) eval() (*vector.Vector, error) {
	v, err := n.source.eval()
	if err != nil || n.scope.selection == nil {
		return v, err
	}
	n.view.Select(v, n.scope.selection)
	return &n.view, nil
}

// constant repeats a literal. It does so once, for the longest batch so far.
type constant struct {
	scope *scope
	value *vector.Vector
	flat  bool // a kernel will read it
	long  vector.Vector
	view  vector.Vector
}

func (n *constant) eval() (*vector.Vector, error) {
	if n.long.Len() < max(n.scope.rows, 1) {
		n.long.Repeat(n.value, 0, max(n.scope.rows, 2*n.long.Len(), 1))
	}
	if n.flat {
		n.view.Slice(n.long.Flat(), 0, n.scope.rows)
	} else {
		n.view.Slice(&n.long, 0, n.scope.rows)
	}
	return &n.view, nil
}
