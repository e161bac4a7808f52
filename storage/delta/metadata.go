package delta

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/sparkschema"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Keys of a column's metadata and of a table's properties. Other engines carry Glint's own along.
const (
	commentKey   = "comment"
	charTypeKey  = "__CHAR_VARCHAR_TYPE_STRING"
	defaultKey   = "glint.default"
	typeKey      = "glint.type" // the type of a column that has intervals
	bucketingKey = "glint.bucketing"
)

// Metadata is all that a table says of itself. Column names are matched without regard to case.
type Metadata struct {
	// Columns include the partition columns, at any position.
	Columns     []Column
	PartitionBy []string
	// Buckets is zero for none.
	Buckets          int
	BucketBy, SortBy []string
	Comment          string
	Properties       map[string]string
}

// Column is a column of a table.
type Column struct {
	Name    string
	Type    types.Type
	NotNull bool
	Comment string
	// Default is the SQL text of the value that INSERT gives the column. The table only keeps it.
	Default string
	// CharType spells a type that has CHAR or VARCHAR in it, as in "varchar(5)". The table only keeps it.
	CharType string

	logged string // the field's JSON, which may say more than the above
}

// Declared returns the columns as a catalog describes them.
func (m Metadata) Declared() (columns []catalog.Column) {
	for _, c := range m.Columns {
		column := catalog.Column{Name: c.Name, NotNull: c.NotNull, Default: c.Default, Comment: c.Comment}
		if column.Type = c.Type; c.CharType != "" {
			if declared, err := sql.ParseDeclaredType(c.CharType); err == nil && declared.Type == c.Type {
				column.Declared = declared
			}
		}
		columns = append(columns, column)
	}
	return columns
}

type bucketing struct {
	Buckets  int      `json:"buckets"`
	BucketBy []string `json:"columns"`
	SortBy   []string `json:"sortedBy,omitempty"`
}

// definition is a metaData action, parsed.
type definition struct {
	logged  *metaData
	root    sparkschema.Type
	columns []Column
	schema  types.Schema
	layout  catalog.Layout
}

func parseDefinition(logged *metaData) (*definition, error) {
	d := &definition{logged: logged}
	if err := json.Unmarshal([]byte(logged.SchemaString), &d.root); err != nil {
		return nil, fmt.Errorf("its schema: %w", err)
	}
	for _, f := range d.root.Fields {
		c, err := parseColumn(f)
		if err != nil {
			return nil, err
		}
		if d.schema.Index(c.Name) >= 0 {
			return nil, sqlerr.ColumnAlreadyExists.New("the table has two columns named `%s`", c.Name)
		}
		d.columns, d.schema = append(d.columns, c), append(d.schema, types.Field{Name: c.Name, Type: c.Type})
	}
	if d.schema == nil {
		return nil, sqlerr.InvalidSchema.New("a Delta table needs at least one column")
	}
	return d, d.parseLayout()
}

func parseColumn(f sparkschema.Field) (Column, error) {
	t, err := f.Type.SQL()
	if err != nil {
		return Column{}, err
	}
	var declared sparkschema.Type
	if json.Unmarshal([]byte(note(&f, typeKey)), &declared) == nil {
		// Another engine may have changed the column since, and kept the note.
		if full, err := declared.SQL(); err == nil && storedType(full) == t {
			t = full
		}
	}
	logged, err := json.Marshal(f)
	return Column{
		Name: f.Name, Type: t, NotNull: !f.Nullable, logged: string(logged),
		Comment: note(&f, commentKey), Default: note(&f, defaultKey), CharType: note(&f, charTypeKey),
	}, err
}

// note returns an entry of the field's metadata if it is a string.
func note(f *sparkschema.Field, key string) (value string) {
	_ = json.Unmarshal(f.Metadata[key], &value)
	return value
}

func (d *definition) parseLayout() error {
	var b bucketing
	if text, ok := d.logged.Configuration[bucketingKey]; ok {
		if json.Unmarshal([]byte(text), &b) != nil || b.Buckets <= 0 || len(b.BucketBy) == 0 {
			return sqlerr.InvalidOptions.New("the table property %s is malformed: %s", bucketingKey, text)
		}
	}
	var missing error
	positions := func(names []string) (found []int) {
		for _, name := range names {
			if found = append(found, d.schema.Index(name)); d.schema.Index(name) < 0 {
				missing = sqlerr.UnresolvedColumn.New("the table is arranged by `%s`, but has no such column", name)
			}
		}
		return found
	}
	d.layout = catalog.Layout{
		Partition: positions(d.logged.PartitionColumns), Buckets: b.Buckets, BucketBy: positions(b.BucketBy), SortBy: positions(b.SortBy),
	}
	if missing != nil {
		return missing
	}
	for i, position := range d.layout.Partition {
		if f := d.schema[position]; f.Type.IsNested() || slices.Index(d.layout.Partition, position) != i {
			return sqlerr.InvalidSchema.New("column `%s` is nested or listed twice, so it cannot partition the table", f.Name)
		}
	}
	return nil
}

func (d *definition) names(positions []int) (names []string) {
	for _, position := range positions {
		names = append(names, d.schema[position].Name)
	}
	return names
}

func (d *definition) metadata() Metadata {
	m := Metadata{
		Columns: slices.Clone(d.columns), PartitionBy: d.names(d.layout.Partition),
		Buckets: d.layout.Buckets, BucketBy: d.names(d.layout.BucketBy), SortBy: d.names(d.layout.SortBy),
		Comment: d.logged.Description, Properties: map[string]string{},
	}
	maps.Copy(m.Properties, d.logged.Configuration)
	delete(m.Properties, bucketingKey)
	return m
}

// enabled reports whether a table property is true.
func (d *definition) enabled(property string) bool {
	return strings.EqualFold(d.logged.Configuration[property], "true")
}

// define checks m and returns its definition, which takes its identity from logged.
func define(m Metadata, logged metaData) (*definition, error) {
	root := sparkschema.Type{Name: "struct", Fields: make([]sparkschema.Field, len(m.Columns))}
	for i, c := range m.Columns {
		var err error
		if root.Fields[i], err = c.field(); err != nil {
			return nil, err
		}
	}
	logged.SchemaString, logged.Description = jsonText(root), m.Comment
	logged.Format = fileFormat{Provider: "parquet", Options: map[string]string{}}
	logged.PartitionColumns, logged.Configuration = append([]string{}, m.PartitionBy...), map[string]string{}
	maps.Copy(logged.Configuration, m.Properties)
	if _, given := m.Properties[bucketingKey]; given {
		return nil, sqlerr.InvalidOptions.New("the table property %s is reserved; use CLUSTERED BY", bucketingKey)
	}
	if m.Buckets != 0 {
		logged.Configuration[bucketingKey] = jsonText(bucketing{m.Buckets, m.BucketBy, m.SortBy})
	}
	d, err := parseDefinition(&logged)
	if err != nil {
		return nil, err
	}
	if len(d.layout.Partition) == len(d.schema) {
		return nil, sqlerr.AllPartitionColumnsNotAllowed.New("a table needs a column that is not a partition column")
	}
	copy(logged.PartitionColumns, d.names(d.layout.Partition)) // other engines match their case
	return d, nil
}

// field returns the column as the log spells it, keeping what other engines have noted on it.
func (c Column) field() (sparkschema.Field, error) {
	var f sparkschema.Field
	stored := storedType(c.Type)
	if err := checkStorable(c.Name, c.Type); err != nil {
		return f, err
	}
	_ = json.Unmarshal([]byte(c.logged), &f) // a new column has none
	if t, err := f.Type.SQL(); err != nil || t != stored {
		f.Type = sparkschema.Spell(stored)
	}
	if f.Name, f.Nullable = c.Name, !c.NotNull; f.Metadata == nil {
		f.Metadata = map[string]json.RawMessage{}
	}
	notes := map[string]string{commentKey: c.Comment, defaultKey: c.Default, charTypeKey: c.CharType, typeKey: ""}
	if stored != c.Type {
		notes[typeKey] = jsonText(sparkschema.Spell(c.Type))
	}
	for key, text := range notes {
		if delete(f.Metadata, key); text != "" {
			f.Metadata[key] = json.RawMessage(jsonText(text))
		}
	}
	return f, nil
}

// checkEvolution refuses a change of definition under which the table's files would be misread.
func checkEvolution(old, next *definition) error {
	var err error
	if !slices.Equal(old.logged.PartitionColumns, next.logged.PartitionColumns) ||
		old.logged.Configuration[bucketingKey] != next.logged.Configuration[bucketingKey] {
		err = errors.New("change its partitions or buckets")
	}
	for _, f := range old.schema {
		if i := next.schema.Index(f.Name); i < 0 || next.schema[i] != f {
			err = fmt.Errorf("drop, rename or retype column `%s`", f.Name)
		}
	}
	for _, c := range next.columns {
		if i := old.schema.Index(c.Name); c.NotNull && (i < 0 || !old.columns[i].NotNull) {
			err = fmt.Errorf("make column `%s` NOT NULL", c.Name)
		}
	}
	if err != nil {
		return sqlerr.UnsupportedFeature.New("a Delta table that has rows cannot %w", err)
	}
	return nil
}

// jsonText encodes a value of a type that always can be.
func jsonText(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
