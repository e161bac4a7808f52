package catalog

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Memory is a catalog that lives in memory. The zero value is empty and ready for use.
// A database other than the default one exists while it has a table.
type Memory struct {
	mu     sync.RWMutex
	tables map[Name]Table
}

// Put gives table the name, replacing any other. Case is ignored, and an empty database means the default one.
func (m *Memory) Put(name Name, table Table) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tables == nil {
		m.tables = map[Name]Table{}
	}
	m.tables[name.normalized()] = table
}

// Remove forgets a name. Queries that have already found its table go on reading it.
func (m *Memory) Remove(name Name) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.tables, name.normalized())
}

// Table implements [Catalog].
func (m *Memory) Table(_ context.Context, name Name) (Table, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if table, ok := m.tables[name]; ok {
		return table, nil
	}
	return nil, sqlerr.TableOrViewNotFound.New("no table named `%s`.`%s`", name.Database, name.Table)
}

// Tables implements [Catalog].
func (m *Memory) Tables(_ context.Context, database string) ([]string, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var names []string
	for name := range m.tables {
		if name.Database == database {
			names = append(names, name.Table)
		}
	}
	if names == nil && database != DefaultDatabase {
		return nil, sqlerr.SchemaNotFound.New("no database named `%s`", database)
	}
	slices.Sort(names)
	return names, nil
}

func (n Name) normalized() Name {
	if n.Database == "" {
		n.Database = DefaultDatabase
	}
	return Name{Database: strings.ToLower(n.Database), Table: strings.ToLower(n.Table)}
}
