package analyzer

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// field returns base.name: a struct's field, that field of each struct in an array, or a map's value.
func (a *analyzer) field(base *plan.Expr, name string, pos sqlerr.Pos) *plan.Expr {
	switch t := base.Type; {
	case t.Kind() == types.StructKind:
		return a.fieldAt(base, fieldIndex(t, name, pos), pos)
	case t.Kind() == types.ArrayKind && t.Elem().Kind() == types.StructKind:
		return a.call("get_array_field", pos, base, integer(types.Int, int64(fieldIndex(t.Elem(), name, pos))))
	default:
		return a.item(base, text(name), pos)
	}
}

func (a *analyzer) fieldAt(base *plan.Expr, i int, pos sqlerr.Pos) *plan.Expr {
	return a.call("get_field", pos, base, integer(types.Int, int64(i)))
}

func fieldIndex(t types.Type, name string, pos sqlerr.Pos) int {
	fields := t.Fields()
	i := fields.Index(name)
	if i < 0 {
		fail(sqlerr.FieldNotFound, pos, "%s has no field %s%s", t, quote(name), sqlerr.Suggest(name, fields.Names()))
	}
	if fields[i+1:].Index(name) >= 0 {
		fail(sqlerr.AmbiguousReferenceToFields, pos, "%s has several fields named %s", t, quote(name))
	}
	return i
}

func (a *analyzer) subscript(base, index *plan.Expr, pos sqlerr.Pos) *plan.Expr {
	if index.Kind == plan.LiteralExpr && index.Type == types.String && !index.Value.IsNull(0) {
		return a.field(base, index.Value.Text(0), pos)
	}
	return a.item(base, index, pos)
}

func (a *analyzer) item(base, key *plan.Expr, pos sqlerr.Pos) *plan.Expr {
	switch {
	case !base.Type.IsNested():
		fail(sqlerr.InvalidExtractBaseFieldType, pos, "a value of type %s has no fields or elements", base.Type)
	case base.Type.Kind() == types.ArrayKind && key.Type == types.String:
		fail(sqlerr.DatatypeMismatch, pos, "the elements of %s are numbered, not named", base.Type)
	case base.Type.Kind() == types.StructKind:
		fail(sqlerr.InvalidExtractFieldType, pos, "a struct's field is named by a constant string")
	}
	return a.call("get_item", pos, base, key)
}

// member is an expression with the name that it has as a column or as a field, if any.
type member struct {
	name  string
	value *plan.Expr
	// qualifier is that of the column that the expression is.
	qualifier []string
}

func valuesOf(members []member) []*plan.Expr {
	values := make([]*plan.Expr, len(members))
	for i, m := range members {
		values[i] = m.value
	}
	return values
}

// structOf returns a struct of the members. One without a name is called after its position.
func (a *analyzer) structOf(members []member, pos sqlerr.Pos) *plan.Expr {
	var args []*plan.Expr
	for i, m := range members {
		args = append(args, text(cmp.Or(m.name, positionalName(i))), m.value)
	}
	return a.call("named_struct", pos, args...)
}

func positionalName(i int) string { return "col" + strconv.Itoa(i+1) }

func (a *analyzer) fieldsOf(value *plan.Expr, pos sqlerr.Pos) []member {
	var members []member
	for i, f := range value.Type.Fields() {
		members = append(members, member{name: f.Name, value: a.fieldAt(value, i, pos)})
	}
	return members
}

// star returns what * or qualifier.* stands for.
func (a *analyzer) star(star *ast.Star, s *scope) []member {
	members := a.starMembers(star, s)
	if len(star.Except) == 0 && star.Replace == nil {
		return members
	}
	var list namespace
	for i, m := range members {
		list.attrs = append(list.attrs, attribute{Column: plan.Column{ID: plan.ColumnID(i), Name: m.name}, qualifier: m.qualifier})
	}
	locate := func(c *ast.Column) (index int, fields []string) {
		e, fields := list.resolve(c)
		if e == nil {
			fail(sqlerr.UnresolvedColumn, c.Pos, "no column named %s%s", quote(c.Parts...), s.suggest(c.Parts))
		}
		return int(e.ID), fields
	}
	if set := star.Replace; set != nil {
		i, _ := locate(&ast.Column{Pos: set.Pos, Parts: set.Names})
		members[i] = member{name: set.Names[0], value: a.expr(set.Expr, s)}
	}
	dropped := map[int][][]string{}
	for _, c := range star.Except {
		i, fields := locate(c)
		dropped[i] = append(dropped[i], fields)
	}
	return a.without(members, dropped, star.Pos)
}

func (a *analyzer) starMembers(star *ast.Star, s *scope) []member {
	for level := s; level != nil; level = level.outer {
		if level.input == nil {
			continue
		}
		var merged, members []member
		for _, at := range level.input.attrs {
			switch m := (member{at.Name, at.Ref(), at.qualifier}); {
			case !at.hasQualifier(star.Qualifier) || at.isMetadata:
			case !at.hidden:
				members = append(members, m)
			case len(star.Qualifier) > 0:
				merged = append(merged, m)
			}
		}
		if members = append(merged, members...); len(members) > 0 || len(star.Qualifier) == 0 {
			return members
		}
		if found, _ := level.input.find(star.Qualifier); len(found) > 0 {
			break
		}
	}
	if len(star.Qualifier) == 0 {
		fail(sqlerr.InvalidUsageOfStarOrRegex, star.Pos, "there are no columns here for * to stand for")
	}
	value, err := attempt(func() *plan.Expr { return a.column(&ast.Column{Pos: star.Pos, Parts: star.Qualifier}, s) })
	if errors.Is(err, sqlerr.UnresolvedColumn) || err == nil && value.Type.Kind() != types.StructKind {
		fail(sqlerr.CannotResolveStarExpand, star.Pos, "%s is neither a table nor a struct", quote(star.Qualifier...))
	}
	check(err, star.Pos)
	return a.fieldsOf(value, star.Pos)
}

// without drops members, or fields inside them: dropped has the paths to leave out of each.
func (a *analyzer) without(members []member, dropped map[int][][]string, pos sqlerr.Pos) []member {
	var kept []member
	for i, m := range members {
		paths := dropped[i]
		whole := slices.ContainsFunc(paths, func(path []string) bool { return len(path) == 0 })
		switch {
		case whole && len(paths) > 1:
			fail(sqlerr.ExceptOverlappingColumns, pos, "EXCEPT names %s, or a part of it, twice", quote(m.name))
		case whole:
		case len(paths) == 0:
			kept = append(kept, m)
		case m.value.Type.Kind() != types.StructKind:
			fail(sqlerr.InvalidExtractBaseFieldType, pos, "%s is not a struct", quote(m.name))
		default:
			inner := map[int][][]string{}
			for _, path := range paths {
				field := fieldIndex(m.value.Type, path[0], pos)
				inner[field] = append(inner[field], path[1:])
			}
			kept = append(kept, member{name: m.name, value: a.structOf(a.without(a.fieldsOf(m.value, pos), inner, pos), pos)})
		}
	}
	return kept
}
