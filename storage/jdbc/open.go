// Package jdbc reads and writes tables in PostgreSQL and MySQL through database/sql, with the options
// of Spark's JDBC source. It links no driver: the program imports the ones that it wants.
package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// Format is the name that descriptors give this source.
const Format = "jdbc"

var (
	knownOptions = []string{
		"url", "user", "password", "driver", "connection", "sessionInitStatement", "queryTimeout",
		"dbtable", "query", "preferTimestampNTZ", "pushDownPredicate", "fetchsize",
		"partitionColumn", "lowerBound", "upperBound", "numPartitions",
		"batchsize", "truncate", "createTableOptions",
	}
	// otherSparkOptions are told apart from misspellings, and refused by name.
	otherSparkOptions = []string{
		"cascadeTruncate", "connectionProvider", "createTableColumnTypes", "customSchema", "hint", "isolationLevel",
		"keytab", "prepareQuery", "principal", "pushDownAggregate", "pushDownJoin", "pushDownLimit", "pushDownOffset",
		"pushDownTableSample", "refreshKrb5Config", "tableComment",
	}
)

// Opener opens the tables of one engine. The zero value is ready for use.
type Opener struct {
	// Databases are the host's pools, by the names that the option connection takes. They are never closed.
	Databases map[string]*sql.DB

	passwords sync.Map // by passwordKey, those that Storable took out
}

// Open asks the database for a table's columns. A descriptor's path stands for the option dbtable.
//
// The table is [catalog.Writable] and holds no connection. It is not [catalog.Portable], so its
// credentials stay in this process.
func (o *Opener) Open(ctx context.Context, d catalog.Descriptor) (catalog.Table, error) {
	t, options, err := o.newTable(ctx, d)
	if err == nil {
		err = t.describe(ctx, d.Schema)
	}
	if err == nil {
		t.ranges, err = t.newRanges(options)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// BeginCreate starts the write that creates a table with the descriptor's schema. The table must not exist.
func (o *Opener) BeginCreate(ctx context.Context, d catalog.Descriptor) (catalog.Write, error) {
	t, options, err := o.newTable(ctx, d)
	if err == nil {
		err = t.plan(d.Schema)
	}
	if err == nil {
		_, err = t.newRanges(options) // or the table would be made, and then fail to open
	}
	if err != nil {
		return nil, err
	}
	return t.begin(ctx, creating)
}

// newTable returns a table that has no columns yet.
func (o *Opener) newTable(ctx context.Context, d catalog.Descriptor) (*table, files.Options, error) {
	options, err := checkOptions(d)
	if err != nil {
		return nil, nil, err
	}
	t := new(table)
	if t.zone, err = datetime.LoadZone(cmp.Or(d.TimeZone, "UTC")); err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(t.configure(options), o.locate(ctx, &t.database, options)); err != nil {
		return nil, nil, err
	}
	return t, options, t.setSource(options)
}

// Storable returns d without its password, fit for a catalog. The opener keeps the password in memory,
// and uses it for that one table of that one user.
func (o *Opener) Storable(d catalog.Descriptor) (catalog.Descriptor, error) {
	options, err := checkOptions(d)
	if err != nil || options["url"] == "" {
		return d, err
	}
	a, err := addressOf(options)
	if err != nil || a.password == "" {
		return d, err
	}
	o.passwords.Store(passwordKey(a, options), a.password)
	delete(options, "password")
	delete(options, "user")
	options["url"] = a.String()
	d.Paths, d.Options = nil, options
	return d, nil
}

func passwordKey(a address, options files.Options) [4]string {
	return [...]string{a.String(), options["dbtable"], options["query"], options["sessionInitStatement"]}
}

func checkOptions(d catalog.Descriptor) (files.Options, error) {
	options, err := files.CheckOptions(Format, d.Options, slices.Concat(knownOptions, otherSparkOptions)...)
	if err != nil {
		return nil, err
	}
	for _, name := range otherSparkOptions {
		if _, given := options[name]; given {
			return nil, sqlerr.UnsupportedFeature.New("the jdbc option `%s` is not supported", name)
		}
	}
	sources := slices.DeleteFunc(append([]string{options["dbtable"], options["query"]}, d.Paths...), func(s string) bool { return s == "" })
	if len(sources) != 1 {
		return nil, sqlerr.InvalidOptions.New("jdbc needs one of the options `dbtable` and `query`, and takes no location")
	}
	if options["query"] == "" {
		options["dbtable"] = sources[0]
	}
	return options, nil
}

// count returns an option that is a whole number in a range, or fallback if it was not given.
func count(options files.Options, name string, fallback, least, most int) (int, error) {
	text, given := options[name]
	if !given {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, sqlerr.InvalidOptions.New("option `%s` must be a whole number from %d to %d, not %q", name, least, most, text)
	}
	return n, nil
}

func (t *table) configure(options files.Options) error {
	const most = 1<<31 - 1
	var seconds int
	var errs [6]error
	t.pushDown, errs[0] = options.Bool("pushDownPredicate", true)
	t.preferNTZ, errs[1] = options.Bool("preferTimestampNTZ", false)
	t.batchRows, errs[2] = count(options, "batchsize", 1000, 1, most)
	seconds, errs[3] = count(options, "queryTimeout", 0, 0, most)
	// Rows are always streamed, and an overwrite always keeps the table, so these two have nothing to choose.
	_, errs[4] = count(options, "fetchsize", 0, 0, most)
	_, errs[5] = options.Bool("truncate", true)
	t.timeout, t.createOptions = time.Duration(seconds)*time.Second, options["createTableOptions"]
	return cmp.Or(errs[:]...)
}

func (o *Opener) locate(ctx context.Context, d *database, options files.Options) (err error) {
	name, named := options["connection"]
	if !named {
		if d.address, err = addressOf(options); err != nil {
			return err
		}
		if kept, ok := o.passwords.Load(passwordKey(d.address, options)); ok && d.password == "" {
			d.password, _ = kept.(string)
		}
		d.initial = options["sessionInitStatement"]
		return nil
	}
	for _, other := range []string{"url", "user", "password", "driver", "sessionInitStatement"} {
		if _, given := options[other]; given {
			return sqlerr.InvalidOptions.New("option `%s` cannot go with `connection`", other)
		}
	}
	if d.pool = o.Databases[name]; d.pool == nil { // the name is not shown, since it may be a URL
		return sqlerr.InvalidOptions.New("option `connection` must be one of this engine's databases, which are %q",
			slices.Sorted(maps.Keys(o.Databases)))
	}
	return d.identify(ctx)
}

func addressOf(options files.Options) (address, error) {
	if options["url"] == "" {
		return address{}, sqlerr.InvalidOptions.New("jdbc needs the option `url` or `connection`")
	}
	a, err := parseAddress(options["url"])
	if err != nil {
		return a, err
	}
	if class, given := options["driver"]; given && !slices.Contains(a.dialect.classes, class) {
		return a, sqlerr.InvalidOptions.New("option `driver` must be %s for this url, or be left out", a.dialect.classes[0])
	}
	a.user, a.password = cmp.Or(options["user"], a.user), cmp.Or(options["password"], a.password)
	return a, nil
}

// setSource decides what follows FROM. A query goes as it is: it is the user's own SQL for that database.
func (t *table) setSource(options files.Options) error {
	text := strings.TrimSpace(options["dbtable"])
	name, isName := t.dialect.parseName(text)
	switch {
	case isName:
		t.name, t.from = name, t.dialect.quoteName(name)
	case strings.HasPrefix(text, "("):
		t.from = text + "\n"
	case options["query"] != "":
		t.from = fmt.Sprintf("(%s\n) glint_query", strings.TrimRight(options["query"], "; \t\r\n"))
	default:
		return sqlerr.InvalidOptions.New("option `dbtable` must be table, schema.table or (query) alias; quote a name with other characters")
	}
	return nil
}
