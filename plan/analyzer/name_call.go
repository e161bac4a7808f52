package analyzer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/ast"
)

// templates has the calls that are not spelt as name(arguments). One applies if it has a $ for each argument.
var templates = map[string]string{
	"negative": "(- $)", "positive": "(+ $)", "~": "~$", "not": "(NOT $)", "div": "($ div $)",
	"isnull": "($ IS NULL)", "isnotnull": "($ IS NOT NULL)", "like": "$ LIKE $", "if": "(IF($, $, $))",
	"extract": "extract($ FROM $)", "log": "LOG(E(), $)",
	// Spark prints the defaults of some optional arguments.
	"round": "round($, 0)", "bround": "bround($, 0)", "split": "split($, $, -1)",
	"substr": "substr($, $, 2147483647)", "substring": "substring($, $, 2147483647)",
	"lpad": "lpad($, $,  )", "rpad": "rpad($, $,  )", "regexp_extract": "regexp_extract($, $, 1)",
	"regexp_replace": "regexp_replace($, $, $, 1)", "locate": "locate($, $, 1)", "sort_array": "sort_array($, true)",
	"array_agg": "collect_list($)", "lag": "lag($, 1, NULL)", "lead": "lead($, 1, NULL)",
}

// shouted has the functions whose names Spark prints in upper case.
var shouted = strings.Fields(`acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh cot csc degrees dense_rank e exp expm1
	floor hypot log log10 log1p log2 percent_rank pi power radians rank rlike sec signum sin sinh sqrt tan tanh`)

func isOperator(name string) bool { return strings.Trim(name, "+-*/%&|^~<=>") == "" }

func (p *printer) call(c *ast.Call) {
	template, special := templates[c.Name]
	switch {
	case isTimeWindow(c.Name):
		p.write(c.Name)
	case special && strings.Count(template, "$") == len(c.Args) && !c.Distinct:
		p.write(template, c.Args...)
	case len(c.Args) == 2 && (c.Name == "lag" || c.Name == "lead"):
		p.write(c.Name+"($, $, NULL)", c.Args...)
	case len(c.Args) == 3 && c.Name == "like":
		p.write("$ LIKE $ ESCAPE '$'", c.Args...)
	case len(c.Args) == 2 && isOperator(c.Name):
		p.chain(c.Name, c.Args)
	case len(c.Args) == 1 && slices.Contains(castFunctions, c.Name):
		p.expr(c.Args[0])
	default:
		name := c.Name
		if slices.Contains(shouted, name) {
			name = strings.ToUpper(name)
		}
		if p.write(name + "("); c.Distinct {
			p.write("DISTINCT ")
		}
		p.list(c.Args)
		p.write(")")
	}
	if c.WithinGroup != nil {
		p.write(" WITHIN GROUP (")
		p.orderBy(c.WithinGroup)
		p.write(")")
	}
	if c.Filter != nil {
		p.write(" FILTER (WHERE $)", c.Filter)
	}
	if c.Over != nil {
		p.over(c)
	}
}

func (p *printer) orderBy(keys []ast.SortKey) {
	separator := "ORDER BY "
	for _, k := range keys {
		p.write(separator+"$ "+either(k.Descending, "DESC", "ASC")+" NULLS "+either(k.NullsFirst, "FIRST", "LAST"), k.Expr)
		separator = ", "
	}
}

func (p *printer) over(c *ast.Call) {
	w := c.Over
	p.write(" OVER (")
	if len(w.PartitionBy) > 0 {
		p.write("PARTITION BY ")
		p.list(w.PartitionBy)
		p.write(" ")
	}
	frame := ast.Frame{End: ast.Bound{Kind: ast.UnboundedFollowing}}
	if len(w.OrderBy) > 0 {
		p.orderBy(w.OrderBy)
		p.write(" ")
		ranks := slices.Contains([]string{"dense_rank", "ntile", "percent_rank", "rank", "row_number"}, c.Name)
		frame = ast.Frame{Range: !ranks, End: ast.Bound{Kind: ast.CurrentRow}}
	}
	if c.Name == "lag" || c.Name == "lead" {
		offset := "1"
		if len(c.Args) > 1 {
			offset = p.a.columnName(c.Args[1], p.s)
		}
		fmt.Fprintf(p, "ROWS BETWEEN %[1]s FOLLOWING AND %[1]s FOLLOWING)", either(c.Name == "lag", "-", "")+offset)
		return
	}
	if w.Frame != nil {
		frame = *w.Frame
	}
	p.write(either(frame.Range, "RANGE", "ROWS") + " BETWEEN ")
	p.bound(frame.Start)
	p.write(" AND ")
	p.bound(frame.End)
	p.write(")")
}

func (p *printer) bound(b ast.Bound) {
	if b.Offset != nil {
		p.write("$ ", b.Offset)
	}
	p.write([...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}[b.Kind])
}
