package ast

import "strings"

// operatorForms has what Spark writes before, between and after the operands of an operator,
// or of a function that it spells in its own way.
// Other calls whose name is a symbol are written "(a + b)".
var operatorForms = map[string]struct {
	operands               int
	before, between, after string
}{
	"negative": {1, "(- ", "", ")"}, "positive": {1, "(+ ", "", ")"}, "~": {1, "~", "", ""}, "not": {1, "(NOT ", "", ")"},
	"isnull": {1, "(", "", " IS NULL)"}, "isnotnull": {1, "(", "", " IS NOT NULL)"},
	"div": {2, "(", " div ", ")"}, "like": {2, "", " LIKE ", ""}, "rlike": {2, "RLIKE(", ", ", ")"},
	"extract": {2, "extract(", " FROM ", ")"}, "if": {3, "(IF(", ", ", "))"}, "trim": {2, "TRIM(BOTH ", " FROM ", ")"},
	"ceil": {1, "CEIL(", "", ")"}, "floor": {1, "FLOOR(", "", ")"}, "round": {1, "round(", "", ", 0)"},
	"rank": {0, "RANK(", "", ")"}, "dense_rank": {0, "DENSE_RANK(", "", ")"},
}

func (s *speller) call(c *Call) {
	if form, ok := operatorForms[c.Name]; ok && form.operands == len(c.Args) && !c.Distinct {
		s.list(form.before, c.Args, form.between, form.after)
	} else if len(c.Args) == 2 && strings.IndexAny(c.Name, "+-*/%&|^<=>") == 0 {
		s.list("(", c.Args, " "+c.Name+" ", ")")
	} else {
		s.between("IDENTIFIER(", c.NameExpr, ")")
		s.list(c.Name+choose(c.Distinct, "(DISTINCT ", "("), c.Args, ", ", ")")
	}
	if len(c.WithinGroup) > 0 {
		s.sortKeys(" WITHIN GROUP (ORDER BY ", c.WithinGroup)
		s.text(")")
	}
	s.between(" FILTER (WHERE ", c.Filter, ")")
	if !s.asName {
		s.text([...]string{IgnoreNulls: " IGNORE NULLS", RespectNulls: " RESPECT NULLS"}[c.Nulls])
	}
	if c.Over != nil {
		s.window(c)
	}
}

func (s *speller) sortKeys(before string, keys []SortKey) {
	for i, k := range keys {
		s.between(choose(i == 0, before, ", "), k.Expr, choose(k.Descending, " DESC", " ASC"))
		if s.asName || k.NullsFirst == k.Descending {
			s.text(choose(k.NullsFirst, " NULLS FIRST", " NULLS LAST"))
		}
	}
}

func (s *speller) window(c *Call) {
	w, space := c.Over, ""
	s.text(" OVER (")
	if len(w.PartitionBy) > 0 {
		s.list("PARTITION BY ", w.PartitionBy, ", ", "")
		space = " "
	}
	if len(w.OrderBy) > 0 {
		s.sortKeys(space+"ORDER BY ", w.OrderBy)
		space = " "
	}
	frame := w.Frame
	if frame == nil && s.asName {
		frame = impliedFrame(c)
	}
	if frame != nil {
		s.bound(space+choose(frame.Range, "RANGE", "ROWS")+" BETWEEN ", frame.Start)
		s.bound(" AND ", frame.End)
	}
	s.text(")")
}

// impliedFrame returns the frame that Spark puts in the name of a call that states none.
func impliedFrame(c *Call) *Frame {
	switch c.Name {
	case "row_number", "rank", "dense_rank", "percent_rank", "ntile":
		return &Frame{End: Bound{Kind: CurrentRow}}
	}
	if len(c.Over.OrderBy) > 0 {
		return &Frame{Range: true, End: Bound{Kind: CurrentRow}}
	}
	return &Frame{End: Bound{Kind: UnboundedFollowing}}
}

var boundWords = [...]string{
	UnboundedPreceding: "UNBOUNDED PRECEDING", Preceding: "PRECEDING", CurrentRow: "CURRENT ROW",
	Following: "FOLLOWING", UnboundedFollowing: "UNBOUNDED FOLLOWING",
}

func (s *speller) bound(before string, b Bound) {
	s.text(before)
	s.between("", b.Offset, " ")
	s.text(boundWords[b.Kind])
}
