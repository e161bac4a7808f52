package physical

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
)

// maxTopN is the largest limit for which it pays to cut each worker's rows before sorting them all.
const maxTopN = 1 << 16

// lower plans n so that its output includes those of its columns that are needed.
func (p *planner) lower(n plan.Node, needed need) *Node {
	lowered := p.lowerKind(n, needed)
	lowered.Estimate = p.estimator.Rows(n)
	return lowered
}

func (p *planner) lowerKind(n plan.Node, needed need) *Node {
	switch n := n.(type) {
	case *plan.Scan:
		return p.scan(n, nil, needed)
	case *plan.Values:
		return p.node(&Values{n.Rows, n.Data}, n.Columns)
	case *plan.Filter:
		return p.filter(n, needed)
	case *plan.Project:
		items := slices.DeleteFunc(slices.Clone(n.Items), func(item plan.Named) bool { return !needed[item.Column.ID] })
		return p.project(p.lower(n.Input, need{}.with(exprsOf(items)...)), items)
	case *plan.Expand:
		return p.node(&Project{n.Rows}, n.Columns, p.lower(n.Input, need{}.with(slices.Concat(n.Rows...)...)))
	case *plan.Generate:
		input, array := p.withColumns(n.Input, needed, []*plan.Expr{n.Array})
		return p.node(&Generate{array[0], n.Outer}, append(needed.keep(input.Output), n.Columns...), input)
	case *plan.Join:
		return p.join(n, needed)
	case *plan.Aggregate:
		return p.aggregate(n)
	case *plan.Window:
		return p.window(n, needed)
	case *plan.Sort:
		return p.sort(n, everything, needed)
	case *plan.Limit:
		return p.limit(n, needed)
	case *plan.Union:
		return p.union(n)
	case *plan.With:
		p.estimator.Define(n.ID, n.Definition)
		definition := p.lower(n.Definition, needOf(n.Definition.Output()))
		p.shared[n.ID] = p.stage(&Collect{everything}, definition, definition.Output)
		return p.lower(n.Body, needed)
	case *plan.Shared:
		return p.readShared(n)
	case *plan.Recursive:
		return p.recursive(n)
	default:
		p.fail(sqlerr.Internal.New("no physical plan for %T", n))
		return p.node(&Values{}, n.Output())
	}
}

func exprsOf(items []plan.Named) []*plan.Expr {
	return mapSlice(items, func(item plan.Named) *plan.Expr { return item.Expr })
}

func (p *planner) scan(n *plan.Scan, condition *plan.Expr, needed need) *Node {
	op := &Scan{Name: n.Name, Table: n.Table, Parts: n.Parts, Condition: condition}
	read := needed.with(condition)
	for i, c := range n.Columns {
		if read[c.ID] {
			op.Columns, op.Ordinals = append(op.Columns, c), append(op.Ordinals, n.Ordinals[i])
		}
	}
	return p.node(op, needed.keep(n.Columns))
}

func (p *planner) filter(n *plan.Filter, needed need) *Node {
	// A scan may reorder its tests and prune splits, which would change what a volatile one gives.
	if scan, ok := n.Input.(*plan.Scan); ok && !n.Condition.IsVolatile() {
		return p.scan(scan, n.Condition, needed)
	}
	input := p.lower(n.Input, needed.with(n.Condition))
	return p.node(&Filter{n.Condition}, needed.keep(input.Output), input)
}

func (p *planner) union(n *plan.Union) *Node {
	node := p.node(&Union{len(n.Inputs)}, n.Columns)
	for _, input := range n.Inputs {
		node.Inputs = append(node.Inputs, p.exactly(input, input.Output()))
	}
	return node
}

// sortKeys plans input with a column for each of extra and of keys.
func (p *planner) sortKeys(input plan.Node, needed need, extra []*plan.Expr, keys []plan.SortKey) (*Node, []plan.ColumnID, []SortKey) {
	exprs := slices.Clone(extra)
	for _, key := range keys {
		exprs = append(exprs, key.Expr)
	}
	node, ids := p.withColumns(input, needed, exprs)
	columns := make([]SortKey, len(keys))
	for i, key := range keys {
		columns[i] = SortKey{ids[len(extra)+i], key.Order}
	}
	return node, ids, columns
}

func (p *planner) sort(n *plan.Sort, rows Range, needed need) *Node {
	input, ids, keys := p.sortKeys(n.Input, needed, nil, n.Keys)
	stored := needed.withIDs(ids).keep(input.Output)
	if rows.End() <= maxTopN && len(keys) > 0 {
		input = p.node(&TopN{keys, rows.End()}, stored, input)
		pushCutoff(input.Inputs[0], Cutoff{input.ID, keys[0]})
	}
	return p.read(p.stage(&Sort{keys, rows}, input, stored), needed)
}

// pushCutoff hands c to the scan from which n streams c's column unchanged, if there is one.
func pushCutoff(n *Node, c Cutoff) {
	at := position(n.Output, c.Column)
	switch op := n.Op.(type) {
	case *Scan:
		if at >= 0 {
			op.Cutoff = &c
		}
	case *Probe:
		if at >= 0 && !op.GivesBuiltRows() {
			pushCutoff(n.Inputs[0], c)
		}
	case *Project:
		if row := op.Rows[0]; at >= 0 && len(op.Rows) == 1 && row[at].Kind == plan.ColumnExpr && !slices.ContainsFunc(row, (*plan.Expr).IsVolatile) {
			c.Column = row[at].ID
			pushCutoff(n.Inputs[0], c)
		}
	}
}

func (p *planner) limit(n *plan.Limit, needed need) *Node {
	switch input := n.Input.(type) {
	case *plan.Sort:
		return p.sort(input, Range{n.Offset, n.Count}, needed)
	case *plan.Project:
		if _, sorted := input.Input.(*plan.Sort); sorted {
			limit := &plan.Limit{Input: input.Input, Offset: n.Offset, Count: n.Count}
			return p.lower(&plan.Project{Input: limit, Items: input.Items}, needed)
		}
	}
	return p.exchange(&Collect{Range{n.Offset, n.Count}}, p.lower(n.Input, needed), needed)
}

func (p *planner) readShared(n *plan.Shared) *Node {
	stage := p.shared[n.ID]
	op := &Read{Stage: stage}
	for _, source := range n.Sources {
		op.Positions = append(op.Positions, position(p.stages[stage].Root.Output, source))
	}
	node := p.node(op, n.Columns)
	node.Needs = []StageID{stage}
	return node
}

func (p *planner) recursive(n *plan.Recursive) *Node {
	collect := func(input plan.Node) StageID {
		rows := p.project(p.exactly(input, input.Output()), renamed(input.Output(), n.Columns))
		return p.stage(&Collect{everything}, rows, n.Columns)
	}
	op := &Recursive{Name: n.Name, MaxLevel: n.MaxLevel, Anchor: collect(n.Anchor)}
	op.Work = p.stage(&Collect{everything}, p.node(&Values{}, n.Columns), n.Columns)
	p.shared[n.ID], p.stages[op.Work].Looped = op.Work, true
	step := collect(n.Step)

	// Only the stages that depend on the previous round's rows are run again.
	node := p.node(op, n.Columns)
	node.Needs = []StageID{op.Anchor}
	varies := map[StageID]bool{op.Work: true}
	for id := op.Work + 1; id <= step; id++ {
		stage := p.stages[id]
		needs := stage.Needs()
		if stage.Looped || id != step && !slices.ContainsFunc(needs, func(id StageID) bool { return varies[id] }) {
			continue
		}
		varies[id], stage.Looped, op.Loop = true, true, append(op.Loop, id)
		node.Needs = append(node.Needs, slices.DeleteFunc(needs, func(id StageID) bool { return varies[id] })...)
	}
	return node
}

func renamed(from, to []plan.Column) []plan.Named {
	items := plan.Pass(from)
	for i := range items {
		items[i].Column = to[i]
	}
	return items
}
