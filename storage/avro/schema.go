package avro

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	avroschema "github.com/twmb/avro"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// kind is how a value is stored.
type kind uint8

const (
	nullKind kind = iota
	booleanKind
	intKind
	longKind
	millisKind
	nanosKind
	floatKind
	doubleKind
	bytesKind
	fixedKind
	enumKind
	recordKind
	arrayKind
	mapKind
	unionKind   // whose branches are read as one type
	membersKind // a union that is read as a struct
)

// node is a stored type with the SQL type that it is read as.
type node struct {
	kind     kind
	typ      types.Type
	size     int
	symbols  []string
	children []*node // fields, branches, or the one type of items or values
}

var primitives = map[string]node{
	"null": {kind: nullKind, typ: types.Null}, "boolean": {kind: booleanKind, typ: types.Boolean},
	"int": {kind: intKind, typ: types.Int}, "long": {kind: longKind, typ: types.BigInt},
	"float": {kind: floatKind, typ: types.Float}, "double": {kind: doubleKind, typ: types.Double},
	"bytes": {kind: bytesKind, typ: types.Binary}, "string": {kind: bytesKind, typ: types.String},
}

// logicalTypes are keyed by the stored type and the logical one. Any other is read as it is stored.
var logicalTypes = map[[2]string]node{
	{"int", "date"}:                    {kind: intKind, typ: types.Date},
	{"long", "timestamp-millis"}:       {kind: millisKind, typ: types.Timestamp},
	{"long", "timestamp-micros"}:       {kind: longKind, typ: types.Timestamp},
	{"long", "timestamp-nanos"}:        {kind: nanosKind, typ: types.Timestamp},
	{"long", "local-timestamp-millis"}: {kind: millisKind, typ: types.TimestampNTZ},
	{"long", "local-timestamp-micros"}: {kind: longKind, typ: types.TimestampNTZ},
	{"long", "local-timestamp-nanos"}:  {kind: nanosKind, typ: types.TimestampNTZ},
}

// sparkType is the property in which Spark names the interval type of an int or long.
const sparkType = "spark.sql.catalyst.type"

type schemaReader struct {
	named map[string]*avroschema.SchemaNode
	path  []*avroschema.SchemaNode // the types that are being read
	nodes int
}

// readSchema returns the record that a file's rows are. Any other type becomes the one field `value`.
func readSchema(text string) (*node, error) {
	schema, err := avroschema.Parse(text, avroschema.WithLaxNames(nil))
	if err != nil {
		return nil, fmt.Errorf("its schema is malformed: %w", err)
	}
	r := schemaReader{named: map[string]*avroschema.SchemaNode{}}
	root, err := r.read(schema.Root(), "")
	if err == nil && root.kind != recordKind {
		root = &node{kind: recordKind, typ: types.Struct(types.Field{Name: "value", Type: root.typ}), children: []*node{root}}
	}
	return root, err
}

func fullName(namespace, name string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

func (r *schemaReader) read(s *avroschema.SchemaNode, namespace string) (*node, error) {
	if r.nodes++; r.nodes > maxNodes || len(r.path) == MaxDepth {
		return nil, sqlerr.LimitExceeded.New("its schema has more than %d types, or nests more than %d deep", maxNodes, MaxDepth)
	}
	if slices.Contains(r.path, s) {
		return nil, sqlerr.UnsupportedFeature.New("the type `%s` holds itself, which no SQL type can", s.Name)
	}
	r.path = append(r.path, s)
	defer func() { r.path = r.path[:len(r.path)-1] }()
	switch n, isPrimitive := primitives[s.Type]; {
	case isPrimitive:
		return annotate(n, s)
	case s.Name != "" && slices.Contains([]string{"record", "error", "enum", "fixed"}, s.Type):
		return r.readNamed(s)
	case s.Type == "array" && s.Items != nil:
		return r.readList(arrayKind, s.Items, namespace)
	case s.Type == "map" && s.Values != nil:
		return r.readList(mapKind, s.Values, namespace)
	case s.Type == "union" && s.Branches != nil:
		return r.readUnion(s.Branches, namespace)
	}
	if target := cmp.Or(r.named[fullName(namespace, s.Type)], r.named[s.Type]); target != nil {
		return r.read(target, namespace)
	}
	return nil, fmt.Errorf("its schema uses the type `%s` before defining it", s.Type)
}

func (r *schemaReader) readNamed(s *avroschema.SchemaNode) (*node, error) {
	name := fullName(s.Namespace, s.Name)
	switch r.named[name] = s; s.Type {
	case "enum":
		return &node{kind: enumKind, typ: types.String, symbols: s.Symbols}, nil
	case "fixed":
		return annotate(node{kind: fixedKind, typ: types.Binary, size: s.Size}, s)
	}
	n, fields := &node{kind: recordKind}, make(types.Schema, len(s.Fields))
	for k := range s.Fields {
		child, err := r.read(&s.Fields[k].Type, name[:max(strings.LastIndexByte(name, '.'), 0)])
		if err != nil {
			return nil, err
		}
		n.children, fields[k] = append(n.children, child), types.Field{Name: s.Fields[k].Name, Type: child.typ}
	}
	n.typ = types.Struct(fields...)
	return n, nil
}

// annotate applies a logical type. A decimal of more than 38 digits is read for as long as its values fit.
func annotate(n node, s *avroschema.SchemaNode) (*node, error) {
	if logical, ok := logicalTypes[[2]string{s.Type, s.LogicalType}]; ok {
		return &logical, nil
	}
	if s.LogicalType == "decimal" && s.OkLogicalType() && n.typ == types.Binary {
		if s.Scale > types.MaxPrecision {
			return nil, sqlerr.UnsupportedDatatype.New("a decimal has %d digits after the point, and %d is the most", s.Scale, types.MaxPrecision)
		}
		n.typ = types.Decimal(min(s.Precision, types.MaxPrecision), s.Scale)
	}
	name, _ := s.Props[sparkType].(string)
	for first := types.Year; first <= types.Second && name != ""; first++ {
		for last := first; last <= types.Second && (first > types.Month || last <= types.Month); last++ {
			if t := types.Interval(first, last); t.String() == name && n.typ.IsIntegral() && vector.LayoutOf(t) == vector.LayoutOf(n.typ) {
				n.typ = t
			}
		}
	}
	return &n, nil
}

func (r *schemaReader) readList(k kind, of *avroschema.SchemaNode, namespace string) (*node, error) {
	child, err := r.read(of, namespace)
	if err != nil {
		return nil, err
	}
	n := &node{kind: k, typ: types.Array(child.typ), children: []*node{child}}
	if k == mapKind {
		n.typ = types.Map(types.String, child.typ)
	}
	return n, nil
}

func (r *schemaReader) readUnion(branches []avroschema.SchemaNode, namespace string) (*node, error) {
	n := &node{kind: unionKind}
	var members types.Schema
	for k := range branches {
		child, err := r.read(&branches[k], namespace)
		if err != nil {
			return nil, err
		}
		if n.children = append(n.children, child); child.kind != nullKind {
			members = append(members, types.Field{Name: "member" + strconv.Itoa(len(members)), Type: child.typ})
		}
	}
	are := func(a, b types.Type) bool {
		return len(members) == 2 && (members[0].Type == a && members[1].Type == b || members[0].Type == b && members[1].Type == a)
	}
	switch {
	case len(members) == 0:
		n.typ = types.Null
	case len(members) == 1:
		n.typ = members[0].Type
	case are(types.Int, types.BigInt):
		n.typ = types.BigInt
	case are(types.Float, types.Double):
		n.typ = types.Double
	default:
		n.kind, n.typ = membersKind, types.Struct(members...)
	}
	return n, nil
}
