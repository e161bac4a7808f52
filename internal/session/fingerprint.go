package session

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/vector"
)

var shownID = regexp.MustCompile(`#\d+`)

// fingerprint returns a number that changes when the rows of an analyzed plan may have: when the
// plan does, or the splits of a table under it. Every write of Glint's makes files with new names.
// A change that splits cannot show counts from the engine's next write or REFRESH on.
func (st *statement) fingerprint(ctx context.Context, n plan.Node) (_ uint64, err error) {
	hash, numbers := xxh3.New(), map[string]int{}
	fmt.Fprintln(hash, st.engine.refreshes.Load(), shownID.ReplaceAllStringFunc(plan.Format(n), func(id string) string {
		if _, ok := numbers[id]; !ok {
			numbers[id] = len(numbers)
		}
		return fmt.Sprint("#", numbers[id])
	}))
	addValues := func(v *vector.Vector) {
		for i := range v.Len() {
			fmt.Fprintln(hash, vector.HashRow(v, i))
		}
	}
	var visit func(plan.Node)
	visit = func(n plan.Node) {
		plan.EachExpr(n, func(e *plan.Expr) {
			e.Any(func(e *plan.Expr) bool {
				if e.Value != nil {
					addValues(e.Value) // Format shortens long lists
				} else if e.Query != nil {
					visit(e.Query)
				}
				fmt.Fprintln(hash, e.Type, e.TimeZone)
				return false
			})
		})
		for _, input := range plan.Inputs(n) {
			visit(input)
		}
		switch n := n.(type) {
		case *plan.Values:
			for _, column := range n.Data {
				addValues(column)
			}
		case *plan.Scan:
			if err == nil {
				err = st.describeData(ctx, hash, n.Table)
			}
		}
	}
	visit(n)
	return hash.Sum64(), err
}

func (st *statement) describeData(ctx context.Context, hash *xxh3.Hasher, table catalog.Table) error {
	if portable, ok := table.(catalog.Portable); ok {
		fmt.Fprintln(hash, portable.Descriptor())
	} else if named, ok := table.(fmt.Stringer); ok {
		fmt.Fprintln(hash, named)
	} else if reflect.ValueOf(table).Kind() == reflect.Pointer {
		fmt.Fprintf(hash, "%p\n", table)
	}
	splits, err := table.Splits(ctx, nil)
	fmt.Fprintln(hash, table.Schema(), splits)
	if _, writable := table.(catalog.Writable); writable && !slices.ContainsFunc(splits, func(s catalog.Split) bool { return s.Path != "" }) {
		fmt.Fprintln(hash, st.engine.writes.Load())
	}
	return err
}
