package analyzer

import (
	"context"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// VersionedTable returns the table that a command such as VACUUM names.
func VersionedTable(ctx context.Context, config Config, t *ast.Table, command string) (table catalog.Versioned, err error) {
	defer catch(&err)
	_, _, table = stored[catalog.Versioned](newAnalyzer(ctx, config), t, nil, command)
	return table, nil
}

// stored resolves a name, past any cache, to a new scan of a table that has an ability.
func stored[T any](a *analyzer, t *ast.Table, outer *scope, feature string) (*relation, *plan.Scan, T) {
	substitute, latest := a.Substitute, *t
	defer func() { a.Substitute = substitute }()
	a.Substitute, latest.AsOf = nil, nil
	expansions := a.expansions // a view of all of a table has that table's scan as its plan
	r := a.table(&latest, outer)
	var able T
	scan, ok := r.node.(*plan.Scan)
	if ok = ok && a.expansions == expansions; ok {
		able, ok = scan.Table.(T)
	}
	if !ok {
		fail(sqlerr.UnsupportedFeature, t.Pos, "%s needs a managed or Delta table, which %s is not", feature, quote(t.Name...))
	}
	return r, scan, able
}

// pastTable analyzes a table with AS OF. It has the columns that it had then.
func (a *analyzer) pastTable(t *ast.Table, outer *scope) *relation {
	r, scan, versioned := stored[catalog.Versioned](a, t, outer, "AS OF")
	pos, want, fits := t.AsOf.Value.Position(), types.BigInt, types.Type.IsIntegral
	if t.AsOf.ByTime {
		want, fits = types.Timestamp, types.Type.IsDatetime
	}
	given := a.constantIn(t.AsOf.Value, nil)
	if given == nil || given.IsNull(0) || given.Type() != types.String && !fits(given.Type()) {
		fail(sqlerr.InvalidTimeTravelSpec, pos, "AS OF needs a constant %s", want)
	}
	value := a.constant(a.cast(plan.Literal(given), want, pos)).Int64(0)
	var past catalog.Table
	var err error
	if t.AsOf.ByTime {
		past, err = versioned.AtTime(a.ctx, time.UnixMicro(value))
	} else {
		past, err = versioned.AtVersion(a.ctx, value)
	}
	check(err, pos)
	then := a.scan(past, scan.Name)
	for i := range then.attrs {
		then.attrs[i].qualifier = r.attrs[0].qualifier
	}
	then.hinted = r.hinted
	return then
}
