package main

import (
	"database/sql"
	"errors"
	"os"
	"strings"

	_ "github.com/go-sql-driver/mysql" // for jdbc:mysql:
	_ "github.com/jackc/pgx/v5/stdlib" // for jdbc:postgresql:

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/jdbc"
)

// databasePrefix starts the variables that hold JDBC URLs: GLINT_DATABASE_SHOP is the connection "shop".
const databasePrefix = "GLINT_DATABASE_"

// namedDatabases returns a pool for each such variable. None keeps a connection that is not in use.
func namedDatabases() (map[string]*sql.DB, error) {
	pools := map[string]*sql.DB{}
	for _, variable := range os.Environ() {
		key, url, _ := strings.Cut(variable, "=")
		name, isDatabase := strings.CutPrefix(key, databasePrefix)
		if !isDatabase {
			continue
		}
		pool, err := jdbc.OpenDB(url)
		if e, failed := errors.AsType[*sqlerr.Error](err); failed {
			return nil, e.Class.New("%s: %s", key, e.Message)
		}
		pool.SetMaxIdleConns(0)
		pools[strings.ToLower(name)] = pool
	}
	return pools, nil
}
