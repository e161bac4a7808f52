package ast

// Walk calls visit for e and then, if visit returns true, walks each of e's [Children].
// A nil e is skipped.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for _, child := range Children(e) {
		Walk(child, visit)
	}
}

// Children returns the expressions directly inside e, including those in a call's clauses but not
// those in a subquery's Query. The caller must not change the slice.
func Children(e Expr) []Expr {
	switch e := e.(type) {
	case *Identifier:
		return []Expr{e.Name}
	case *Star:
		if e.Replace != nil {
			return []Expr{e.Replace}
		}
	case *Alias:
		return []Expr{e.Expr}
	case *Call:
		return callChildren(e)
	case *NamedArg:
		return []Expr{e.Value}
	case *Lambda:
		return []Expr{e.Body}
	case *Logical:
		return e.Args
	case *Cast:
		return []Expr{e.Expr}
	case *Case:
		children := appendPresent(nil, e.Operand)
		for _, w := range e.Whens {
			children = append(children, w.Cond, w.Then)
		}
		return appendPresent(children, e.Else)
	case *In:
		return append([]Expr{e.Value}, e.List...)
	case *Subquery:
		return e.Values
	case *Subscript:
		return []Expr{e.Base, e.Index}
	case *Field:
		return []Expr{e.Base}
	}
	return nil
}

func callChildren(c *Call) []Expr {
	children := c.Args[:len(c.Args):len(c.Args)] // appending copies
	children = appendKeys(appendPresent(children, c.NameExpr, c.Filter), c.WithinGroup)
	if w := c.Over; w != nil {
		children = appendKeys(append(children, w.PartitionBy...), w.OrderBy)
		if w.Frame != nil {
			children = appendPresent(children, w.Frame.Start.Offset, w.Frame.End.Offset)
		}
	}
	return children
}

func appendPresent(list []Expr, optional ...Expr) []Expr {
	for _, e := range optional {
		if e != nil {
			list = append(list, e)
		}
	}
	return list
}

func appendKeys(list []Expr, keys []SortKey) []Expr {
	for _, k := range keys {
		list = append(list, k.Expr)
	}
	return list
}
