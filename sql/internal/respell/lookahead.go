package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/internal/lex"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// joinWords are the only words that cannot be a table's alias.
	joinWords = wordSet("ANTI CROSS EXCEPT FULL INNER INTERSECT JOIN LATERAL LEFT MINUS NATURAL ON RIGHT SEMI UNION USING")
	// operatorWords continue an expression.
	operatorWords = wordSet("AND OR IS IN BETWEEN LIKE ILIKE RLIKE REGEXP DIV AS")
	// operandSymbols can start an expression.
	operandSymbols = wordSet("( + - ~ ! * ? :")
)

func isName(t *lex.Token) bool { return t.Kind == lex.Word || t.Kind == lex.QuotedName }

// endsItem reports whether token i is punctuation that ends an item of a list.
func (r *Reader) endsItem(i int) bool {
	t := r.tokenAt(i)
	return t.Kind == lex.End || t.Key == "," || t.Key == ")" || t.Key == "]" || t.Key == "|>"
}

// startsOperand reports whether an expression could start at token i.
func (r *Reader) startsOperand(i int) bool {
	t := r.tokenAt(i)
	return t.Kind != lex.End && (t.Kind != lex.Symbol || operandSymbols[t.Key])
}

// takesOperand reports whether the word at token i, which can be a keyword before an expression
// (NOT, CASE, DISTINCT), is one here. Otherwise it is a name.
func (r *Reader) takesOperand(i int) bool {
	if !r.startsOperand(i + 1) {
		return false
	}
	next := r.tokenAt(i + 1).Key
	if next != "FROM" && !operatorWords[next] {
		return true
	}
	// One of the two words is a name or a function, as in "NOT like(a, b)" and "DISTINCT from FROM t".
	after := r.tokenAt(i + 2).Key
	return !r.startsOperand(i+2) || after == "FROM" || after == "(" && next != "FROM" && next != "IN"
}

// startsClause reports whether token i starts a clause, where an alias could also stand.
func (r *Reader) startsClause(i int) bool {
	next := r.tokenAt(i + 1)
	switch r.tokenAt(i).Key {
	case "FROM", "WHERE", "HAVING", "SELECT", "UNION", "INTERSECT", "EXCEPT", "MINUS":
		return !r.endsItem(i + 1)
	case "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE":
		return next.Key == "BY"
	case "LIMIT", "OFFSET":
		return r.startsOperand(i+1) && !joinWords[next.Key] && next.Key != "WHERE" && r.tokenAt(i+2).Key != "BY"
	case "WINDOW":
		return isName(next) && r.tokenAt(i+2).Key == "AS"
	case "LATERAL":
		return next.Key == "VIEW"
	case "PIVOT":
		return next.Key == "("
	case "UNPIVOT":
		return next.Key == "(" || r.tokenAt(i+2).Key == "NULLS"
	}
	return false
}

// seesColumnAlias reports whether the current token is an expression's alias, written without AS.
func (r *Reader) seesColumnAlias() bool {
	if !isName(r.token()) || r.sees("FOR") && isName(r.peek(1)) && !r.startsClause(r.at+1) || r.sees("FOR", "(") {
		return false
	}
	return !r.startsClause(r.at) || r.peek(1).Key == "FROM" && !joinWords[r.key()]
}

// seesTableAlias reports whether the current token is a relation's alias, written without AS.
func (r *Reader) seesTableAlias() bool {
	return isName(r.token()) && !joinWords[r.key()] && !r.startsClause(r.at)
}

// seesTrailingComma reports whether the select item that is due is really the FROM clause.
func (r *Reader) seesTrailingComma() bool {
	if r.peek(-1).Key != "," || !r.sees("FROM") || !r.startsQuery(r.at) {
		return false
	}
	next := r.findFunc(r.at+1, func(key string) bool { return key == "FROM" || isSetOperator(key) })
	return next < 0 || r.tokens[next].Key != "FROM"
}

// opensJoins reports whether the current bracket starts with an inline table that is joined to another.
func (r *Reader) opensJoins() bool {
	if !r.sees("(", "VALUES") {
		return false
	}
	next := r.findFunc(r.at+1, func(key string) bool { return key == "JOIN" || key == "|>" || isSetOperator(key) })
	return next >= 0 && r.tokens[next].Key == "JOIN"
}

// startsQuery reports whether token i starts a query, where an expression or a table could also stand.
func (r *Reader) startsQuery(i int) bool {
	next := r.tokenAt(i + 1)
	switch r.tokenAt(i).Key {
	case "SELECT":
		return r.startsOperand(i+1) || next.Key == "/*+"
	case "WITH", "TABLE":
		return isName(next) && r.takesOperand(i)
	case "FROM":
		return next.Key == "(" || isName(next) && r.takesOperand(i)
	case "VALUES":
		return r.takesOperand(i)
	case "(":
		after := int(r.tokenAt(i).Link) + 1
		return (r.tokenAt(after).Key == ")" || r.tokenAt(after).Key == "|>" || r.continuesQuery(after)) && r.opensQuery(i)
	}
	return false
}

// continuesQuery reports whether token i can only follow a query, and not a table or an expression.
func (r *Reader) continuesQuery(i int) bool {
	switch r.tokenAt(i).Key {
	case "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET", "WINDOW":
		return r.startsClause(i)
	}
	return false
}

// opensQuery reports whether token i is a bracket around a query.
func (r *Reader) opensQuery(i int) (opens bool) {
	if r.tokenAt(i).Key != "(" {
		return false
	}
	if r.tokenAt(i+1).Key != "(" {
		return r.startsQuery(i + 1)
	}
	opens, known := r.queryBrackets[i]
	if !known {
		r.nested(func() { opens = r.startsQuery(i + 1) })
		if r.queryBrackets == nil {
			r.queryBrackets = map[int]bool{}
		}
		r.queryBrackets[i] = opens
	}
	return opens
}

// find returns the index of the first token from i on that has the key and is in the same
// brackets, or -1.
func (r *Reader) find(i int, key string) int {
	return r.findFunc(i, func(k string) bool { return k == key })
}

func (r *Reader) findFunc(i int, matches func(key string) bool) int {
	for ; ; i++ {
		switch t := r.tokenAt(i); {
		case matches(t.Key):
			return i
		case t.Key == "(" || t.Key == "[":
			i = int(t.Link)
		case t.Key == ")" || t.Kind == lex.End:
			return -1
		}
	}
}

// afterBrackets returns the index of the token after the bracket that closes the current one.
func (r *Reader) afterBrackets() int { return int(r.token().Link) + 1 }
