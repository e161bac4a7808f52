package respell

import (
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

type operator struct {
	rank  grammar.Rank
	build grammar.Builder
}

var valueOperators = map[string]operator{
	"*": {grammar.Product, infix("*")}, "/": {grammar.Product, infix("/")},
	"%": {grammar.Product, infix("%")}, "DIV": {grammar.Product, infix("div")},
	"+": {grammar.Sum, infix("+")}, "-": {grammar.Sum, infix("-")}, "||": {grammar.Sum, infix("concat")},
	"<<": {grammar.Shift, infix("<<")}, ">>": {grammar.Shift, infix(">>")}, ">>>": {grammar.Shift, infix(">>>")},
	"&": {grammar.BitAnd, infix("&")}, "^": {grammar.BitXor, infix("^")}, "|": {grammar.BitOr, infix("|")},
	"=": {grammar.Comparison, infix("=")}, "==": {grammar.Comparison, infix("=")},
	"<>": {grammar.Comparison, negated(infix("="))}, "!=": {grammar.Comparison, negated(infix("="))},
	"<": {grammar.Comparison, infix("<")}, "<=": {grammar.Comparison, infix("<=")},
	">": {grammar.Comparison, infix(">")}, ">=": {grammar.Comparison, infix(">=")},
	"!>": {grammar.Comparison, infix("<=")}, "!<": {grammar.Comparison, infix(">=")},
	"<=>": {grammar.Comparison, infix("<=>")},
}

var (
	signs            = map[string]grammar.Builder{"-": prefix("negative"), "+": prefix("positive"), "~": prefix("~")}
	logicalOperators = map[string]operator{"AND": {grammar.And, logical(false)}, "OR": {grammar.Or, logical(true)}}
)

func call(pos sqlerr.Pos, name string, args ...ast.Expr) *ast.Call {
	return &ast.Call{Pos: pos, Name: name, Args: args}
}

func infix(name string) grammar.Builder {
	return func(pos sqlerr.Pos, left, right ast.Expr) ast.Expr { return call(pos, name, left, right) }
}

func prefix(name string) grammar.Builder {
	return func(pos sqlerr.Pos, _, operand ast.Expr) ast.Expr { return call(pos, name, operand) }
}

func postfix(name string) grammar.Builder {
	return func(pos sqlerr.Pos, operand, _ ast.Expr) ast.Expr { return call(pos, name, operand) }
}

func negated(build grammar.Builder) grammar.Builder {
	return func(pos sqlerr.Pos, left, right ast.Expr) ast.Expr { return call(pos, "not", build(pos, left, right)) }
}

func logical(or bool) grammar.Builder {
	return func(pos sqlerr.Pos, left, right ast.Expr) ast.Expr {
		if chain, ok := left.(*ast.Logical); ok && chain.Or == or {
			chain.Args = append(chain.Args, right)
			return chain
		}
		return &ast.Logical{Pos: pos, Or: or, Args: []ast.Expr{left, right}}
	}
}

// expression respells a run of operands and operators.
func (r *Reader) expression() { r.nested(func() { r.chain(r.conditions) }) }

// conditions respells predicates joined by NOT, AND and OR.
func (r *Reader) conditions() (links int) {
	longest := 0
	for {
		own, start := 0, r.progress()
		for ; r.sees("!") || r.sees("NOT") && r.takesOperand(r.at); own += link {
			r.draft.Operator(grammar.Not, r.take().Pos(), prefix("not"))
		}
		longest = max(longest, own+r.value()+r.predicate(start))
		if !r.infixOperator(logicalOperators) {
			return links + longest
		}
		links += flatLink
	}
}

// value respells operands joined by arithmetic and comparison.
func (r *Reader) value() (links int) {
	for {
		for ; signs[r.key()] != nil && !r.seesNumber(); links += link {
			sign := r.take()
			r.draft.Operator(grammar.Sign, sign.Pos(), signs[sign.Key])
		}
		r.operand()
		if !r.infixOperator(valueOperators) {
			return links
		}
		links += link
	}
}

func (r *Reader) infixOperator(table map[string]operator) bool {
	op, ok := table[r.key()]
	if !ok || isName(r.token()) && r.endsItem(r.at+1) {
		return false
	}
	r.draft.Operator(op.rank, r.take().Pos(), op.build)
	return true
}

// predicate respells IS, IN, BETWEEN or LIKE, if one is next. In Spark it applies to the whole
// comparison before it, so it is written as one more comparison, with a form that holds the rest.
func (r *Reader) predicate(leftStart int) (links int) {
	start, leftSize := r.at, r.progress()-leftStart
	pos, not := r.pos(), r.accept("NOT")
	var read func() grammar.Builder
	switch r.key() {
	case "IS":
		read = r.is
	case "IN":
		read = r.in
	case "BETWEEN":
		read = r.between
	case "LIKE", "ILIKE", "RLIKE", "REGEXP":
		read = func() grammar.Builder { return r.like(not, leftSize) }
	}
	if read == nil || r.endsItem(r.at+1) || not && r.sees("IS") {
		r.at = start
		return 0
	}
	negate := not && (r.sees("IN") || r.sees("BETWEEN"))
	var build grammar.Builder
	r.draft.Operator(grammar.Comparison, pos, func(pos sqlerr.Pos, left, right ast.Expr) ast.Expr {
		return build(pos, left, right)
	})
	r.inForm(func(*grammar.Form) { build = negatedIf(negate, read()) })
	return link
}

func negatedIf(not bool, build grammar.Builder) grammar.Builder {
	if not {
		return negated(build)
	}
	return build
}

func (r *Reader) is() grammar.Builder {
	r.expect("IS")
	not := r.accept("NOT")
	switch {
	case r.acceptAny("NULL", "UNKNOWN"):
		if not {
			return postfix("isnotnull")
		}
		return postfix("isnull")
	case r.sees("TRUE") || r.sees("FALSE"):
		r.form.Expr = r.literal()
		return negatedIf(not, infix("<=>"))
	case r.accept("DISTINCT"):
		r.expect("FROM")
		r.valuePart(into(&r.form.Expr))
		return negatedIf(!not, infix("<=>"))
	}
	r.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM")
	return nil
}

func (r *Reader) in() grammar.Builder {
	r.expect("IN")
	// As in Spark, "IN ((SELECT ...))" is a list of one scalar subquery.
	if r.opensQuery(r.at) && (r.peek(1).Key != "(" || r.peek(1).Link+1 != r.token().Link) {
		query := r.queryPart()
		return func(pos sqlerr.Pos, left, _ ast.Expr) ast.Expr {
			return &ast.Subquery{Pos: pos, Kind: ast.InSubquery, Values: members(left), Query: query}
		}
	}
	var list []ast.Expr
	put := appendTo(&list)
	r.bracketedList(func() { r.part(put) })
	return func(pos sqlerr.Pos, left, _ ast.Expr) ast.Expr { return &ast.In{Pos: pos, Value: left, List: list} }
}

// members returns the values in a row such as (a, b AS c), or else e alone.
func members(e ast.Expr) []ast.Expr {
	row, ok := e.(*ast.Call)
	if !ok || row.Name != "struct" {
		return []ast.Expr{e}
	}
	for i, member := range row.Args {
		if alias, ok := member.(*ast.Alias); ok {
			row.Args[i] = alias.Expr
		}
	}
	return row.Args
}

func (r *Reader) between() grammar.Builder {
	var low, high ast.Expr
	r.expect("BETWEEN")
	r.valuePart(into(&low))
	r.expect("AND")
	r.valuePart(into(&high))
	return func(pos sqlerr.Pos, left, _ ast.Expr) ast.Expr { return call(pos, "between", left, low, high) }
}

func (r *Reader) like(not bool, leftSize int) grammar.Builder {
	name := map[string]string{"LIKE": "like", "ILIKE": "ilike", "RLIKE": "rlike", "REGEXP": "rlike"}[r.take().Key]
	if name != "rlike" && (r.sees("ANY", "(") || r.sees("SOME", "(") || r.sees("ALL", "(")) {
		return r.quantifiedLike(negatedIf(not, infix(name)), leftSize)
	}
	r.valuePart(into(&r.form.Expr))
	if name == "rlike" || !r.seesKeywordBeforeString("ESCAPE") {
		return negatedIf(not, infix(name))
	}
	r.expect("ESCAPE")
	escape := &ast.Literal{Pos: r.pos(), Type: types.String, Text: r.stringValue()}
	if len([]rune(escape.Text)) != 1 {
		fail(sqlerr.InvalidEsc, escape.Pos, "the escape %q must be one character", escape.Text)
	}
	return negatedIf(not, func(pos sqlerr.Pos, left, pattern ast.Expr) ast.Expr {
		return call(pos, name, left, pattern, escape)
	})
}

// quantifiedLike reads "ANY (patterns)" or "ALL (patterns)", and tries match with each pattern.
func (r *Reader) quantifiedLike(match grammar.Builder, leftSize int) grammar.Builder {
	or := r.take().Key != "ALL"
	var patterns []ast.Expr
	r.bracketedList(func() {
		r.part(appendTo(&patterns))
		r.countRepeats(leftSize)
	})
	return func(pos sqlerr.Pos, left, _ ast.Expr) ast.Expr {
		result := match(pos, left, patterns[0])
		for _, pattern := range patterns[1:] {
			result = logical(or)(pos, result, match(pos, left, pattern))
		}
		return result
	}
}
