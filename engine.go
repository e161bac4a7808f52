// Package glint runs Spark SQL inside a Go program, over Parquet and CSV files and tables of your own.
//
// [Open] an [Engine], give it SQL, and read the resulting [DataFrame] as a table, as Go values with
// [Collect] or [Rows], or as Arrow records. Importing the package also registers the database/sql driver
// "glint". Every error has a class: see package [github.com/glintsql/glint/sql/sqlerr].
package glint

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"maps"
	"strconv"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec"
	"github.com/glintsql/glint/internal/ddl"
	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/internal/warehouse"
	"github.com/glintsql/glint/sql/function/builtin"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage"
	"github.com/glintsql/glint/storage/files"
)

// Config says how to open an [Engine]. The zero value is ready for use.
type Config struct {
	// Warehouse is the folder that keeps databases, tables and views from run to run. Engines and processes
	// may share one. It is made when it is first written to. Without it, they are kept in memory.
	Warehouse string
	// Catalog names tables of your own, in place of a warehouse.
	Catalog catalog.Catalog
	// FileSystems serve the locations whose scheme is their key, such as "s3" for "s3://bucket/key", which
	// they see as "bucket/key". Those that are [files.Writable] take writes. [files.FromFS] adapts an fs.FS.
	FileSystems map[string]files.FileSystem
	// Databases are PostgreSQL and MySQL pools of the host's, by the names that the format jdbc takes as
	// its option connection. Any statement may use them, and the engine never closes them.
	Databases map[string]*sql.DB
	// Threads is how many threads all queries share. Zero means one for each CPU that Go may use.
	Threads int
	// MemoryLimit is how many bytes all queries share. Zero leaves it to the engine.
	MemoryLimit int64
	// Settings are the values that sessions start with, by the names that SET -v lists, such as
	// "spark.sql.session.timeZone". Threads and MemoryLimit, unless zero, win over the settings for them.
	Settings map[string]string
	// Logger is told of each query at the debug level, and of Glint's own bugs as errors. Nil means silence.
	Logger *slog.Logger
}

func (c Config) settings() (settings.Settings, error) {
	s, err := settings.Default().WithAll(c.Settings)
	if err == nil && c.Threads != 0 {
		s, err = s.With(settings.ThreadsKey, strconv.Itoa(c.Threads))
	}
	if err == nil && c.MemoryLimit != 0 {
		s, err = s.With(settings.MemoryKey, strconv.FormatInt(c.MemoryLimit, 10))
	}
	return s, err
}

// catalog returns the engine's catalog, and the folders that may be overwritten beside it.
func (c Config) catalog(store *storage.Storage) (catalog.Catalog, ddl.Target, error) {
	if c.Catalog == nil {
		w, err := warehouse.New(store, c.Warehouse)
		return w, w.Target, err
	}
	if c.Warehouse != "" {
		return nil, nil, sqlerr.InvalidOptions.New("an engine has a Warehouse or a Catalog, not both")
	}
	return c.Catalog, store.Target, nil
}

// Engine runs queries. It is safe for concurrent use, and shares nothing with other engines.
type Engine struct {
	core    *session.Engine
	session *Session
}

// Open returns an engine. It opens no port, and no file until a statement needs one.
func Open(config Config) (*Engine, error) { return open(config, session.Variant{}) }

func open(config Config, variant session.Variant) (*Engine, error) {
	initial, err := config.settings()
	if err != nil {
		return nil, err
	}
	store := storage.New(initial.Threads, config.FileSystems)
	store.JDBC.Databases = maps.Clone(config.Databases)
	tables, target, err := config.catalog(store)
	if err != nil {
		return nil, err
	}
	functions, openTable := builtin.Registry(), store.Open
	e := &Engine{core: &session.Engine{
		Catalog: tables, Open: openTable, Target: target, Functions: functions, Settings: initial, Variant: variant,
		Logger: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		Runtime: exec.NewRuntime(exec.Config{
			Threads: initial.Threads, MemoryLimit: initial.MemoryLimit,
			Functions: functions, Open: openTable, Poison: variant.Check,
		}),
	}}
	e.session = e.NewSession()
	return e, nil
}

// SQL is [Session.SQL] on the engine's own session.
func (e *Engine) SQL(ctx context.Context, statement string, args ...any) (*DataFrame, error) {
	return e.session.SQL(ctx, statement, args...)
}

// NewSession returns a session with the engine's initial settings. It needs no closing.
func (e *Engine) NewSession() *Session { return &Session{e.core.NewSession()} }

// Close cancels the queries that are running, waits for them and frees their memory.
// It may be called more than once.
func (e *Engine) Close() error {
	e.core.Close()
	return nil
}

// Session has its own temporary views, SQL functions and settings. It is safe for concurrent use.
type Session struct{ core *session.Session }

// SQL takes one statement. A command runs at once. A query is only checked, and runs when the
// DataFrame is read.
//
// Each ? in the statement takes the next of args, and each :name the [database/sql.Named] argument of
// that name. They are bound as values, and never become part of the text. An argument may be nil, a bool,
// a number, a string, a []byte, a [time.Time], a [time.Duration], a pointer to or slice of those, or a
// [database/sql/driver.Valuer]. An int is an INT if it fits, as a number written in SQL is.
func (s *Session) SQL(ctx context.Context, statement string, args ...any) (*DataFrame, error) {
	query, err := s.core.SQL(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	return &DataFrame{query}, nil
}
