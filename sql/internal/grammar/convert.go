package grammar

import (
	"fmt"
	"strconv"

	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/glintsql/glint/sql/ast"
)

// converter turns TiDB's tree into ours. It visits the nodes in the order of the draft's text,
// which is how it matches operators with their side table.
type converter struct {
	forms     []*Form
	operators []operator // those not yet met
}

func (c *converter) nextOperator() operator {
	op := c.operators[0]
	c.operators = c.operators[1:]
	return op
}

func (c *converter) expr(node tidb.ExprNode) ast.Expr {
	switch n := node.(type) {
	case *tidb.BinaryOperationExpr:
		left := c.expr(n.L)
		op := c.nextOperator()
		return op.build(op.pos, left, c.expr(n.R))
	case *tidb.UnaryOperationExpr:
		op := c.nextOperator()
		return op.build(op.pos, nil, c.expr(n.V))
	}
	return c.form(node).Expr
}

// form returns the form that node spells, with its parts delivered.
func (c *converter) form(node tidb.ExprNode) *Form {
	switch n := node.(type) {
	case *tidb.ColumnNameExpr:
		return c.fill(n.Name.Name, nil)
	case *tidb.FuncCallExpr:
		return c.fill(n.FnName, n.Args)
	}
	panic(fmt.Sprintf("%T where a form should be", node))
}

func (c *converter) fill(name tidb.CIStr, args []tidb.ExprNode) *Form {
	number, err := strconv.Atoi(name.O[len("$"):])
	if err != nil {
		panic(err)
	}
	f := c.forms[number]
	for _, p := range f.parts {
		switch {
		case p.step != nil:
			p.step()
		case p.known != nil:
			p.expr(p.known)
		case p.expr != nil:
			p.expr(c.expr(args[0]))
			args = args[1:]
		default:
			p.relation(c.relation(args[0].(*tidb.SubqueryExpr).Query))
			args = args[1:]
		}
	}
	return f
}

func (c *converter) relation(node tidb.Node) ast.Relation {
	switch n := node.(type) {
	case *tidb.SelectStmt:
		return c.selection(n)
	case *tidb.SetOprStmt:
		return c.setOperations(n.SelectList.Selects)
	case *tidb.TableSource:
		return c.relation(n.Source)
	case *tidb.TableName:
		return c.fill(n.Name, nil).Relation
	case *tidb.Join:
		left := c.relation(n.Left)
		if n.Right == nil {
			return left
		}
		right := c.relation(n.Right)
		return c.form(n.On.Expr).Join(left, right)
	}
	panic(fmt.Sprintf("%T where a relation should be", node))
}

func (c *converter) selection(n *tidb.SelectStmt) ast.Relation {
	head := c.form(n.Fields.Fields[0].Expr)
	if n.From == nil {
		return head.Relation
	}
	s := head.Select
	if s == nil {
		return c.relation(n.From.TableRefs)
	}
	for _, field := range n.Fields.Fields[1:] {
		s.Items = append(s.Items, c.selectItem(field))
	}
	s.From = c.relation(n.From.TableRefs)
	if n.Where != nil {
		s.Where = c.expr(n.Where)
	}
	if n.GroupBy != nil {
		for _, key := range n.GroupBy.Items {
			s.GroupBy.Keys = append(s.GroupBy.Keys, c.expr(key.Expr))
		}
	}
	if n.Having != nil {
		s.Having = c.expr(n.Having.Expr)
	}
	for _, window := range n.WindowSpecs {
		c.form(window.PartitionBy.Items[0].Expr)
	}
	return s
}

func (c *converter) selectItem(field *tidb.SelectField) ast.Expr {
	item := c.expr(field.Expr)
	if field.AsName.O == "" {
		return item
	}
	alias := c.fill(field.AsName, nil).Expr.(*ast.Alias)
	alias.Expr = item
	return alias
}

var setOperators = map[tidb.SetOprType]ast.SetOp{
	tidb.Union: {Kind: ast.Union}, tidb.UnionAll: {Kind: ast.Union, All: true},
	tidb.Except: {Kind: ast.Except}, tidb.ExceptAll: {Kind: ast.Except, All: true},
	tidb.Intersect: {Kind: ast.Intersect}, tidb.IntersectAll: {Kind: ast.Intersect, All: true},
}

// setOperations groups TiDB's flat list of selects. INTERSECT binds tighter than UNION and EXCEPT.
func (c *converter) setOperations(selects []tidb.Node) ast.Relation {
	result := c.relation(selects[0])
	lastTerm := &result
	for _, node := range selects[1:] {
		op := setOperators[*node.(*tidb.SelectStmt).AfterSetOperator]
		op.Pos = c.nextOperator().pos
		input := c.relation(node)
		if op.Kind == ast.Intersect {
			op.Inputs = []ast.Relation{*lastTerm, input}
			*lastTerm = &op
			continue
		}
		top, ok := result.(*ast.SetOp)
		if !ok || top.Kind != ast.Union || op.Kind != ast.Union || top.All != op.All {
			op.Inputs = []ast.Relation{result}
			top, result = &op, &op
		}
		top.Inputs = append(top.Inputs, input)
		lastTerm = &top.Inputs[len(top.Inputs)-1]
	}
	return result
}
