// Package sqldriver adapts a session to the interfaces of database/sql/driver.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

type conn struct {
	session *session.Session
	close   func() error
}

// NewConn returns a connection that runs statements in s, and calls onClose when it is closed.
func NewConn(s *session.Session, onClose func() error) driver.Conn { return &conn{s, onClose} }

func (c *conn) Close() error { return c.close() }

func (c *conn) Prepare(text string) (driver.Stmt, error) { return &stmt{c, text}, nil }

func (*conn) Begin() (driver.Tx, error) {
	return nil, sqlerr.UnsupportedFeature.New("transactions are not supported")
}

// CheckNamedValue lets every argument through as it is, since the session converts more types than
// database/sql would.
func (*conn) CheckNamedValue(*driver.NamedValue) error { return nil }

func (c *conn) start(ctx context.Context, text string, values []driver.NamedValue) (*session.Cursor, error) {
	args := make([]any, len(values))
	for i, v := range values {
		if args[i] = v.Value; v.Name != "" {
			args[i] = sql.Named(v.Name, v.Value)
		}
	}
	query, err := c.session.SQL(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	return query.Start(ctx)
}

func (c *conn) QueryContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	cursor, err := c.start(ctx, text, args)
	if err != nil {
		return nil, err
	}
	rows, err := session.Guard(func() (driver.Rows, error) { return newRows(cursor) })
	if err != nil {
		cursor.Close()
	}
	return rows, err
}

// ExecContext runs a query to its end too, so that its errors are not lost.
func (c *conn) ExecContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	cursor, err := c.start(ctx, text, args)
	if err != nil {
		return nil, err
	}
	return driver.RowsAffected(0), cursor.Each(func(*vector.Batch) error { return nil })
}

// stmt is only text: each use is analyzed with its own arguments, whose types may differ.
type stmt struct {
	conn *conn
	text string
}

func (*stmt) Close() error { return nil }

func (*stmt) NumInput() int { return -1 }

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.text, args)
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.text, args)
}

func (s *stmt) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), positional(args))
}

func (s *stmt) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), positional(args))
}

func positional(args []driver.Value) []driver.NamedValue {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return values
}
