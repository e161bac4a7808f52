package parquet

import (
	"errors"
	"fmt"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/internal/evolve"
)

// maxDepth bounds the nesting of a file's schema.
const maxDepth = 100

var errSchema = errors.New("its schema is damaged")

// node is a column of a file, or a part of one, as SQL sees it: the wrappers that Parquet puts
// around the elements of lists and maps are gone.
type node struct {
	name     string
	typ      types.Type
	children []*node // a struct's fields, or the element of an array or the entry of a map
	leaf     *leaf   // set for a value that is stored

	// slot says which level entries stand for a value of the node, NULL or not.
	slot slot
	// defined is the least definition level at which that value is not NULL.
	defined int32
}

// slot is the repetition and definition level of the innermost list around a node, or zero outside any.
type slot struct{ repetition, definition int32 }

// starts returns 1 if an entry with the levels starts a value, and otherwise 0.
func (s slot) starts(repetition, definition int32) int {
	return int(^uint32((s.repetition-repetition)|(definition-s.definition)) >> 31)
}

// element is a schema element with its children.
type element struct {
	*format.SchemaElement
	children []element
	index    int // among the leaves
}

func (e element) isRepeated() bool {
	return e.GetRepetitionType() == format.FieldRepetitionType_REPEATED
}

func (e element) isConverted(to ...format.ConvertedType) bool {
	return e.ConvertedType != nil && slices.Contains(to, *e.ConvertedType)
}

// parseSchema returns the struct of a file's columns and the number of its leaves.
func parseSchema(flat []*format.SchemaElement) (root *node, leaves int, err error) {
	p := schemaParser{rest: flat}
	top, err := p.next(0)
	switch {
	case err != nil:
		return nil, 0, fmt.Errorf("%w: %w", errSchema, err)
	case len(p.rest) > 0:
		return nil, 0, errSchema
	}
	root = structNode(top, slot{}, 0)
	for _, n := range root.children {
		// A column that its writer saw only NULLs in has no type. It fits whatever other files have there.
		if n.leaf != nil && n.leaf.untyped {
			n.typ = types.Null
		}
	}
	root.typ = types.Struct(root.fields()...)
	return root, p.leaves, nil
}

type schemaParser struct {
	rest   []*format.SchemaElement // in depth-first order
	leaves int
}

func (p *schemaParser) next(depth int) (element, error) {
	if len(p.rest) == 0 {
		return element{}, errors.New("a group lacks some of its fields")
	}
	e := element{SchemaElement: p.rest[0], index: p.leaves}
	p.rest = p.rest[1:]
	switch {
	case depth > maxDepth:
		return e, fmt.Errorf("it is nested more than %d deep", maxDepth)
	case depth > 0 && e.GetNumChildren() <= 0 && e.Type == nil:
		return e, fmt.Errorf("`%s` has neither a type nor fields", e.Name)
	case depth > 0 && e.GetNumChildren() <= 0:
		p.leaves++
	}
	for range e.GetNumChildren() {
		child, err := p.next(depth + 1)
		if err != nil {
			return e, err
		}
		e.children = append(e.children, child)
	}
	return e, nil
}

// fieldNode returns the node of a field whose parent is there from definition level parent on.
func fieldNode(e element, in slot, parent int32) *node {
	switch e.GetRepetitionType() {
	case format.FieldRepetitionType_REPEATED:
		return listNode(e.Name, in, parent, valueNode(e, in.inner(parent), parent+1))
	case format.FieldRepetitionType_OPTIONAL:
		return valueNode(e, in, parent+1)
	default:
		return valueNode(e, in, parent)
	}
}

// inner returns the slot of the elements of a list that has slot s and the definition level.
func (s slot) inner(defined int32) slot { return slot{s.repetition + 1, defined + 1} }

// valueNode returns the node of e's values, whatever e's repetition is.
func valueNode(e element, in slot, defined int32) *node {
	if len(e.children) == 0 {
		l := newLeaf(e)
		return &node{name: e.Name, typ: l.typ, leaf: l, slot: in, defined: defined}
	}
	repeated, inner, logical := e.children[0], in.inner(defined), e.GetLogicalType()
	isList := e.isConverted(format.ConvertedType_LIST) || logical != nil && logical.LIST != nil
	isMap := e.isConverted(format.ConvertedType_MAP, format.ConvertedType_MAP_KEY_VALUE) || logical != nil && logical.MAP != nil
	switch {
	case len(e.children) > 1 || !repeated.isRepeated() || !isList && !isMap:
		return structNode(e, in, defined)
	case isMap && len(repeated.children) == 2:
		return mapNode(e.Name, in, defined, structNode(repeated, inner, defined+1))
	case wrapsElement(e, repeated): // a map with no values is a list of its keys
		return listNode(e.Name, in, defined, fieldNode(repeated.children[0], inner, defined+1))
	default:
		return listNode(e.Name, in, defined, valueNode(repeated, inner, defined+1))
	}
}

// wrapsElement applies the format's rules for older writers, whose repeated field is itself the element.
func wrapsElement(list, repeated element) bool {
	return len(repeated.children) == 1 && !repeated.children[0].isRepeated() &&
		repeated.Name != "array" && repeated.Name != list.Name+"_tuple"
}

func listNode(name string, in slot, defined int32, element *node) *node {
	return &node{name: name, typ: types.Array(element.typ), children: []*node{element}, slot: in, defined: defined}
}

func mapNode(name string, in slot, defined int32, entry *node) *node {
	key, value := entry.children[0], entry.children[1]
	n := &node{name: name, typ: types.Map(key.typ, value.typ), children: []*node{entry}, slot: in, defined: defined}
	key.name, value.name, entry.typ = "key", "value", n.typ.Elem()
	return n
}

func structNode(e element, in slot, defined int32) *node {
	n := &node{name: e.Name, slot: in, defined: defined}
	for _, child := range e.children {
		n.children = append(n.children, fieldNode(child, in, defined))
	}
	n.typ = types.Struct(n.fields()...)
	return n
}

func (n *node) fields() types.Schema {
	fields := make(types.Schema, len(n.children))
	for i, child := range n.children {
		fields[i] = types.Field{Name: child.name, Type: child.typ}
	}
	return fields
}

// match returns, for each of the wanted fields, that field of a struct node, or nil if it is absent or has no type.
func (n *node) match(wanted types.Schema) []*node {
	fields, matched := n.fields(), make([]*node, len(wanted))
	for i, f := range wanted {
		if at := evolve.FindField(fields, f.Name, i); at >= 0 && fields[at].Type != types.Null {
			matched[i] = n.children[at]
		}
	}
	return matched
}

func (n *node) eachLeaf(visit func(*node)) {
	if n.leaf != nil {
		visit(n)
	}
	for _, child := range n.children {
		child.eachLeaf(visit)
	}
}

// firstLeaf returns a stored value under n, whose levels show where n is NULL or empty.
func (n *node) firstLeaf() *node {
	for n.leaf == nil {
		n = n.children[0]
	}
	return n
}
