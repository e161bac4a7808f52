package plan

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// ExprKind says which fields of an [Expr] apply. All functions and operators share CallExpr; the
// other kinds are those that need their own order of evaluation.
type ExprKind uint8

// The kinds of expression.
const (
	// ColumnExpr is the column ID, called Name. In a subquery or a lateral join it may be an outer column.
	ColumnExpr ExprKind = iota
	// LiteralExpr is the one row of Value.
	LiteralExpr
	// CallExpr applies the scalar function Name to Args, which have its parameter types. A cast is a
	// call of "cast" or "try_cast" whose Type is the target.
	CallExpr
	// AndExpr and OrExpr evaluate each of Args only for the rows that the earlier ones leave open.
	AndExpr
	OrExpr
	// CaseExpr has Args of the form condition, value, ..., otherwise. All values have its Type.
	CaseExpr
	// CoalesceExpr is the first of Args that is not NULL. All have its Type.
	CoalesceExpr
	// LambdaExpr, an argument of a call, has the body Args[0] and its Type. Args[1:] are its parameters, as columns.
	LambdaExpr
	// ScalarSubquery is the value of the one column and at most one row of Query.
	ScalarSubquery
	// ExistsSubquery is whether Query has a row.
	ExistsSubquery
	// InSubquery is whether Args equal a row of Query, whose columns have their types, in three-valued logic.
	InSubquery
	// StageValue, in physical plans only, is the value that the stage numbered ID has computed.
	StageValue
)

// Expr is a typed, immutable expression.
type Expr struct {
	Kind  ExprKind
	Type  types.Type
	Args  []*Expr
	Name  string
	ID    ColumnID
	Value *vector.Vector
	Query Node
	// Folded marks a literal that the analyzer computed. Only a written integer narrows beside a decimal.
	Folded bool

	// Traits and Seed belong to a call, apart from its arguments. Seed is zero unless it is volatile.
	Traits function.Traits
	Seed   int64
	Pos    sqlerr.Pos
	// TimeZone is set for a call that runs in another zone than the session's: see [Context.InZone].
	TimeZone string
}

// Literal returns the one row of value as an expression.
func Literal(value *vector.Vector) *Expr {
	return &Expr{Kind: LiteralExpr, Type: value.Type(), Value: value}
}

// Bool returns TRUE or FALSE.
func Bool(b bool) *Expr { return Literal(vector.Of(types.Boolean, b)) }

// Null returns a NULL of type t.
func Null(t types.Type) *Expr { return Literal(vector.Null(t)) }

// And returns the conjunction of terms, flattened. That of none is TRUE.
func And(terms ...*Expr) *Expr { return connect(AndExpr, terms) }

// Or returns the disjunction of terms, flattened. That of none is FALSE.
func Or(terms ...*Expr) *Expr { return connect(OrExpr, terms) }

func connect(kind ExprKind, terms []*Expr) *Expr {
	var flat []*Expr
	for _, term := range terms {
		flat = append(flat, term.Terms(kind)...)
	}
	switch len(flat) {
	case 0:
		return Bool(kind == AndExpr)
	case 1:
		return flat[0]
	default:
		return &Expr{Kind: kind, Type: types.Boolean, Args: flat}
	}
}

// Terms returns the operands of e if it is of the kind, AndExpr or OrExpr, and otherwise e alone.
func (e *Expr) Terms(kind ExprKind) []*Expr {
	if e.Kind == kind {
		return e.Args
	}
	return []*Expr{e}
}

// IsCall reports whether e calls the function of that name, which is not an alias.
func (e *Expr) IsCall(name string) bool { return e.Kind == CallExpr && e.Name == name }

// Any reports whether test holds for e or an expression inside it. It does not enter subqueries.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(test) })
}

// IsVolatile reports whether two evaluations of e for one row may differ.
func (e *Expr) IsVolatile() bool { return e.Any(func(e *Expr) bool { return e.Traits.Volatile }) }

// CanFail reports whether some row may make e raise an error.
func (e *Expr) CanFail() bool {
	return e.Any(func(e *Expr) bool { return e.Kind == CallExpr && !e.Traits.Total })
}

// Columns returns the columns that e reads, each once. It does not enter subqueries.
func (e *Expr) Columns() []ColumnID {
	var ids []ColumnID
	e.collectColumns(&ids, nil)
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (e *Expr) collectColumns(ids *[]ColumnID, params []*Expr) {
	switch e.Kind {
	case ColumnExpr:
		if !slices.ContainsFunc(params, func(p *Expr) bool { return p.ID == e.ID }) {
			*ids = append(*ids, e.ID)
		}
	case LambdaExpr:
		e.Args[0].collectColumns(ids, slices.Concat(params, e.Args[1:]))
	default:
		for _, arg := range e.Args {
			arg.collectColumns(ids, params)
		}
	}
}

// Equal reports whether e and other are the same computation, wherever they were written.
func (e *Expr) Equal(other *Expr) bool {
	if e == other {
		return true
	}
	if e.Kind != other.Kind || e.Type != other.Type || e.ID != other.ID || e.Seed != other.Seed || e.Query != other.Query {
		return false
	}
	switch e.Kind {
	case LiteralExpr:
		return e.literalKey() == other.literalKey() && vector.Compare(e.Value, 0, other.Value, 0) == 0
	case CallExpr:
		if e.Name != other.Name || e.TimeZone != other.TimeZone {
			return false
		}
	}
	return slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

// literalKey tells apart the floating literals that compare equal: 0.0 and -0.0.
func (e *Expr) literalKey() string {
	if e.Type.IsFloating() && !e.Value.IsNull(0) {
		return string(e.Value.Raw())
	}
	return ""
}

// Hash returns a number that Equal expressions share.
func (e *Expr) Hash() uint64 {
	h := vector.HashInt64(int64(e.ID)<<8 | int64(e.Kind))
	if e.Kind == LiteralExpr {
		h = vector.CombineHashes(h, vector.HashRow(e.Value, 0))
	}
	for _, arg := range e.Args {
		h = vector.CombineHashes(h, arg.Hash())
	}
	return h
}

// MapArgs returns e with f applied to each of its arguments, or e itself if f changes none.
func (e *Expr) MapArgs(f func(*Expr) *Expr) *Expr {
	var args []*Expr
	for i, arg := range e.Args {
		if mapped := f(arg); mapped != arg {
			if args == nil {
				args = slices.Clone(e.Args)
			}
			args[i] = mapped
		}
	}
	if args == nil {
		return e
	}
	changed := *e
	changed.Args = args
	return &changed
}

// Rewrite applies f to every expression in e, innermost first. It does not enter subqueries.
func (e *Expr) Rewrite(f func(*Expr) *Expr) *Expr {
	return f(e.MapArgs(func(arg *Expr) *Expr { return arg.Rewrite(f) }))
}
