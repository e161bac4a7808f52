package jdbc

import (
	"cmp"
	"database/sql"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// connectSeconds is how long a server has to accept a connection, unless the url says otherwise.
const connectSeconds = 10

// address is a JDBC URL, taken apart. No error shows any of its values.
type address struct {
	dialect                        *dialect
	scheme                         string
	host, database, user, password string
	parameters                     url.Values
}

func parseAddress(text string) (address, error) {
	rest, prefixed := strings.CutPrefix(text, "jdbc:")
	scheme, _, _ := strings.Cut(rest, ":")
	i := slices.IndexFunc(dialects, func(d *dialect) bool { return slices.Contains(d.schemes, scheme) })
	if prefixed && i < 0 && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz2") == "" {
		return address{}, sqlerr.UnsupportedFeature.New("jdbc:%s is not supported; PostgreSQL and MySQL are", scheme)
	}
	malformed := sqlerr.InvalidOptions.New("the url must be like jdbc:postgresql://host:port/database?name=value " +
		"or jdbc:mysql://host:port/database, with special characters percent-encoded")
	u, err := url.Parse(rest)
	// An @ in the path is the end of a password with a bare slash, whose start would be taken for the port.
	if !prefixed || i < 0 || err != nil || u.Host == "" || strings.Contains(rest, "#") || strings.Contains(u.EscapedPath(), "@") {
		return address{}, malformed
	}
	a := address{dialect: dialects[i], scheme: scheme, host: u.Host, database: strings.TrimPrefix(u.Path, "/")}
	if a.parameters, err = url.ParseQuery(u.RawQuery); err != nil {
		return address{}, malformed
	}
	password, _ := u.User.Password()
	a.user, a.password = cmp.Or(a.parameters.Get("user"), u.User.Username()), cmp.Or(a.parameters.Get("password"), password)
	a.parameters.Del("user")
	a.parameters.Del("password")
	return a, nil
}

// String returns the URL without the password.
func (a address) String() string {
	query := maps.Clone(a.parameters)
	if a.user != "" {
		query.Set("user", a.user)
	}
	return "jdbc:" + (&url.URL{Scheme: a.scheme, Host: a.host, Path: "/" + a.database, RawQuery: query.Encode()}).String()
}

// checkParameters returns the parameters, which must all be among known's keys. None is handed to a
// driver as it came: some of theirs would let a server read local files.
func (a address) checkParameters(known map[string]string) (files.Options, error) {
	given, names := map[string]string{}, slices.Sorted(maps.Keys(known))
	for name := range a.parameters {
		given[name] = a.parameters.Get(name)
	}
	options, err := files.CheckOptions("a "+a.dialect.name+" url", given, names...)
	if err != nil && a.password != "" { // the unknown name may be the rest of a password with a bare &
		err = sqlerr.InvalidOptions.New("a %s url takes no parameters but user, password, %s", a.dialect.name, strings.Join(names, ", "))
	}
	return options, err
}

// open returns a pool that has no connection yet.
func (a address) open() (*sql.DB, error) {
	dsn, err := a.dialect.dsn(a)
	if err != nil {
		return nil, err
	}
	for _, driver := range a.dialect.drivers {
		if slices.Contains(sql.Drivers(), driver) {
			db, err := sql.Open(driver, dsn)
			return db, a.failure("connect to "+a.dialect.name, err)
		}
	}
	return nil, sqlerr.FailedJDBC.New("this program has no driver for %s: import the database/sql driver %q",
		a.dialect.name, a.dialect.drivers[0])
}

// failure classes a driver's error. It keeps only the text, since the error's fields may hold the password.
func (a address) failure(action string, err error) error {
	if classed, ok := errors.AsType[*sqlerr.Error](err); ok {
		return classed
	} else if err == nil {
		return nil
	}
	text := err.Error()
	if a.password != "" {
		escaped := strings.TrimPrefix(url.UserPassword("", a.password).String(), ":")
		text = strings.NewReplacer(a.password, "***", escaped, "***").Replace(text)
	}
	return sqlerr.FailedJDBC.New("cannot %s: %s", action, strings.Join(strings.Fields(text), " "))
}

// OpenDB returns a pool for a JDBC URL, which may hold the user and the password. It does not connect.
func OpenDB(jdbcURL string) (*sql.DB, error) {
	a, err := parseAddress(jdbcURL)
	if err != nil {
		return nil, err
	}
	return a.open()
}
