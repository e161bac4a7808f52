package physical

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
)

// Format shows the stages in order, each as an indented tree. If note is not nil, what it returns
// for a node's ID ends that node's line, beside the optimizer's estimate.
func (p *Plan) Format(note func(nodeID int) string) string {
	var text strings.Builder
	var write func(n *Node, indent string)
	write = func(n *Node, indent string) {
		text.WriteString(indent + n.Op.describe(n))
		if note != nil {
			fmt.Fprintf(&text, "  (%s%s)", note(n.ID), when(n.Estimate > 0, fmt.Sprintf(", estimated %.0f", n.Estimate)))
		}
		text.WriteString("\n")
		for _, input := range n.Inputs {
			write(input, indent+"  ")
		}
	}
	for id, stage := range p.Stages {
		fmt.Fprintf(&text, "Stage %d%s\n", id, when(stage.Looped, " (in each round)"))
		write(stage.Root, "  ")
	}
	return text.String()
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// list shows items as " label [a, b]", or nothing if there are none.
func list[T any](label string, items []T) string {
	texts := mapSlice(items, func(item T) string { return fmt.Sprint(item) })
	return when(len(items) > 0, strings.TrimRight(" "+label, " ")+" ["+strings.Join(texts, ", ")+"]")
}

func clause(label string, e *plan.Expr) string {
	if e == nil {
		return ""
	}
	return " " + label + " " + e.String()
}

// inputColumns finds columns in n's input, to show them by name.
func inputColumns(n *Node, ids ...plan.ColumnID) []plan.Column {
	columns := make([]plan.Column, len(ids))
	for i, id := range ids {
		columns[i] = n.Inputs[0].Output[position(n.Inputs[0].Output, id)]
	}
	return columns
}

func orderBy(n *Node, keys []SortKey) string {
	named := make([]plan.SortKey, len(keys))
	for i, key := range keys {
		named[i] = plan.SortKey{Expr: inputColumns(n, key.Column)[0].Ref(), Order: key.Order}
	}
	return list("order", named)
}

func (r Range) String() string {
	return when(r.Count != plan.NoLimit, fmt.Sprint(" limit ", r.Count)) + when(r.Offset > 0, fmt.Sprint(" offset ", r.Offset))
}

func (op *Scan) describe(n *Node) string {
	var filters []string
	for _, f := range op.JoinFilters {
		filters = append(filters, fmt.Sprintf("%s in stage %d", op.Columns[position(op.Columns, f.Column)], f.Stage))
	}
	return "Scan " + op.Name + when(op.ByBucket, " by bucket") + list("", n.Output) + plan.FormatParts(op.Parts) +
		clause("where", op.Condition) + list("join filters", filters) +
		when(op.Cutoff != nil, " with top-N cutoff")
}

func (op *Values) describe(n *Node) string {
	return fmt.Sprintf("Values%s rows=%d", list("", n.Output), op.Rows)
}

func (op *Read) describe(n *Node) string {
	return fmt.Sprintf("Read stage %d%s", op.Stage, list("", n.Output))
}

func (op *Recursive) describe(n *Node) string {
	return fmt.Sprintf("Recursive %s%s from stage %d%s", op.Name, list("", n.Output), op.Anchor, list("repeating", op.Loop))
}

func (op *Filter) describe(*Node) string { return "Filter " + op.Condition.String() }

func (op *Project) describe(n *Node) string {
	if len(op.Rows) != 1 {
		return "Expand" + list("", n.Output) + list("from", op.Rows)
	}
	return "Project" + list("", named(n.Output, op.Rows[0]))
}

func named(columns []plan.Column, exprs []*plan.Expr) []plan.Named {
	items := make([]plan.Named, len(exprs))
	for i, e := range exprs {
		items[i] = plan.Named{Column: columns[i], Expr: e}
	}
	return items
}

func (op *Generate) describe(n *Node) string {
	return "Generate" + when(op.Outer, " outer") + list("", n.Output) + list("from", inputColumns(n, op.Array))
}

func (*Union) describe(n *Node) string { return "Union" + list("", n.Output) }

func (op *Probe) describe(n *Node) string {
	method := "HashJoin"
	if len(op.Keys) == 0 {
		method = "NestedLoopJoin"
	}
	return fmt.Sprintf("%s %s with stage %d", method, op.Kind, op.Stage) + when(op.BuildLeft, " as left") +
		list("on", inputColumns(n, op.Keys...)) + when(op.NullAware, " null-aware") +
		clause("where", op.Residual) + clause("test", op.Test)
}

func (op *Aggregate) describe(n *Node) string {
	if op.Final {
		return "FinalAggregate" + list("", n.Output)
	}
	return "PartialAggregate" + list("by", op.Keys) + list("calls", op.Calls)
}

func (op *Window) describe(n *Node) string {
	return "Window" + list("by", inputColumns(n, op.Partition...)) + orderBy(n, op.Order) + list("calls", op.Calls)
}

func (op *TopN) describe(n *Node) string { return fmt.Sprint("TopN ", op.Count, orderBy(n, op.Keys)) }

func (*Result) describe(n *Node) string { return "Result" + list("", n.Output) }

func (op *Collect) describe(*Node) string { return "Collect" + op.String() }

func (op *Shuffle) describe(n *Node) string {
	return "Shuffle" + list("by", inputColumns(n, op.Keys...))
}

func (op *Sort) describe(n *Node) string { return "Sort" + orderBy(n, op.Keys) + op.String() }

func (op *Index) describe(n *Node) string {
	return "Index" + list("by", inputColumns(n, op.Keys...)) + when(slices.Contains(op.NullSafe, true), " null-safe")
}

func (*Value) describe(n *Node) string { return "Value" + list("", n.Output) }
