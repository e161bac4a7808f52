package analyzer

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// attribute is a column as a query can name it.
type attribute struct {
	plan.Column
	// qualifier is the table's name, such as [db, t]. Any tail of it may precede the column's.
	qualifier []string
	// hidden is set for the keys that USING has merged, which only a qualified name reaches.
	hidden bool
	// isMetadata is set for the hidden column of files, which its name reaches but no * does.
	isMetadata bool
}

func (at attribute) hasQualifier(parts []string) bool {
	skip := len(at.qualifier) - len(parts)
	return skip >= 0 && slices.EqualFunc(at.qualifier[skip:], parts, strings.EqualFold)
}

func (at attribute) String() string { return quote(append(slices.Clip(at.qualifier), at.Name)...) }

func attributes(columns []plan.Column, qualifier ...string) []attribute {
	attrs := make([]attribute, len(columns))
	for i, c := range columns {
		attrs[i] = attribute{Column: c, qualifier: qualifier}
	}
	return attrs
}

// namespace is a list of attributes, which may grow, with an index by name.
type namespace struct {
	attrs   []attribute
	byName  map[string][]int
	indexed int
}

// named returns the positions of the attributes with the name.
func (n *namespace) named(name string) []int {
	if n.byName == nil {
		n.byName = make(map[string][]int, len(n.attrs))
	}
	for ; n.indexed < len(n.attrs); n.indexed++ {
		key := strings.ToLower(n.attrs[n.indexed].Name)
		n.byName[key] = append(n.byName[key], n.indexed)
	}
	return n.byName[strings.ToLower(name)]
}

// find returns the different columns that a dotted name may start with, and the parts that are left
// to name fields. The longest qualifier wins.
func (n *namespace) find(parts []string) (found []attribute, fields []string) {
	for split := len(parts) - 1; split >= 0; split-- {
		for _, i := range n.named(parts[split]) {
			at := n.attrs[i]
			seen := slices.ContainsFunc(found, func(other attribute) bool { return other.ID == at.ID })
			if !seen && at.hasQualifier(parts[:split]) && (split > 0 || !at.hidden || at.isMetadata) {
				found = append(found, at)
			}
		}
		if len(found) > 0 {
			return found, parts[split+1:]
		}
	}
	return nil, nil
}

// visible returns the attributes that * stands for.
func (n *namespace) visible() []attribute {
	return slices.DeleteFunc(slices.Clone(n.attrs), func(at attribute) bool { return at.hidden })
}

// relation is an analyzed source of rows. Its attributes are columns of the node's output, but they
// may be fewer, repeated, renamed or in another order.
type relation struct {
	node plan.Node
	namespace
	// hinted is set if a hint asks to hold this side of a join in memory.
	hinted bool
}

func newRelation(node plan.Node, attrs []attribute) *relation {
	return &relation{node: node, namespace: namespace{attrs: attrs}}
}

// relationOf returns the relation that shows all of a node's output.
func relationOf(node plan.Node, qualifier ...string) *relation {
	return newRelation(node, attributes(node.Output(), qualifier...))
}

// oneRow is the input of a SELECT without FROM.
func oneRow() *relation { return newRelation(&plan.Values{Rows: 1}, nil) }

// columns returns the visible columns.
func (r *relation) columns() []plan.Column {
	var columns []plan.Column
	for _, at := range r.visible() {
		columns = append(columns, at.Column)
	}
	return columns
}

func (r *relation) types() []types.Type {
	var ts []types.Type
	for _, c := range r.columns() {
		ts = append(ts, c.Type)
	}
	return ts
}

// renamed returns r under the name, and with the column names if there are any.
func (r *relation) renamed(name string, columnNames []string, pos sqlerr.Pos) *relation {
	columns := r.columns()
	if len(columnNames) > 0 && len(columnNames) != len(columns) {
		fail(sqlerr.AssignmentArityMismatch, pos, "%s has %d columns but %d names", quote(name), len(columns), len(columnNames))
	}
	for i, columnName := range columnNames {
		columns[i].Name = columnName
	}
	attrs := attributes(columns, name)
	for _, at := range r.attrs {
		if at.isMetadata {
			at.qualifier = []string{name}
			attrs = append(attrs, at)
		}
	}
	return newRelation(r.node, attrs)
}

// exact returns a node whose output is just r's visible columns, in order.
func (a *analyzer) exact(r *relation) plan.Node { return a.conform(r, r.types(), 0) }

// conform is like exact, with the columns cast to the given types.
func (a *analyzer) conform(r *relation, to []types.Type, pos sqlerr.Pos) plan.Node {
	items := plan.Pass(r.columns())
	seen := make(map[plan.ColumnID]bool, len(items))
	for i, item := range items {
		if c := item.Column; seen[c.ID] || c.Type != to[i] {
			items[i] = plan.Named{Column: a.newColumn(c.Name, to[i]), Expr: a.cast(item.Expr, to[i], pos)}
		}
		seen[items[i].Column.ID] = true
	}
	return project(r.node, items)
}

// project returns a node that computes the items. It is the input itself if that would change nothing.
func project(input plan.Node, items []plan.Named) plan.Node {
	if slices.EqualFunc(items, input.Output(), func(item plan.Named, c plan.Column) bool { return item.Column == c }) {
		return input
	}
	return &plan.Project{Input: input, Items: items}
}

// extend returns a node that has the input's columns and then the items.
func extend(input plan.Node, items ...plan.Named) plan.Node {
	if len(items) == 0 {
		return input
	}
	return &plan.Project{Input: input, Items: append(plan.Pass(input.Output()), items...)}
}

// define returns e with a new column to hold it.
func (a *analyzer) define(name string, e *plan.Expr) plan.Named {
	return plan.Named{Column: a.newColumn(name, e.Type), Expr: e}
}

func (a *analyzer) newColumns(schema types.Schema) []plan.Column {
	columns := make([]plan.Column, len(schema))
	for i, f := range schema {
		columns[i] = a.newColumn(f.Name, f.Type)
	}
	return columns
}

func schemaOf(columns []plan.Column) types.Schema {
	schema := make(types.Schema, len(columns))
	for i, c := range columns {
		schema[i] = types.Field{Name: c.Name, Type: c.Type}
	}
	return schema
}

func refs(columns []plan.Column) []*plan.Expr {
	exprs := make([]*plan.Expr, len(columns))
	for i, c := range columns {
		exprs[i] = c.Ref()
	}
	return exprs
}
