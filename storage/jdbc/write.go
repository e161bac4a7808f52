package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// An INSERT stays within both protocols' 65,535 parameters, and well within MySQL's default packet.
const (
	maxInsertValues = 30000
	maxInsertBytes  = 1 << 20
)

// write is one transaction, which the tasks take turns to use.
type write struct {
	table *table
	conn  *connection
	// created says that Abort has to drop the table.
	created bool

	mu sync.Mutex
	tx *sql.Tx
}

// action is what a write does before it inserts.
type action uint8

const (
	appending action = iota
	overwriting
	creating
)

// BeginWrite implements [catalog.Writable].
func (t *table) BeginWrite(ctx context.Context, mode catalog.WriteMode) (catalog.Write, error) {
	switch {
	case len(mode.Partition) > 0:
		return nil, sqlerr.UnsupportedFeature.New("%s has no partitions to write", t.label())
	case mode.Overwrite:
		return t.begin(ctx, overwriting)
	}
	return t.begin(ctx, appending)
}

func (t *table) begin(ctx context.Context, a action) (catalog.Write, error) {
	if t.name.table == "" {
		return nil, sqlerr.UnsupportedFeature.New("a query cannot be written to; name a table with the option `dbtable`")
	}
	conn, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	w := &write{table: t, conn: conn}
	if err := w.begin(ctx, a); err != nil {
		_ = w.Abort(context.WithoutCancel(ctx))
		return nil, w.fail(ctx, err)
	}
	return w, nil
}

func (w *write) fail(ctx context.Context, err error) error {
	return w.table.fail(ctx, "write "+w.table.label(), err)
}

func (w *write) begin(ctx context.Context, a action) (err error) {
	t := w.table
	if a == creating {
		if exists, err := w.conn.ask(ctx, t.dialect.exists, t.name); exists != "" || err != nil {
			return cmp.Or(err, sqlerr.TableOrViewAlreadyExists.New("%s exists; make a table of it without AS, and then INSERT into that", t.label()))
		}
	}
	if a == creating && !t.dialect.atomicDDL {
		if _, err := w.conn.ExecContext(ctx, t.createStatement()); err != nil {
			return err
		}
		w.created = true
	}
	if err := w.checkSafe(ctx, a == overwriting); err != nil {
		return err
	}
	// Only Commit and Abort end the transaction.
	if w.tx, err = w.conn.BeginTx(context.WithoutCancel(ctx), nil); err != nil {
		return err
	}
	switch {
	case a == creating && t.dialect.atomicDDL:
		return w.exec(ctx, t.createStatement())
	case a == overwriting:
		if t.dialect.lock != "" {
			if err := w.exec(ctx, apply(t.dialect.lock, t.from)); err != nil {
				return err
			}
		}
		// TRUNCATE would commit in MySQL, and in PostgreSQL lock out a query that feeds this write.
		return w.exec(ctx, "DELETE FROM "+t.from)
	}
	return nil
}

// checkSafe refuses a write that could not be undone, or that would take rows from other tables.
func (w *write) checkSafe(ctx context.Context, overwrite bool) error {
	t := w.table
	engine, err := w.conn.ask(ctx, t.dialect.untransacted, t.name)
	if engine != "" {
		return sqlerr.UnsupportedFeature.New("cannot write %s: its storage engine %s has no transactions", t.label(), engine)
	}
	if err != nil || !overwrite {
		return err
	}
	constraint, err := w.conn.ask(ctx, t.dialect.cascades, t.name)
	if constraint != "" {
		return sqlerr.UnsupportedFeature.New("cannot overwrite %s: the foreign key %s would change another table", t.label(), constraint)
	}
	return err
}

func (t *table) createStatement() string {
	definitions := make([]string, len(t.columns))
	for i, c := range t.columns {
		ddl, _ := t.dialect.declare(c.typ)
		definitions[i] = c.quoted + " " + ddl
	}
	return "CREATE TABLE " + t.from + " (" + strings.Join(definitions, ", ") + ") " + t.createOptions
}

func (w *write) exec(ctx context.Context, text string, args ...any) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	ctx, cancel := w.table.limit(ctx)
	defer cancel()
	_, err := w.tx.ExecContext(ctx, text, args...)
	return w.fail(ctx, err)
}

func (*write) Layout() catalog.Layout { return catalog.Layout{} }

func (w *write) NewWriter(context.Context, int, vector.Allocator) (catalog.Writer, error) {
	return &writer{write: w}, nil
}

func (w *write) Commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return w.fail(ctx, err)
	}
	if err := w.tx.Commit(); err != nil {
		return w.table.failure("commit to "+w.table.label(), err)
	}
	w.conn.release()
	return nil
}

func (w *write) Abort(ctx context.Context) error {
	if w.tx != nil {
		_ = w.tx.Rollback() // it fails if the connection is lost, and then the server rolls back
	}
	w.conn.release()
	if !w.created {
		return nil
	}
	conn, err := w.table.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.release()
	_, err = conn.ExecContext(ctx, "DROP TABLE "+w.table.from)
	return w.table.fail(ctx, "drop "+w.table.label(), err)
}

// writer gathers one task's rows into INSERT statements.
type writer struct {
	write *write
	args  []any
	bytes int
}

func (w *writer) Write(ctx context.Context, batch *vector.Batch) error {
	t := w.write.table
	full := min(t.batchRows, maxInsertValues/len(t.columns)) * len(t.columns)
	for row := range batch.Rows {
		for i, values := range batch.Columns {
			value, ok := t.columns[i].value(values, row)
			if !ok {
				return sqlerr.DatetimeOverflow.New("column `%s` has %v, but only the years 1 to 9999 can be written", t.columns[i].name, value)
			}
			switch x := value.(type) {
			case string:
				w.bytes += len(x)
			case []byte:
				w.bytes += len(x)
			}
			w.args = append(w.args, value)
		}
		if len(w.args) >= full || w.bytes >= maxInsertBytes {
			if err := w.flush(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) flush(ctx context.Context) error {
	if len(w.args) == 0 {
		return nil
	}
	t := w.write.table
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.quoted
	}
	var text strings.Builder
	text.WriteString("INSERT INTO " + t.from + " (" + strings.Join(names, ", ") + ") VALUES (")
	for i := range w.args {
		if i%len(names) > 0 {
			text.WriteString(", ")
		} else if i > 0 {
			text.WriteString("), (")
		}
		text.WriteString(t.dialect.marker(i + 1))
	}
	err := w.write.exec(ctx, text.String()+")", w.args...)
	w.args, w.bytes = w.args[:0], 0
	return err
}

func (w *writer) Close(ctx context.Context) error { return w.flush(ctx) }
