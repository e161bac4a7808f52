package respell

import (
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/sqlerr"
)

// from respells a FROM clause. In Spark, commas, joins, pivots and lateral views all apply to
// everything on their left. Each is written "JOIN ... ON form", which TiDB groups in the same way.
func (r *Reader) from() {
	r.chain(func() (links int) {
		r.acceptLateral()
		r.table()
		for links = r.joins(); r.sees(","); links += link + r.joins() {
			r.join(&ast.Join{Pos: r.take().Pos()}, false)
		}
		links += r.lateralViews()
		if r.sees("PIVOT", "(") || r.sees("UNPIVOT") {
			fail(sqlerr.NotAllowedInFrom, r.pos(), "%s cannot follow LATERAL VIEW", r.key())
		}
		return links
	})
}

// joins respells the joins and pivots that come next.
func (r *Reader) joins() (links int) {
	for r.joinStep() {
		links += link
	}
	return links
}

// joinStep respells one join or pivot, if one is next.
func (r *Reader) joinStep() bool {
	switch {
	case r.sees("PIVOT", "("):
		r.extend(r.pivot)
	case r.sees("UNPIVOT"):
		r.extend(r.unpivot)
	default:
		j := r.joinOperator()
		if j == nil {
			return false
		}
		r.join(j, !j.Natural)
	}
	return true
}

// joinOperator reads the words up to and including JOIN, or returns nil.
func (r *Reader) joinOperator() *ast.Join {
	start, j := r.at, ast.Join{Pos: r.pos(), Natural: r.accept("NATURAL")}
	switch {
	case r.accept("LEFT", "SEMI") || r.accept("SEMI"):
		j.Kind = ast.SemiJoin
	case r.accept("LEFT", "ANTI") || r.accept("ANTI"):
		j.Kind = ast.AntiJoin
	case r.accept("LEFT", "OUTER") || r.accept("LEFT"):
		j.Kind = ast.LeftJoin
	case r.accept("RIGHT", "OUTER") || r.accept("RIGHT"):
		j.Kind = ast.RightJoin
	case r.accept("FULL", "OUTER") || r.accept("FULL"):
		j.Kind = ast.FullJoin
	case r.accept("CROSS"):
		j.Kind = ast.CrossJoin
	default:
		r.accept("INNER")
	}
	if r.at == start && !r.sees("JOIN") {
		return nil
	}
	r.expect("JOIN")
	return &j
}

// join respells the right side of j and, if it may have one, its condition.
func (r *Reader) join(j *ast.Join, conditional bool) {
	j.Lateral = r.acceptLateral()
	r.draft.Write(" JOIN ")
	r.table()
	r.draft.Write(" ON ")
	r.inForm(func(f *grammar.Form) {
		if conditional && r.accept("ON") {
			r.part(into(&j.On))
		} else if conditional && r.accept("USING") {
			j.Using = r.nameList()
		}
		f.Join = func(left, right ast.Relation) ast.Relation {
			j.Left, j.Right = left, right
			return j
		}
	})
	checkJoin(j)
}

func checkJoin(j *ast.Join) {
	switch {
	case j.Natural && j.Lateral:
		fail(sqlerr.IncompatibleJoinTypes, j.Pos, "a join cannot be both NATURAL and LATERAL")
	case j.Natural && j.Kind == ast.CrossJoin:
		fail(sqlerr.IncompatibleJoinTypes, j.Pos, "a join cannot be both NATURAL and CROSS")
	case j.Lateral && j.Using != nil:
		fail(sqlerr.UnsupportedFeature, j.Pos, "a LATERAL join with USING is not supported")
	case j.Lateral && j.Kind != ast.InnerJoin && j.Kind != ast.CrossJoin && j.Kind != ast.LeftJoin:
		fail(sqlerr.InvalidLateralJoinType, j.Pos, "a LATERAL join must be an inner, a cross or a left outer join")
	}
}

// acceptLateral reads LATERAL, which only a subquery or a table function may follow.
func (r *Reader) acceptLateral() bool {
	if !r.accept("LATERAL") {
		return false
	}
	if !r.opensQuery(r.at) && (!isName(r.token()) || r.sees("VALUES") || r.peek(1).Key != "(") {
		fail(sqlerr.InvalidSQLSyntax, r.pos(), "LATERAL must be followed by a subquery or a table function")
	}
	return true
}

// noTable writes a table that stands for no relation.
func (r *Reader) noTable() { r.inForm(func(*grammar.Form) {}) }

// extend respells a clause that transforms the relation on its left, as a join with no table.
// read returns the result, and the field of it that is to hold the input.
func (r *Reader) extend(read func() (result ast.Relation, input *ast.Relation)) {
	r.draft.Write(" JOIN ")
	r.noTable()
	r.draft.Write(" ON ")
	r.inForm(func(f *grammar.Form) {
		result, input := read()
		f.Join = func(left, _ ast.Relation) ast.Relation {
			*input = left
			return result
		}
	})
}

func (r *Reader) lateralViews() (links int) {
	for ; r.sees("LATERAL", "VIEW"); links += link {
		r.extend(r.lateralView)
	}
	return links
}

func (r *Reader) lateralView() (ast.Relation, *ast.Relation) {
	v := &ast.LateralView{Pos: r.pos()}
	r.expect("LATERAL", "VIEW")
	v.Outer = r.accept("OUTER")
	v.Generator = r.tableCall(r.pos(), r.DottedName())
	v.Name = r.name() // which is AS in "explode(a) AS x", as in Spark
	if r.accept("AS") || isName(r.token()) && !r.startsClause(r.at) {
		r.list(func() { v.Columns = append(v.Columns, r.name()) })
	}
	return v, &v.Input
}
