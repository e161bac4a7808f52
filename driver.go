package glint

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"
	"strings"

	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/internal/sqldriver"
	"github.com/glintsql/glint/sql/sqlerr"
)

func init() { sql.Register("glint", Driver{}) }

// Driver is the database/sql driver named "glint". Its data source name is a list of settings, as in
// "threads=4&memory=512MB&spark.sql.session.timeZone=Europe/Paris", and may be empty. The key "warehouse"
// sets [Config.Warehouse].
//
// Each [sql.DB] has an engine of its own, which closes with it. Its connections share one session, so
// a temporary view or a SET holds on whichever of them the pool hands out next. There are no transactions.
type Driver struct{}

// OpenConnector implements [driver.DriverContext].
func (d Driver) OpenConnector(dsn string) (driver.Connector, error) { return d.open(dsn) }

// Open implements [driver.Driver] with a connection that has an engine to itself.
func (d Driver) Open(dsn string) (driver.Conn, error) {
	c, err := d.open(dsn)
	if err != nil {
		return nil, err
	}
	return sqldriver.NewConn(c.engine.session.core, c.Close), nil
}

func (Driver) open(dsn string) (*connector, error) {
	values, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	warehouse := values["warehouse"]
	delete(values, "warehouse")
	engine, err := Open(Config{Warehouse: warehouse, Settings: values})
	if err != nil {
		return nil, err
	}
	return &connector{engine}, nil
}

// shortKeys are the names that the command line's flags give to settings.
var shortKeys = map[string]string{"threads": settings.ThreadsKey, "memory": settings.MemoryKey}

// parseDSN differs from url.ParseQuery in keeping a plus sign, which a time zone's offset starts with.
func parseDSN(dsn string) (map[string]string, error) {
	query, err := url.ParseQuery(strings.ReplaceAll(strings.TrimPrefix(dsn, "?"), "+", "%2B"))
	if err != nil {
		return nil, sqlerr.InvalidOptions.New("the data source name must have the form key=value&key=value: %w", err)
	}
	values := map[string]string{}
	for key, given := range query {
		values[cmp.Or(shortKeys[key], key)] = given[len(given)-1]
	}
	return values, nil
}

type connector struct{ engine *Engine }

func (c *connector) Connect(context.Context) (driver.Conn, error) {
	return sqldriver.NewConn(c.engine.session.core, func() error { return nil }), nil
}

func (*connector) Driver() driver.Driver { return Driver{} }

func (c *connector) Close() error { return c.engine.Close() }
