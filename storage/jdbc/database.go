package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

// database is the host's pool, or else an address at which each use makes a connection of its own.
type database struct {
	address
	pool *sql.DB
	// initial is the option sessionInitStatement, and timeout is queryTimeout.
	initial string
	timeout time.Duration
}

// identify asks the server behind the host's pool what it is, which a wrapped driver would not tell.
func (d *database) identify(ctx context.Context) error {
	var version string
	if err := d.pool.QueryRowContext(ctx, "SELECT version()").Scan(&version); err != nil {
		return d.fail(ctx, "ask the database whether it is PostgreSQL or MySQL", err)
	}
	for _, d.dialect = range dialects {
		if d.dialect.version.MatchString(version) {
			return nil
		}
	}
	return sqlerr.UnsupportedFeature.New("the database %q is not supported; PostgreSQL and MySQL are", version)
}

// fail is like [address.failure], but blames ctx if that has ended.
func (d *database) fail(ctx context.Context, action string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(ctx), errTimeout):
		err = errTimeout
	case ctx.Err() != nil:
		return sqlerr.Canceled.New("the statement was stopped: %w", ctx.Err())
	}
	return d.failure(action, err)
}

var errTimeout = errors.New("the queryTimeout has passed")

// limit returns the context of one statement.
func (d *database) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if d.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, d.timeout, errTimeout)
}

// connection is one connection, until it is released.
type connection struct {
	*sql.Conn
	leave string
	own   *sql.DB // nil if the pool is the host's
}

func (d *database) connect(ctx context.Context) (_ *connection, err error) {
	c, pool := new(connection), d.pool
	if pool == nil {
		if pool, err = d.open(); err != nil {
			return nil, err
		}
		c.own = pool
	}
	if c.Conn, err = pool.Conn(ctx); err == nil {
		c.leave = d.dialect.leave
	}
	for _, statement := range []string{d.initial, d.dialect.enter} {
		if err == nil && statement != "" {
			_, err = c.ExecContext(ctx, statement)
		}
	}
	if err != nil {
		c.release()
		action := "connect to " + d.dialect.name
		if d.pool == nil && d.password == "" {
			action += " (no password is stored in a catalog, and none was given)"
		}
		return nil, d.fail(ctx, action, err)
	}
	return c, nil
}

// release closes the connection, or gives it back to the host as it was.
func (c *connection) release() {
	if c.own == nil && c.leave != "" {
		ctx, cancel := context.WithTimeout(context.Background(), connectSeconds*time.Second)
		defer cancel()
		if _, err := c.ExecContext(ctx, c.leave); err != nil {
			_ = c.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
		}
	}
	if c.Conn != nil {
		_ = c.Close()
	}
	if c.own != nil {
		c.own.Close()
	}
}

// ask returns the first answer to one of a dialect's queries about a table, or "" if there is none.
func (c *connection) ask(ctx context.Context, query string, name tableName) (answer string, err error) {
	if query != "" {
		err = c.QueryRowContext(ctx, query, sql.NullString{String: name.schema, Valid: name.schema != ""}, name.table).Scan(&answer)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return answer, err
}
