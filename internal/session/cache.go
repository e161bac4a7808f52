package session

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/columnar"
)

// caches holds the names that CACHE TABLE was given: a session has those of its temporary views,
// and the engine the rest. It maps a name's parts, joined, to a *cached.
type caches struct{ sync.Map }

// cached is the rows of one name. They are read again whenever its fingerprint has changed, so a cache changes no answer.
type cached struct {
	name        []string
	turn        chan struct{} // held to read or fill what follows
	fingerprint uint64
	table       *columnar.Table // nil until it is filled
	release     func()          // gives table's memory back to the budget
}

func (st *statement) cachesOf(name []string) (_ *caches, key string) {
	key = strings.ToLower(strings.Join(name, "\x00"))
	if len(name) == 1 {
		return st.caches, key
	}
	return &st.engine.caches, key
}

func (c *caches) remove(key any) {
	if entry, ok := c.LoadAndDelete(key); ok {
		entry := entry.(*cached)
		entry.turn <- struct{}{}
		entry.empty()
		<-entry.turn
	}
}

func (c *cached) empty() {
	if c.table != nil {
		c.release()
		c.table = nil
	}
}

// fromCaches returns the substitution that reads cached names from memory, filling them as needed.
func (st *statement) fromCaches(ctx context.Context) analyzer.Substitute {
	return func(c *plan.Context, name []string, n plan.Node) (plan.Node, error) {
		all, key := st.cachesOf(name)
		entry, ok := all.Load(key)
		if !ok {
			return n, nil
		}
		return st.readCached(ctx, entry.(*cached), c, n)
	}
}

func (st *statement) readCached(ctx context.Context, entry *cached, c *plan.Context, n plan.Node) (plan.Node, error) {
	fingerprint, err := st.fingerprint(ctx, n)
	if err != nil {
		return nil, err
	}
	scan := &plan.Scan{Name: "cached " + entry.name[len(entry.name)-1]}
	for _, column := range n.Output() {
		if !slices.ContainsFunc(scan.Columns, func(other plan.Column) bool { return other.ID == column.ID }) {
			scan.Columns, scan.Ordinals = append(scan.Columns, column), append(scan.Ordinals, len(scan.Columns))
		}
	}
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if entry.table == nil || entry.fingerprint != fingerprint {
		entry.empty()
		rows := &logical{c, &plan.Project{Input: n, Items: plan.Pass(scan.Columns)}}
		if entry.table, entry.release, err = st.load(ctx, rows); err != nil {
			return nil, err
		}
		entry.fingerprint = fingerprint
	}
	scan.Table = entry.table
	return &plan.Project{Input: scan, Items: plan.Pass(n.Output())}, nil
}

// load reads rows into memory that counts against the budget until release is called or the table is unreachable.
func (st *statement) load(ctx context.Context, rows *logical) (_ *columnar.Table, release func(), _ error) {
	budget, reserved := st.engine.Runtime, new(atomic.Int64)
	release = func() { budget.Unreserve(reserved.Swap(0)) }
	builder := columnar.NewBuilder(rows.schema(), func(bytes int64) error {
		err := budget.Reserve(bytes)
		if err == nil {
			reserved.Add(bytes)
		}
		return err
	})
	if _, err := st.complete(ctx, rows, builder); err != nil {
		release()
		return nil, nil, err
	}
	runtime.AddCleanup(builder.Table(), func(release func()) { release() }, release)
	return builder.Table(), release, nil
}

// resolvedName returns the name under which a table or a view is cached.
func (st *statement) resolvedName(ctx context.Context, name ast.Name) (resolved []string, err error) {
	config := st.analyzerConfig(ctx)
	config.Substitute = func(_ *plan.Context, name []string, n plan.Node) (plan.Node, error) {
		resolved = name // the outermost name comes last
		return n, nil
	}
	if _, err = analyzer.Analyze(ctx, config, selectAll(name)); err == nil && resolved == nil {
		err = sqlerr.TableOrViewNotFound.At(name.Pos, "%s is not a table or a view; cache a query over it instead", quoted(name))
	}
	return resolved, err
}

// storageLevels are Spark's. They all mean memory here.
var storageLevels = strings.Fields(`DISK_ONLY DISK_ONLY_2 DISK_ONLY_3 MEMORY_ONLY MEMORY_ONLY_2 MEMORY_ONLY_SER MEMORY_ONLY_SER_2
	MEMORY_AND_DISK MEMORY_AND_DISK_2 MEMORY_AND_DISK_SER MEMORY_AND_DISK_SER_2 OFF_HEAP`)

func (s *Session) cacheTable(ctx context.Context, st *statement, c *ast.CacheTable) error {
	for _, option := range c.Options {
		if !strings.EqualFold(option.Key, "storageLevel") || !slices.Contains(storageLevels, strings.ToUpper(option.Value)) {
			return sqlerr.InvalidOptions.New("CACHE TABLE has one option, storageLevel, which is one of %s", strings.Join(storageLevels, ", "))
		}
	}
	if c.Query != nil {
		if err := s.change(st, func() error { return st.createView(ctx, &ast.CreateView{Name: c.Name, Query: c.Query}) }); err != nil {
			return err
		}
	}
	name, err := st.resolvedName(ctx, c.Name)
	if err != nil {
		return err
	}
	all, key := st.cachesOf(name)
	if all.LoadOrStore(key, &cached{name: name, turn: make(chan struct{}, 1)}); c.Lazy {
		return nil
	}
	if _, err = st.analyze(ctx, selectAll(c.Name)); err != nil {
		all.remove(key)
	}
	return err
}

func (st *statement) uncacheTable(ctx context.Context, c *ast.UncacheTable) error {
	name, err := st.resolvedName(ctx, c.Name)
	if err == nil {
		all, key := st.cachesOf(name)
		all.remove(key)
	} else if c.IfExists && errors.Is(err, sqlerr.TableOrViewNotFound) {
		return nil
	}
	return err
}

// uncacheIf forgets the cached names, of the session and of the engine, for which test holds.
func (st *statement) uncacheIf(test func(name []string) bool) {
	for _, all := range []*caches{st.caches, &st.engine.caches} {
		for key, entry := range all.Range {
			if test(entry.(*cached).name) {
				all.remove(key)
			}
		}
	}
}

// uncacheDropped forgets the cached names that no longer stand for anything.
func (st *statement) uncacheDropped(ctx context.Context) {
	st.uncacheIf(func(name []string) bool {
		resolved, err := st.resolvedName(ctx, ast.Name{Parts: name})
		return errors.Is(err, sqlerr.TableOrViewNotFound) || err == nil && len(resolved) != len(name)
	})
}
