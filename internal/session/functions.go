package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/ddl"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (st *statement) isBuiltin(name ast.Name) bool {
	f, err := st.engine.Functions.Lookup(key(name))
	return err == nil && !f.Internal
}

func (st *statement) createFunction(ctx context.Context, c *ast.CreateFunction) error {
	if _, exists := st.functions[key(c.Name)]; !c.Replace && (exists || st.isBuiltin(c.Name)) {
		return sqlerr.RoutineAlreadyExists.At(c.Name.Pos,
			"the function %s exists; use CREATE OR REPLACE to change it", quoted(c.Name))
	}
	f, err := analyzer.DefineFunction(ctx, st.analyzerConfig(ctx), c)
	if err != nil {
		return err
	}
	st.functions = maps.Clone(st.functions)
	st.functions[key(c.Name)] = f
	return nil
}

func (st *statement) dropFunction(c *ast.DropFunction) error {
	switch _, exists := st.functions[key(c.Name)]; {
	case exists:
		st.functions = maps.Clone(st.functions)
		delete(st.functions, key(c.Name))
		return nil
	case st.isBuiltin(c.Name):
		return sqlerr.UnsupportedFeature.At(c.Name.Pos, "%s is built in, and cannot be dropped", quoted(c.Name))
	case c.IfExists:
		return nil
	default:
		return sqlerr.RoutineNotFound.At(c.Name.Pos, "no temporary function named %s%s",
			quoted(c.Name), sqlerr.Suggest(key(c.Name), slices.Collect(maps.Keys(st.functions))))
	}
}

func (st *statement) showFunctions(c *ast.ShowFunctions) result {
	var names []string
	if c.System {
		names = st.engine.Functions.Names()
	}
	if c.User {
		names = slices.AppendSeq(names, maps.Keys(st.functions))
	}
	return result{textColumn("function", ddl.Matching(names, c.Pattern)...)}
}

func (st *statement) describeFunction(c *ast.DescribeFunction) (result, error) {
	name := key(c.Name)
	f, err := st.engine.Functions.Lookup(strings.Join(c.Name.Parts, "."))
	if defined, ok := st.functions[name]; ok {
		f, err = documentation(defined.Definition), nil
	}
	if err != nil {
		return nil, sqlerr.WithPos(err, c.Name.Pos)
	}
	lines := []string{"Function: " + name, "Usage: " + f.Usage + " - " + f.Doc}
	if c.Extended {
		for _, example := range f.Examples {
			lines = append(lines, strings.TrimSuffix("Example: "+example.SQL+" => "+example.Want, " => "))
		}
	}
	return result{textColumn("function_desc", lines...)}, nil
}

// documentation describes a function written in SQL as the registry does a built-in one.
func documentation(c *ast.CreateFunction) *function.Function {
	params := make([]string, len(c.Params))
	for i, p := range c.Params {
		params[i] = p.Name + " " + p.Type.String()
	}
	return &function.Function{
		Usage: fmt.Sprintf("%s(%s)", key(c.Name), strings.Join(params, ", ")),
		Doc:   cmp.Or(c.Comment, "A temporary function written in SQL."),
	}
}
