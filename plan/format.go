package plan

import (
	"fmt"
	"strings"

	"github.com/glintsql/glint/sql/types"
)

// Format shows a plan as an indented tree, one node to a line. The subqueries of a node come before its inputs.
func Format(n Node) string {
	var text strings.Builder
	var write func(n Node, indent string)
	write = func(n Node, indent string) {
		text.WriteString(indent + Describe(n) + "\n")
		MapSubqueries(n, func(query Node) Node {
			text.WriteString(indent + "  Subquery\n")
			write(query, indent+"    ")
			return query
		})
		for _, input := range Inputs(n) {
			write(input, indent+"  ")
		}
	}
	write(n, "")
	return text.String()
}

// Describe shows one node, without its inputs.
func Describe(n Node) string {
	switch n := n.(type) {
	case *Scan:
		return fmt.Sprintf("Scan %s [%s]%s", n.Name, list(n.Columns), FormatParts(n.Parts))
	case *Values:
		return fmt.Sprintf("Values [%s] rows=%d", list(n.Columns), n.Rows)
	case *Filter:
		return "Filter " + n.Condition.String()
	case *Project:
		return "Project [" + list(n.Items) + "]"
	case *Aggregate:
		return "Aggregate" + part("by", n.Keys) + part("calls", n.Calls)
	case *Expand:
		rows := joined(n.Rows, ", ", func(row []*Expr) string { return "(" + list(row) + ")" })
		return fmt.Sprintf("Expand [%s] from %s", list(n.Columns), rows)
	case *Generate:
		return fmt.Sprintf("Generate %s[%s] from %s", when(n.Outer, "outer "), list(n.Columns), n.Array)
	case *Window:
		return "Window" + part("by", n.Partition) + part("order", n.Order) + part("calls", n.Calls)
	case *Sort:
		return "Sort " + list(n.Keys)
	case *Limit:
		return "Limit" + when(n.Count != NoLimit, fmt.Sprint(" ", n.Count)) + when(n.Offset > 0, fmt.Sprint(" offset ", n.Offset))
	case *Join:
		return describeJoin(n)
	case *Union:
		return "Union [" + list(n.Columns) + "]"
	case *With:
		return fmt.Sprintf("With %s#%d", n.Name, n.ID)
	case *Shared:
		return fmt.Sprintf("Shared %s#%d [%s]", n.Name, n.ID, list(n.Columns))
	case *Recursive:
		return fmt.Sprintf("Recursive %s#%d [%s]", n.Name, n.ID, list(n.Columns))
	default:
		return fmt.Sprintf("%T [%s]", n, list(n.Output()))
	}
}

func describeJoin(n *Join) string {
	text := "Join " + n.Kind.String() + when(n.Lateral, " lateral") +
		when(n.Build == LeftSide, " build=left") + when(n.Build == RightSide, " build=right")
	if n.Kind == MarkJoin {
		text += " " + n.Mark.String()
	}
	if n.Condition != nil {
		text += " on " + n.Condition.String()
	}
	if n.Test != nil {
		text += " test " + n.Test.String()
	}
	return text
}

func part[T fmt.Stringer](label string, items []T) string {
	return when(len(items) > 0, " "+label+" ["+list(items)+"]")
}

// FormatParts shows the Parts of a scan, after a space, if it has any.
func FormatParts(parts types.Schema) string {
	return when(len(parts) > 0, " only ["+joined(parts, ", ", func(f types.Field) string { return f.Name + " " + f.Type.String() })+"]")
}
