package ast

import (
	"fmt"
	"strings"

	"github.com/glintsql/glint/sql/types"
)

// maxIndent keeps the text of a very deep tree linear in its size.
const maxIndent = 64

// Format returns a statement as an indented tree for people to read, with a line for each relation
// and clause. The subqueries of a line come first among the lines under it.
func Format(statement Statement) string {
	var f formatter
	f.statement(statement)
	return f.String()
}

type formatter struct {
	speller
	depth int
}

// node ends the current line, and writes its subqueries and then children under it.
func (f *formatter) node(children ...Relation) {
	subqueries := f.subqueries
	f.subqueries = nil
	f.text("\n")
	f.depth++
	for _, q := range subqueries {
		f.relation(q)
	}
	for _, child := range children {
		f.relation(child)
	}
	f.depth--
}

// line starts a line.
func (f *formatter) line(pieces ...string) {
	f.text(strings.Repeat("  ", min(f.depth, maxIndent)))
	f.text(pieces...)
}

func (f *formatter) clause(name string, e Expr) {
	if e != nil {
		f.listClause(name, []Expr{e})
	}
}

func (f *formatter) listClause(name string, list []Expr) {
	if len(list) > 0 {
		f.line(name)
		f.list(" ", list, ", ", "")
		f.node()
	}
}

func (f *formatter) sortClause(name string, keys []SortKey) {
	if len(keys) > 0 {
		f.line(name)
		f.sortKeys(" ", keys)
		f.node()
	}
}

func optionalList(names []string) string { return choose(len(names) > 0, nameList(names), "") }

var (
	setOpNames = [...]string{Union: "Union", Intersect: "Intersect", Except: "Except"}
	joinNames  = [...]string{
		InnerJoin: "Inner", CrossJoin: "Cross", LeftJoin: "Left", RightJoin: "Right", FullJoin: "Full",
		SemiJoin: "Semi", AntiJoin: "Anti",
	}
)

func (f *formatter) relation(r Relation) {
	switch r := r.(type) {
	case *Query:
		f.query(r)
	case *Select:
		f.selection(r)
	case *SetOp:
		f.line(setOpNames[r.Kind], choose(r.All, " all", ""))
		f.node(r.Inputs...)
	case *Values:
		f.line("Values")
		for i, row := range r.Rows {
			f.list(choose(i == 0, " (", ", ("), row, ", ", ")")
		}
		f.node()
	case *Table:
		f.line("Table ", dotted(r.Name), choose(len(r.Options) > 0, fmt.Sprint(" ", r.Options), ""))
		f.between("IDENTIFIER(", r.NameExpr, ")")
		if r.AsOf != nil {
			f.between(choose(r.AsOf.ByTime, " at time ", " at version "), r.AsOf.Value, "")
		}
		f.node()
	case *TableFunction:
		f.clause("TableFunction", r.Call)
	case *Analyzed:
		f.line("Analyzed ", nameList(r.Input.Schema().Names()))
		f.node()
	case *Aliased:
		f.line("Alias ", r.Name, optionalList(r.Columns))
		f.node(r.Input)
	case *Join:
		f.line(joinNames[r.Kind], "Join", choose(r.Natural, " natural", ""), choose(r.Lateral, " lateral", ""))
		f.text(choose(len(r.Using) > 0, " using "+nameList(r.Using), ""))
		f.between(" on ", r.On, "")
		f.node(r.Left, r.Right)
	case *LateralView:
		f.line("LateralView ", choose(r.Outer, "outer ", ""))
		f.between("", r.Generator, " as "+r.Name+optionalList(r.Columns))
		f.node(r.Input)
	case *Pivot:
		f.line("Pivot")
		f.list(" ", r.Aggregates, ", ", " for "+columnList(r.Columns))
		f.list(" in (", r.Values, ", ", ")")
		f.node(r.Input)
	case *Unpivot:
		f.unpivot(r)
	case *Sample:
		f.line("Sample ", fmt.Sprint(r.Fraction))
		if r.Seed != nil {
			f.text(" seed ", fmt.Sprint(*r.Seed))
		}
		f.node(r.Input)
	}
}

func (f *formatter) query(q *Query) {
	if len(q.With)+len(q.OrderBy)+len(q.DistributeBy)+len(q.SortBy) == 0 && q.Limit == nil && q.Offset == nil {
		f.relation(q.Body)
		return
	}
	f.line("Query")
	f.node()
	f.depth++
	for _, cte := range q.With {
		f.line("With ", choose(q.Recursive, "recursive ", ""), cte.Name, optionalList(cte.Columns))
		f.text(choose(cte.MaxRecursion > 0, fmt.Sprint(" max level ", cte.MaxRecursion), ""))
		f.node(cte.Query)
	}
	f.relation(q.Body)
	f.sortClause(choose(q.OrderByAll, "OrderByAll", "OrderBy"), q.OrderBy)
	f.listClause("DistributeBy", q.DistributeBy)
	f.sortClause("SortBy", q.SortBy)
	f.clause("Limit", q.Limit)
	f.clause("Offset", q.Offset)
	f.depth--
}

func (f *formatter) selection(s *Select) {
	f.line("Select ")
	for _, h := range s.Hints {
		f.list("/*+ "+h.Name+"(", h.Args, ", ", ") */ ")
	}
	f.list(choose(s.Distinct, "distinct ", ""), s.Items, ", ", "")
	f.node(s.From)
	f.depth++
	f.clause("Where", s.Where)
	if g := s.GroupBy; g != nil {
		f.line(choose(g.All, "GroupByAll", "GroupBy"))
		f.list(choose(len(g.Keys) > 0, " ", ""), g.Keys, ", ", choose(g.Sets != nil, fmt.Sprint(" sets ", g.Sets), ""))
		f.node()
	}
	f.clause("Having", s.Having)
	f.depth--
}

func (f *formatter) unpivot(u *Unpivot) {
	f.line("Unpivot ", choose(u.IncludeNulls, "with nulls ", ""), nameList(u.ValueColumns), " for ", u.NameColumn)
	for i, g := range u.Groups {
		f.text(choose(i == 0, " in ", ", "), columnList(g.Columns), choose(g.Alias != "", " AS "+g.Alias, ""))
	}
	f.node(u.Input)
}

func (f *formatter) statement(statement Statement) {
	switch s := statement.(type) {
	case *Query:
		f.relation(s)
	case *Explain:
		f.line("Explain", [...]string{ExplainExtended: " extended", ExplainFormatted: " formatted", ExplainAnalyze: " analyze"}[s.Mode])
		f.node()
		f.depth++
		f.statement(s.Statement)
		f.depth--
	case *DescribeQuery:
		f.line("DescribeQuery")
		f.node(s.Query)
	case *CreateView:
		f.line("CreateView ", choose(s.Replace, "or replace ", ""), dotted(s.Name.Parts), optionalList(s.Columns))
		f.node(s.Query)
	case *CreateFunction:
		f.createFunction(s)
	case *CreateTable:
		head := *s
		head.Query = nil
		f.command(&head, s.Query)
	case *Insert:
		f.line("Insert ", choose(s.Overwrite, "overwrite ", ""), s.Table.String(), optionalList(s.Columns), choose(s.ByName, " by name", ""))
		for _, v := range s.Partition {
			f.text(" partition ", v.Column)
			f.between(" = ", v.Value, "")
		}
		f.node(s.Query)
	case *InsertDirectory:
		f.command(&InsertDirectory{Path: s.Path, Format: s.Format, Options: s.Options}, s.Query)
	default:
		f.command(s, nil)
	}
}

// command writes the fields of a command, and under them its query if it has one.
func (f *formatter) command(s Statement, query *Query) {
	_, kind, _ := strings.Cut(fmt.Sprintf("%T", s), ".")
	if f.line(kind, " ", strings.TrimPrefix(fmt.Sprintf("%+v", s), "&")); query == nil {
		f.node()
	} else {
		f.node(query)
	}
}

func (f *formatter) createFunction(c *CreateFunction) {
	f.line("CreateFunction ", choose(c.Replace, "or replace ", ""), dotted(c.Name.Parts), "(")
	for i, p := range c.Params {
		f.text(choose(i == 0, "", ", "), p.Name, " ", p.Type.String())
		f.between(" default ", p.Default, "")
	}
	f.text(")")
	if c.Query != nil {
		f.text(" returns table", optionalList(c.Columns.Names()))
		f.node(c.Query)
		return
	}
	if c.Returns.Kind() != types.InvalidKind {
		f.text(" returns ", c.Returns.String())
	}
	f.between(" = ", c.Body, "")
	f.node()
}
