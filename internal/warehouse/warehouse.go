// Package warehouse is Glint's own catalog. It lives in a folder of any writable file system, which
// several processes may share:
//
//	catalog/0000000000.json, ...   the journal of definitions
//	tables/<name>-<id>/            a managed table, in the Delta format
//
// A name is only ever a key in the journal, so renaming is one step, and a folder that no
// definition names is never read.
package warehouse

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage"
	"github.com/glintsql/glint/storage/files"
)

// The folders of a warehouse.
const (
	catalogFolder = "catalog"
	tablesFolder  = "tables"
)

// memoryScheme is that of a warehouse in memory.
const memoryScheme = "glint-memory"

// keptHistory is how many bytes of replaced rows a warehouse in memory keeps for VERSION AS OF.
const keptHistory = 32 << 20

// Warehouse is a [catalog.Catalog] and a [catalog.Editor].
type Warehouse struct {
	storage *storage.Storage
	root    string
	journal journal
}

// New returns the warehouse at a location or, if that is empty, one in memory. It touches no file.
func New(s *storage.Storage, location string) (*Warehouse, error) {
	if location == "" {
		s.Files[memoryScheme], location = &files.Memory{KeepRetired: keptHistory}, memoryScheme+"://warehouse"
	}
	root, err := absolute(location)
	if err == nil {
		_, _, err = s.Files.Resolve(root)
	}
	return &Warehouse{storage: s, root: root, journal: journal{system: s.Files, folder: files.Join(root, catalogFolder)}}, err
}

// absolute returns a location that means the same from any working directory.
func absolute(location string) (string, error) {
	location = files.Join(location)
	if scheme, _ := files.CutScheme(location); scheme != "" {
		return location, nil
	}
	path, err := filepath.Abs(location)
	if err != nil {
		return "", files.ReadError(location, err)
	}
	return path, nil
}

var validName = regexp.MustCompile(`^\w{1,255}$`)

// checkName applies Spark's rule for the names of databases, tables and views.
func checkName(name string) error {
	if !validName.MatchString(name) {
		return sqlerr.InvalidSchemaOrRelationName.New("`%.300s` is not a valid name: use up to 255 ASCII letters, digits and underscores", name)
	}
	return nil
}

func key(name catalog.Name) string { return name.Database + "." + name.Table }

func (s *state) checkDatabase(name string) error {
	if s.databases[name] == nil {
		return sqlerr.SchemaNotFound.New("no database named `%s`%s", name, sqlerr.Suggest(name, slices.Collect(maps.Keys(s.databases))))
	}
	return nil
}

// names lists, in order, the tables and views of a database that pass a test.
func (s *state) names(database string, test func(*record) bool) (names []string) {
	for key, r := range s.tables {
		if owner, name, _ := strings.Cut(key, "."); owner == database && test(r) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func anyRecord(*record) bool { return true }

func (w *Warehouse) list(ctx context.Context, database string, test func(*record) bool) (names []string, _ error) {
	err := w.journal.view(ctx, func(s *state) error {
		names = s.names(database, test)
		return s.checkDatabase(database)
	})
	return names, err
}

// Tables implements [catalog.Catalog].
func (w *Warehouse) Tables(ctx context.Context, database string) ([]string, error) {
	return w.list(ctx, database, anyRecord)
}

// Views implements [catalog.Describer].
func (w *Warehouse) Views(ctx context.Context, database string) ([]string, error) {
	return w.list(ctx, database, func(r *record) bool { return r.is(catalog.View) })
}

// Databases implements [catalog.Describer].
func (w *Warehouse) Databases(ctx context.Context) (all []catalog.Database, _ error) {
	err := w.journal.view(ctx, func(s *state) error {
		for _, name := range slices.Sorted(maps.Keys(s.databases)) {
			all = append(all, s.database(name))
		}
		return nil
	})
	return all, err
}

func (s *state) database(name string) catalog.Database {
	d := s.databases[name]
	return catalog.Database{Name: name, Comment: d.Comment, Properties: maps.Clone(d.Properties)}
}

func putDatabase(d catalog.Database) change {
	return change{Databases: map[string]*database{d.Name: {d.Comment, d.Properties}}}
}

// CreateDatabase implements [catalog.Editor].
func (w *Warehouse) CreateDatabase(ctx context.Context, d catalog.Database) error {
	return w.journal.update(ctx, func(s *state) (change, error) {
		if s.databases[d.Name] != nil {
			return change{}, sqlerr.SchemaAlreadyExists.New("the database `%s` exists", d.Name)
		}
		return putDatabase(d), checkName(d.Name)
	})
}

// AlterDatabase implements [catalog.Editor].
func (w *Warehouse) AlterDatabase(ctx context.Context, name string, edit func(*catalog.Database)) error {
	return w.journal.update(ctx, func(s *state) (change, error) {
		if err := s.checkDatabase(name); err != nil {
			return change{}, err
		}
		d := s.database(name)
		edit(&d)
		return putDatabase(d), nil
	})
}

// DropDatabase implements [catalog.Editor].
func (w *Warehouse) DropDatabase(ctx context.Context, name string, cascade bool) error {
	if name == catalog.DefaultDatabase {
		return sqlerr.UnsupportedFeature.New("the database `%s` cannot be dropped", name)
	}
	var dropped []*record
	err := w.journal.update(ctx, func(s *state) (change, error) {
		c := change{Databases: map[string]*database{name: nil}, Tables: map[string]*record{}}
		dropped = nil
		for _, table := range s.names(name, anyRecord) {
			if !cascade {
				return c, sqlerr.SchemaNotEmpty.New("the database `%s` holds `%s`; CASCADE drops it with all that it holds", name, table)
			}
			key := key(catalog.Name{Database: name, Table: table})
			c.Tables[key], dropped = nil, append(dropped, s.tables[key])
		}
		return c, s.checkDatabase(name)
	})
	if err != nil {
		return err
	}
	return w.removeData(ctx, dropped...)
}
