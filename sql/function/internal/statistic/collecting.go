package statistic

import (
	"cmp"
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var collecting = []function.Function{
	{
		Name: "collect_list", Aliases: []string{"array_agg"}, Usage: "collect_list(value)",
		Doc:      "An array of the values that are not NULL, in the order of the input.",
		Examples: example("collect_list(n)", "[1, 3, 3, 5]"), Aggregate: collect{}.bind,
	},
	{
		Name: "collect_set", Usage: "collect_set(value)", Doc: "An array of the distinct values that are not NULL, in the order in which they first come.",
		Examples: example("collect_set(n)", "[1, 3, 5]"), Aggregate: collect{distinct: true}.bind,
	},
	{
		Name: "listagg", Aliases: []string{"string_agg"}, Usage: "listagg(text[, separator]) [WITHIN GROUP (ORDER BY key, ...)]",
		Doc:      "The strings or binaries that are not NULL, joined; NULL if there are none.",
		Examples: example("listagg(s, '-') WITHIN GROUP (ORDER BY x DESC)", "b-c-b-a"), Aggregate: bindListagg,
	},
	{
		Name: "mode", Usage: "mode(value[, deterministic]) or mode() WITHIN GROUP (ORDER BY value)",
		Doc:      "The most frequent value. Of those that tie it is the least, or under WITHIN GROUP the first in that order.",
		Examples: example("mode(s)", "b"), Aggregate: bindMode,
	},
	{
		Name: "approx_top_k", Usage: "approx_top_k(value[, k[, max_items_tracked]])",
		Doc:      "The k (by default 5) most frequent values with their counts, the most frequent first. The counts are exact.",
		Examples: example("approx_top_k(s, 1)", "[{b, 2}]"), Aggregate: bindTopK,
	},
}

type collect struct{ distinct bool }

func (k collect) bind(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	if k.distinct && t.Contains(types.MapKind) {
		return nil, c.Mismatch("maps cannot be compared")
	}
	return holistic{kept: []int{0}, tally: k.distinct, ordered: true, finish: func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		appendArray(out, func(elements *vector.Vector) { elements.AppendRows(columns[0], rows) })
		return nil
	}}.aggregate(c.Types(), types.Array(t)), nil
}

func bindListagg(c *function.Call) (*function.Aggregate, error) {
	own := len(c.Args) - len(c.WithinGroup)
	if err := (&function.Call{Name: c.Name, Args: c.Args[:own]}).CheckArity(1, 2); err != nil {
		return nil, err
	}
	params, h := c.Types(), holistic{kept: []int{0}, ordered: true}
	if params[0] != types.Binary {
		params[0] = types.String
	}
	var separator []byte
	if own == 2 {
		if given := c.Args[1]; given.Const == nil || given.Type != types.Null && (given.Type == types.Binary) != (params[0] == types.Binary) {
			return nil, c.Mismatch("the separator must be a constant %s", params[0])
		}
		if params[1] = params[0]; c.Constant(1, params[0]) != nil {
			separator = c.Args[1].Const.Bytes(0)
		}
	}
	for i, arg := range c.Args {
		if !types.Coercible(arg.Type, params[i]) || !arg.Type.IsOrderable() {
			return nil, c.Mismatch("argument %d cannot be %s", i+1, arg.Type)
		}
		if i >= own {
			h.kept = append(h.kept, i)
		}
	}
	h.finish = func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		if len(rows) == 0 {
			out.AppendNull()
			return nil
		}
		sortRows(rows, columns[1:], c.WithinGroup)
		var text []byte
		for _, row := range rows {
			text = append(append(text, separator...), columns[0].Bytes(int(row))...)
		}
		out.Resize(out.Len() + 1)
		out.SetBytes(out.Len()-1, text[len(separator):])
		return nil
	}
	return h.aggregate(params, params[0]), nil
}

func sortRows(rows []int32, keys []*vector.Vector, orders []vector.Order) {
	if len(orders) == 0 {
		return
	}
	slices.SortStableFunc(rows, func(a, b int32) int {
		for i, order := range orders {
			if c := order.Compare(keys[i], int(a), keys[i], int(b)); c != 0 {
				return c
			}
		}
		return 0
	})
}

// byFrequency orders the rows of a tally from the most frequent, and those that tie by their values.
func byFrequency(columns []*vector.Vector, ties vector.Order) func(a, b int32) int {
	counts := vector.Values[int64](columns[1])
	return func(a, b int32) int {
		if counts[a] != counts[b] {
			return cmp.Compare(counts[b], counts[a])
		}
		return ties.Compare(columns[0], int(a), columns[0], int(b))
	}
}

func bindMode(c *function.Call) (*function.Aggregate, error) {
	var ties vector.Order
	if len(c.WithinGroup) > 0 {
		if ties = c.WithinGroup[0]; len(c.Args) != 1 {
			return nil, sqlerr.InvalidWithinGroupExpression.New("`mode` with WITHIN GROUP takes no argument and one key")
		}
	}
	if err := c.CheckArity(1, 2); err != nil {
		return nil, err
	}
	_, err := flag(c, 1)
	return holistic{kept: []int{0}, tally: true, finish: func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		best := int32(-1)
		if len(rows) > 0 {
			best = slices.MinFunc(rows, byFrequency(columns, ties))
		}
		appendValue(out, columns[0], best)
		return nil
	}}.aggregate(c.Types(), c.Args[0].Type), err
}

// count returns an optional argument that must be a constant integer of at least least.
func count(c *function.Call, i int, fallback, least int64) (int64, error) {
	if i >= len(c.Args) {
		return fallback, nil
	}
	if t := c.Args[i].Type; t.IsIntegral() && c.Constant(i, t) != nil && c.Args[i].Const.Int64(0) >= least {
		return c.Args[i].Const.Int64(0), nil
	}
	return 0, c.Mismatch("argument %d must be a constant integer of at least %d", i+1, least)
}

func bindTopK(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(1, 3); err != nil {
		return nil, err
	}
	k, err := count(c, 1, 5, 1)
	if err == nil {
		_, err = count(c, 2, k, k)
	}
	item := types.Struct(types.Field{Name: "item", Type: c.Args[0].Type}, types.Field{Name: "count", Type: types.BigInt})
	return holistic{kept: []int{0}, tally: true, finish: func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		slices.SortFunc(rows, byFrequency(columns, vector.Order{}))
		rows = rows[:min(k, int64(len(rows)))]
		items := vector.New(item, len(rows))
		for i, field := range items.Fields() {
			field.Gather(columns[i], rows)
		}
		appendArray(out, func(elements *vector.Vector) { elements.Append(items) })
		return nil
	}}.aggregate(c.Types(), types.Array(item)), err
}
