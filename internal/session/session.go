package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/govalue"
	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

// catalogName is Spark's name for the catalog that a session starts in.
const catalogName = "spark_catalog"

// Session runs statements. It is safe for concurrent use.
type Session struct {
	engine *Engine
	state  atomic.Pointer[state]
	// changing is held by a command from reading the state to replacing it. Queries never wait for it.
	changing sync.Mutex
	caches   caches
}

// state is immutable, so that a query sees the session as it was when the query was made.
type state struct {
	views     map[string]*analyzer.View
	functions map[string]*analyzer.Function
	settings  settings.Settings
	database  string
}

// NewSession returns a session with no temporary views or functions.
func (e *Engine) NewSession() *Session {
	s := &Session{engine: e}
	s.state.Store(&state{
		views:     map[string]*analyzer.View{},
		functions: map[string]*analyzer.Function{},
		settings:  e.Settings,
		database:  catalog.DefaultDatabase,
	})
	return s
}

// statement is one statement with all that gives it meaning.
type statement struct {
	state
	engine      *Engine
	caches      *caches // the session's
	globalViews views
	text        string
	params      govalue.Params
}

// SQL analyzes a query, or runs a command. Either way, the rows come from the returned query.
func (s *Session) SQL(ctx context.Context, text string, args ...any) (*Query, error) {
	st := &statement{state: *s.state.Load(), engine: s.engine, caches: &s.caches, globalViews: s.engine.globalViews.load(), text: text}
	query, err := Guard(func() (*Query, error) {
		if err := cmp.Or(s.engine.checkOpen(), ctx.Err()); err != nil {
			return nil, err
		}
		parsed, err := sql.Parse(text)
		if err != nil {
			return nil, err
		}
		if st.params, err = govalue.Bind(args); err != nil {
			return nil, err
		}
		if query, ok := parsed.(*ast.Query); ok {
			return st.newQuery(ctx, query)
		}
		result, err := s.command(ctx, st, parsed)
		if err != nil {
			return nil, err
		}
		st.uncacheDropped(ctx)
		return st.resultQuery(result), nil
	})
	return query, st.report(ctx, err)
}

// change lets apply edit a copy of the latest state through st, and keeps the copy if apply succeeds.
// The maps are shared with earlier states, so apply replaces them rather than write to them.
func (s *Session) change(st *statement, apply func() error) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	st.state = *s.state.Load()
	if err := apply(); err != nil {
		return err
	}
	s.state.Store(new(st.state))
	return nil
}

// newContext fixes the time and the zone for one run of the statement.
func (st *statement) newContext() *plan.Context {
	zone, _ := st.settings.Text(settings.TimeZoneKey)
	return &plan.Context{Functions: st.engine.Functions, Env: &function.Env{
		TimeZone: zone, Location: st.settings.Location, Now: time.Now().UTC(),
		Catalog: catalogName, Database: st.database,
		User: cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "glint"),
	}}
}

func (st *statement) analyzerConfig(ctx context.Context) analyzer.Config {
	return analyzer.Config{
		Context: st.newContext(), Catalog: st.engine.Catalog, Open: st.engine.Open,
		Database: st.database, Views: st.views, GlobalViews: st.globalViews, Functions: st.functions,
		Positional: st.params.Positional, Named: st.params.Named,
		Substitute: st.fromCaches(ctx),
	}
}

// report readies an error for the user: it has a class, and a line and column where it has a position.
func (st *statement) report(ctx context.Context, err error) error {
	switch class := sqlerr.ClassOf(err); {
	case err == nil:
		return nil
	case class == sqlerr.Internal:
		st.engine.Logger.ErrorContext(ctx, "internal error", "error", err)
	case class != "":
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		err = sqlerr.Canceled.New("the statement was stopped: %w", err)
	default:
		// All of Glint's errors are classed, so this one is from a catalog or a table of the user's.
		err = sqlerr.External.New("%w", err)
	}
	return withoutSecrets(sqlerr.Locate(err, st.text), st.text)
}
