package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
)

// pruneFields tells each scan which struct fields of its columns the query looks at. No type changes: a
// table may leave the other fields NULL. It runs last, because other rules would not keep that up to date.
func pruneFields(o *optimizer) {
	p := fieldPruner{}
	p.useWhole(o.body)
	o.body = p.prune(o.body)
	for _, d := range slices.Backward(o.ordered()) {
		if d.subquery {
			p.useWhole(d.plan)
		}
		d.plan = p.prune(d.plan)
	}
}

// usage says which parts of a value are looked at, by their positions in its type's Fields. The zero
// value looks only at whether it is NULL and how many elements it has. Usages are never changed.
type usage struct {
	whole bool
	parts map[int]usage
}

var wholly = usage{whole: true}

// only returns the usage of a value of which just part i is used, as u.
func only(i int, u usage) usage { return usage{parts: map[int]usage{i: u}} }

func (u usage) part(i int) (_ usage, used bool) {
	if u.whole {
		return wholly, true
	}
	part, used := u.parts[i]
	return part, used
}

// element returns the usage of an array's elements.
func (u usage) element() usage {
	element, _ := u.part(0)
	return element
}

func (u usage) and(more usage) usage {
	if u.whole || more.whole {
		return wholly
	}
	both := usage{parts: map[int]usage{}}
	for _, parts := range []map[int]usage{u.parts, more.parts} {
		for i, part := range parts {
			both.parts[i] = both.parts[i].and(part)
		}
	}
	return both
}

// narrow returns t without the struct fields that u does not look at. A map keeps its keys whole.
func (u usage) narrow(t types.Type) types.Type {
	switch {
	case u.whole || !t.IsNested():
		return t
	case t.Kind() == types.ArrayKind:
		return types.Array(u.element().narrow(t.Elem()))
	case t.Kind() == types.MapKind:
		value, _ := u.element().part(1)
		return types.Map(t.Key(), value.narrow(t.Value()))
	}
	if hasNamesakes(t.Fields()) {
		return t
	}
	var fields types.Schema
	for i, f := range t.Fields() {
		if part, used := u.part(i); used {
			fields = append(fields, types.Field{Name: f.Name, Type: part.narrow(f.Type)})
		}
	}
	return types.Struct(fields...)
}

// fieldPruner has the usage of the columns that are used, as far as it has got from the top down.
type fieldPruner map[plan.ColumnID]usage

func (p fieldPruner) useWhole(n plan.Node) {
	for _, c := range n.Output() {
		p[c.ID] = wholly
	}
}

// forward gives a column the usage of another that holds its values.
func (p fieldPruner) forward(from, to plan.ColumnID) { p[to] = p[to].and(p[from]) }

func (p fieldPruner) prune(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		return p.scan(n)
	case *plan.Shared:
		for i, c := range n.Columns {
			p.forward(c.ID, n.Sources[i])
		}
	case *plan.Union:
		for _, input := range n.Inputs {
			for i, c := range input.Output() {
				p.forward(n.Columns[i].ID, c.ID)
			}
		}
	case *plan.Recursive:
		p.useWhole(n.Anchor)
		p.useWhole(n.Step)
	case *plan.Project:
		for _, item := range n.Items {
			p.use(item.Expr, p[item.Column.ID])
		}
	case *plan.Generate:
		var row usage
		for i, c := range n.Columns {
			if u, used := p[c.ID]; used {
				row = row.and(only(i, u))
			}
		}
		p.use(n.Array, only(0, row))
	default:
		plan.EachExpr(n, func(e *plan.Expr) { p.use(e, wholly) })
	}
	return plan.MapInputs(n, p.prune)
}

func (p fieldPruner) scan(n *plan.Scan) plan.Node {
	var read, parts types.Schema
	schema := n.Table.Schema()
	for i, c := range n.Columns {
		if n.Ordinals[i] >= len(schema) { // metadata
			continue
		}
		read = append(read, schema[n.Ordinals[i]])
		if narrowed := p[c.ID].narrow(c.Type); narrowed != c.Type {
			parts = append(parts, types.Field{Name: schema[n.Ordinals[i]].Name, Type: narrowed})
		}
	}
	if parts == nil || hasNamesakes(read) {
		return n
	}
	return changed(n, func(n *plan.Scan) { n.Parts = parts })
}

// hasNamesakes reports whether a table could not tell some of the fields apart by name.
func hasNamesakes(fields types.Schema) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(fields.Names())))) < len(fields)
}

// use notes what e looks at when its own value is used as u.
func (p fieldPruner) use(e *plan.Expr, u usage) {
	if e.Kind == plan.ColumnExpr {
		p[e.ID] = p[e.ID].and(u)
		return
	}
	for i, arg := range slices.Backward(e.Args) { // a lambda comes before the array that it goes through
		if i == 0 && e.Kind == plan.CallExpr && arg.Type.IsNested() {
			p.use(arg, p.firstArgument(e, u))
		} else if i == 0 || e.Kind != plan.LambdaExpr {
			p.use(arg, wholly)
		}
	}
}

// firstArgument returns how a call whose value is used as u uses its first argument, which is nested.
func (p fieldPruner) firstArgument(call *plan.Expr, u usage) usage {
	isMap := call.Args[0].Type.Kind() == types.MapKind
	ordinal := func() int { return int(call.Args[1].Value.Int64(0)) }
	switch call.Name {
	case "isnull", "isnotnull", "size", "array_size":
		return usage{}
	case "get_field":
		return only(ordinal(), u)
	case "get_array_field":
		return only(0, only(ordinal(), u.element()))
	case "get_item", "get", "element_at", "try_element_at":
		if isMap {
			return only(0, only(0, wholly).and(only(1, u)))
		}
		return only(0, u)
	case "transform", "exists", "forall":
		if lambda := call.Args[1]; lambda.Kind == plan.LambdaExpr && len(lambda.Args) > 1 {
			return only(0, p[lambda.Args[1].ID])
		}
		return wholly
	case "inline", "inline_outer":
		return u
	case "explode", "explode_outer", "posexplode", "posexplode_outer":
		last, _ := u.element().part(len(call.Type.Elem().Fields()) - 1)
		if isMap {
			return only(0, only(0, wholly).and(only(1, last)))
		}
		return only(0, last)
	default:
		return wholly
	}
}
