package function

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Family is a group of related functions, and a chapter of the reference.
type Family struct {
	Name      string
	Functions []Function
}

// Registry finds functions by name, ignoring case. It is immutable.
type Registry struct {
	families []Family
	byName   map[string]*Function
}

// NewRegistry indexes the families. A later function replaces an earlier one of the same name.
func NewRegistry(families ...Family) *Registry {
	r := &Registry{families: families, byName: map[string]*Function{}}
	for _, family := range families {
		for i := range family.Functions {
			f := &family.Functions[i]
			r.byName[strings.ToLower(f.Name)] = f
			for _, alias := range f.Aliases {
				r.byName[strings.ToLower(alias)] = f
			}
		}
	}
	return r
}

// Lookup returns the function with the name or alias, or an UNRESOLVED_ROUTINE error.
func (r *Registry) Lookup(name string) (*Function, error) {
	if f, ok := r.byName[strings.ToLower(name)]; ok {
		return f, nil
	}
	return nil, sqlerr.UnresolvedRoutine.New("no function named `%s`%s", name, sqlerr.Suggest(name, r.Names()))
}

// Names returns the sorted names and aliases of all functions that are not internal.
func (r *Registry) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.byName)), func(name string) bool { return r.byName[name].Internal })
}

// Families returns the families that r was made from.
func (r *Registry) Families() []Family { return r.families }
