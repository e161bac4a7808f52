package session

import (
	"context"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// views are temporary views by name in lower case. A map that has been shared is never written to.
type views = map[string]*analyzer.View

// globalViews are the temporary views that an engine's sessions share.
type globalViews struct {
	changing sync.Mutex
	latest   atomic.Pointer[views]
}

func (g *globalViews) load() views {
	if latest := g.latest.Load(); latest != nil {
		return *latest
	}
	return nil
}

// key returns the key of a temporary view or function. None has a name of several parts.
func key(name ast.Name) string { return strings.ToLower(strings.Join(name.Parts, "\x00")) }

func quoted(name ast.Name) string { return "`" + strings.Join(name.Parts, "`.`") + "`" }

// editViews lets edit change a copy of the session's views or of the global ones, and keeps that if it succeeds.
// It runs inside [Session.change].
func (st *statement) editViews(global bool, edit func(views) error) error {
	old := st.views
	if global {
		st.engine.globalViews.changing.Lock()
		defer st.engine.globalViews.changing.Unlock()
		st.globalViews = st.engine.globalViews.load()
		old = st.globalViews
	}
	edited := views{}
	maps.Copy(edited, old)
	if err := edit(edited); err != nil {
		return err
	}
	if global {
		st.globalViews = edited
		st.engine.globalViews.latest.Store(&edited)
	} else {
		st.views = edited
	}
	return nil
}

func (st *statement) createView(ctx context.Context, c *ast.CreateView) error {
	return st.putView(c.Name, c.Scope, c.Replace, func() (*analyzer.View, error) {
		return analyzer.DefineView(ctx, st.analyzerConfig(ctx), c)
	})
}

func (st *statement) createViewUsing(ctx context.Context, c *ast.CreateViewUsing) error {
	source := catalog.Descriptor{Format: c.Format, Schema: c.Schema, Options: map[string]string{}}
	for _, option := range c.Options {
		if strings.EqualFold(option.Key, "path") {
			source.Paths = append(source.Paths, option.Value)
		} else {
			source.Options[option.Key] = option.Value
		}
	}
	return st.putView(c.Name, c.Scope, c.Replace, func() (*analyzer.View, error) {
		// Each query opens the source afresh. This reports a bad path or option now.
		_, err := st.engine.Open(ctx, source)
		return &analyzer.View{Source: &source}, err
	})
}

func (st *statement) putView(name ast.Name, scope ast.Scope, replace bool, define func() (*analyzer.View, error)) error {
	return st.editViews(scope == ast.GlobalTemporary, func(all views) (err error) {
		if all[key(name)] != nil && !replace {
			return sqlerr.TempTableOrViewAlreadyExists.At(name.Pos,
				"the temporary view %s exists; use CREATE OR REPLACE to change it", quoted(name))
		}
		all[key(name)], err = define()
		return err
	})
}

// onTemporaryView returns the change that a DROP or an ALTER makes, if it is about a temporary view, or else nil.
func (st *statement) onTemporaryView(ctx context.Context, command ast.Statement) func() error {
	var name ast.Name
	var change ast.Change // nil drops the view
	switch c := command.(type) {
	case *ast.DropView:
		name = c.Name
	case *ast.DropTable:
		name = c.Name
	case *ast.AlterTable:
		name, change = c.Name, c.Change
	default:
		return nil
	}
	if st.analyzerConfig(ctx).TemporaryView(name.Parts) == nil {
		return nil
	}
	last, scope := ast.Name{Pos: name.Pos, Parts: name.Parts[len(name.Parts)-1:]}, ast.Temporary
	if len(name.Parts) > 1 {
		scope = ast.GlobalTemporary
	}
	switch c := change.(type) {
	case nil:
		return func() error { return st.moveView(last, scope, nil) }
	case ast.Rename:
		return func() error { return st.moveView(last, scope, &c.To) }
	case ast.SetQuery:
		return func() error {
			return st.createView(ctx, &ast.CreateView{Name: last, Scope: scope, Replace: true, Query: c.Query})
		}
	}
	return nil
}

// moveView gives a temporary view another name, or none.
func (st *statement) moveView(from ast.Name, scope ast.Scope, to *ast.Name) error {
	return st.editViews(scope == ast.GlobalTemporary, func(all views) error {
		view := all[key(from)]
		if view == nil {
			return sqlerr.TableOrViewNotFound.At(from.Pos, "no temporary view named %s", quoted(from))
		}
		if to != nil {
			name := key(*to)
			if scope == ast.GlobalTemporary {
				name = strings.TrimPrefix(name, analyzer.GlobalDatabase+"\x00")
			}
			if strings.Contains(name, "\x00") {
				return sqlerr.TempViewNameTooManyNameParts.At(to.Pos, "the name of a temporary view must have one part")
			}
			if all[name] != nil {
				return sqlerr.TableOrViewAlreadyExists.At(to.Pos, "the temporary view %s exists", quoted(*to))
			}
			all[name] = view
		}
		delete(all, key(from))
		return nil
	})
}

func selectAll(table ast.Name) *ast.Query {
	return &ast.Query{Body: &ast.Select{
		Items: []ast.Expr{&ast.Star{}},
		From:  &ast.Table{Pos: table.Pos, Name: table.Parts},
	}}
}
