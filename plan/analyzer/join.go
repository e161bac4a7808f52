package analyzer

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

var joinKinds = map[ast.JoinKind]plan.JoinKind{
	ast.InnerJoin: plan.InnerJoin, ast.CrossJoin: plan.InnerJoin, ast.LeftJoin: plan.LeftJoin, ast.RightJoin: plan.LeftJoin,
	ast.FullJoin: plan.FullJoin, ast.SemiJoin: plan.SemiJoin, ast.AntiJoin: plan.AntiJoin,
}

func (a *analyzer) join(j *ast.Join, outer *scope) *relation {
	left := a.source(j.Left, outer)
	n := &plan.Join{Kind: joinKinds[j.Kind], Left: left.node}
	var right *relation
	if j.Lateral {
		checkLateral(j)
		right = a.source(j.Right, &scope{outer: outer, input: left})
		n.Lateral = setOf(left.node.Output()).readIn(right.node)
	} else {
		right = a.source(j.Right, outer)
	}
	n.Right = right.node
	if j.Kind == ast.RightJoin {
		n.Left, n.Right = n.Right, n.Left
	}
	if left.hinted != right.hinted {
		if n.Build = plan.RightSide; left.hinted != (j.Kind == ast.RightJoin) {
			n.Build = plan.LeftSide
		}
	}
	if j.Natural || j.Using != nil {
		return a.joinUsing(j, n, left, right)
	}
	r := newRelation(&plan.Join{Left: n.Left, Right: n.Right}, slices.Concat(left.attrs, right.attrs))
	if j.On != nil {
		n.Condition = a.condition(j.On, &scope{outer: outer, input: r}, sqlerr.JoinConditionIsNotBooleanType)
	}
	if !n.Kind.KeepsRight() {
		return newRelation(n, left.attrs)
	}
	r.node = lateralGenerator(n)
	return r
}

func checkLateral(j *ast.Join) {
	switch {
	case j.Kind != ast.InnerJoin && j.Kind != ast.CrossJoin && j.Kind != ast.LeftJoin:
		fail(sqlerr.InvalidLateralJoinType, j.Pos, "LATERAL needs an inner, a cross or a left join")
	case j.Natural:
		fail(sqlerr.IncompatibleJoinTypes, j.Pos, "a join cannot be both LATERAL and NATURAL")
	case j.Using != nil:
		fail(sqlerr.UnsupportedFeature, j.Pos, "a LATERAL join cannot have USING")
	}
}

// lateralGenerator turns a lateral join with a generator into that generator, where the two are the
// same. Any other join is returned as it is.
func lateralGenerator(n *plan.Join) plan.Node {
	g, ok := n.Right.(*plan.Generate)
	if !ok || !n.Lateral {
		return n
	}
	if one, ok := g.Input.(*plan.Values); !ok || one.Rows != 1 || len(one.Columns) > 0 {
		return n
	}
	direct := &plan.Generate{Input: n.Left, Array: g.Array, Columns: g.Columns, Outer: g.Outer || n.Kind == plan.LeftJoin}
	switch {
	case n.Condition == nil || n.Condition.Equal(plan.Bool(true)):
		return direct
	case n.Kind == plan.InnerJoin:
		return &plan.Filter{Input: direct, Condition: n.Condition}
	default:
		return n
	}
}

// joinUsing completes a USING or NATURAL join. Each pair of keys shows as one column, ahead of the rest.
func (a *analyzer) joinUsing(j *ast.Join, n *plan.Join, left, right *relation) *relation {
	names := j.Using
	if j.Natural {
		names = sharedNames(left, right)
	}
	var keys, hidden []attribute
	var terms []*plan.Expr
	var merged []plan.Named
	for _, name := range names {
		l, r := usingKey(left, name, "left", j.Pos), usingKey(right, name, "right", j.Pos)
		terms = append(terms, a.call("=", j.Pos, l.Ref(), r.Ref()))
		switch j.Kind {
		case ast.FullJoin:
			key := a.define(l.Name, a.coalesce([]*plan.Expr{l.Ref(), r.Ref()}, j.Pos))
			keys, hidden, merged = append(keys, attribute{Column: key.Column}), append(hidden, l, r), append(merged, key)
		case ast.RightJoin:
			keys, hidden = append(keys, r), append(hidden, l)
		case ast.SemiJoin, ast.AntiJoin:
			keys = append(keys, l)
		default:
			keys, hidden = append(keys, l), append(hidden, r)
		}
	}
	if len(terms) > 0 {
		n.Condition = plan.And(terms...)
	}
	rest := slices.Clone(left.attrs)
	if n.Kind.KeepsRight() {
		rest = append(rest, right.attrs...)
	}
	used := map[plan.Column]bool{}
	for _, at := range slices.Concat(keys, hidden) {
		used[at.Column] = true
	}
	rest = slices.DeleteFunc(rest, func(at attribute) bool { return used[at.Column] })
	for i := range hidden {
		hidden[i].hidden = true
	}
	return newRelation(extend(n, merged...), slices.Concat(keys, rest, hidden))
}

func sharedNames(left, right *relation) []string {
	var names []string
	seen := map[string]bool{}
	for _, at := range left.visible() {
		key := strings.ToLower(at.Name)
		if found, _ := right.find([]string{key}); len(found) > 0 && !seen[key] {
			names, seen[key] = append(names, key), true
		}
	}
	return names
}

func usingKey(r *relation, name, side string, pos sqlerr.Pos) attribute {
	found, _ := r.find([]string{name})
	if len(found) == 0 {
		fail(sqlerr.UnresolvedUsingColumnForJoin, pos, "the %s side of the join has no column %s%s",
			side, quote(name), sqlerr.Suggest(name, schemaOf(r.columns()).Names()))
	}
	return found[0]
}

// buildHints are the hints that name the side of a join to hold in memory. The others are advice
// about partitions and strategies that the planner settles by itself.
var buildHints = []string{"BROADCAST", "BROADCASTJOIN", "MAPJOIN", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"}

// hintedNames returns the relations that hints ask to hold in memory. Whole is set by a hint that names none.
func hintedNames(hints []ast.Hint) (names []string, whole bool) {
	for _, h := range hints {
		if !slices.Contains(buildHints, h.Name) {
			continue
		}
		whole = whole || len(h.Args) == 0
		for _, arg := range h.Args {
			switch arg := arg.(type) {
			case *ast.Column:
				names = append(names, strings.ToLower(arg.Parts[len(arg.Parts)-1]))
			case *ast.Literal:
				names = append(names, strings.ToLower(arg.Text))
			}
		}
	}
	return names, whole
}

// applyHints marks r if a hint of the SELECT whose FROM clause it is in names it.
func (s *scope) applyHints(r *relation, name string) *relation {
	r.hinted = r.hinted || s != nil && slices.Contains(s.hinted, strings.ToLower(name))
	return r
}
