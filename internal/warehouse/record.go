package warehouse

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/delta"
	"github.com/glintsql/glint/storage/files"
)

// The types of this file are the journal's format. They are apart from those of package catalog, so
// that those can change while warehouses stay readable.

type database struct {
	Comment    string            `json:"comment,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
}

// record describes a table or a view. Of a Delta table it leaves out what the table's own log has.
type record struct {
	Kind string `json:"kind"`
	// Version is new with each change of the record.
	Version string `json:"version"`
	// Folder is a location inside the warehouse, relative to it and with slashes. Location is any other.
	Folder   string              `json:"folder,omitempty"`
	Location string              `json:"location,omitempty"`
	Format   string              `json:"using,omitempty"`
	Options  map[string]string   `json:"options,omitempty"`
	Inferred bool                `json:"inferred,omitempty"`
	Added    []catalog.Partition `json:"addedPartitions,omitempty"`
	Dropped  []catalog.Partition `json:"droppedPartitions,omitempty"`
	Analysis *analysis           `json:"analysis,omitempty"`

	Columns     []column          `json:"columns,omitempty"`
	PartitionBy []string          `json:"partitionedBy,omitempty"`
	Buckets     int               `json:"buckets,omitempty"`
	BucketBy    []string          `json:"clusteredBy,omitempty"`
	SortBy      []string          `json:"sortedBy,omitempty"`
	Comment     string            `json:"comment,omitempty"`
	Properties  map[string]string `json:"properties,omitempty"`

	Query    string   `json:"query,omitempty"`
	Database string   `json:"database,omitempty"`
	TimeZone string   `json:"timeZone,omitempty"`
	Sources  []string `json:"sources,omitempty"`
}

type column struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NotNull bool   `json:"notNull,omitempty"`
	Default string `json:"default,omitempty"`
	Comment string `json:"comment,omitempty"`
}

type analysis struct {
	Rows    int64                        `json:"rows"`
	Columns map[string]map[string]string `json:"columns,omitempty"`
}

var kindNames = []string{catalog.External: "external", catalog.Managed: "managed", catalog.View: "view"}

func (r *record) is(kind catalog.Kind) bool { return r.Kind == kindNames[kind] }

func isDelta(d *catalog.Definition) bool {
	return d.Kind == catalog.Managed || d.Format == delta.Format
}

// recordOf returns a record without a version.
func (w *Warehouse) recordOf(d *catalog.Definition) *record {
	r := &record{
		Kind: kindNames[d.Kind], Location: d.Location, Format: d.Format, Options: d.Options, Inferred: d.Inferred,
		Added: d.Added, Dropped: d.Dropped, Analysis: (*analysis)(d.Analysis),
		Query: d.Query, Database: d.Database, TimeZone: d.TimeZone, Sources: d.Sources,
	}
	if folder, inside := relative(w.root, d.Location); inside && d.Location != "" {
		r.Folder, r.Location = folder, ""
	}
	if isDelta(d) {
		return r
	}
	for _, c := range d.Columns {
		r.Columns = append(r.Columns, column{c.Name, c.SQL(), c.NotNull, c.Default, c.Comment})
	}
	r.PartitionBy, r.Buckets, r.BucketBy, r.SortBy = d.PartitionBy, d.Buckets, d.BucketBy, d.SortBy
	r.Comment, r.Properties = d.Comment, d.Properties
	return r
}

// sameRecord reports whether two definitions are stored alike, which makes an empty map the same as none.
func (w *Warehouse) sameRecord(a, b *catalog.Definition) bool {
	first, err := json.Marshal(w.recordOf(a))
	second, _ := json.Marshal(w.recordOf(b))
	return err == nil && bytes.Equal(first, second)
}

// relative returns the path from a folder down to a location, if that is the folder or inside it.
func relative(folder, location string) (path string, inside bool) {
	outerScheme, outer := files.CutScheme(folder)
	innerScheme, inner := files.CutScheme(location)
	path, err := filepath.Rel(outer, inner)
	return filepath.ToSlash(path), err == nil && outerScheme == innerScheme && filepath.IsLocal(path)
}

func (w *Warehouse) location(r *record) string {
	if r.Folder != "" {
		return files.Join(w.root, r.Folder)
	}
	return r.Location
}

// definitionOf returns a copy of what a record says.
func (w *Warehouse) definitionOf(r *record) (catalog.Definition, error) {
	kind := slices.Index(kindNames, r.Kind)
	d := catalog.Definition{
		Kind: catalog.Kind(kind), Location: w.location(r), Format: r.Format, Options: maps.Clone(r.Options), Inferred: r.Inferred,
		Added: slices.Clone(r.Added), Dropped: slices.Clone(r.Dropped),
		PartitionBy: slices.Clone(r.PartitionBy), Buckets: r.Buckets, BucketBy: slices.Clone(r.BucketBy), SortBy: slices.Clone(r.SortBy),
		Comment: r.Comment, Properties: maps.Clone(r.Properties),
		Query: r.Query, Database: r.Database, TimeZone: r.TimeZone, Sources: slices.Clone(r.Sources),
	}
	if r.Analysis != nil {
		d.Analysis = &catalog.Analysis{Rows: r.Analysis.Rows, Columns: maps.Clone(r.Analysis.Columns)}
	}
	sound := kind >= 0
	for _, c := range r.Columns {
		declared, err := sql.ParseDeclaredType(c.Type)
		sound = sound && err == nil
		d.Columns = append(d.Columns, catalog.Column{Name: c.Name, Declared: declared, NotNull: c.NotNull, Default: c.Default, Comment: c.Comment})
	}
	if !sound || slices.ContainsFunc(slices.Concat(d.PartitionBy, d.BucketBy, d.SortBy), func(name string) bool { return d.Index(name) < 0 }) {
		return d, sqlerr.UnreadableWarehouse.New("the warehouse %s has a malformed definition of this table", w.root)
	}
	return d, nil
}

// addMetadata completes the definition of a Delta table.
func addMetadata(d *catalog.Definition, m delta.Metadata) {
	d.Columns = m.Declared()
	d.PartitionBy, d.Buckets, d.BucketBy, d.SortBy = m.PartitionBy, m.Buckets, m.BucketBy, m.SortBy
	d.Comment, d.Properties = m.Comment, m.Properties
}

// metadataOf reverses addMetadata. A column that is among old keeps what other engines have noted on it.
func metadataOf(d *catalog.Definition, old []delta.Column) delta.Metadata {
	m := delta.Metadata{
		PartitionBy: d.PartitionBy, Buckets: d.Buckets, BucketBy: d.BucketBy, SortBy: d.SortBy, Comment: d.Comment, Properties: d.Properties,
	}
	for _, c := range d.Columns {
		var column delta.Column
		if i := slices.IndexFunc(old, func(o delta.Column) bool { return o.Name == c.Name }); i >= 0 {
			column = old[i]
		}
		column.Name, column.Type, column.NotNull, column.Default, column.Comment = c.Name, c.Type, c.NotNull, c.Default, c.Comment
		if column.CharType = ""; c.Lengths != nil {
			column.CharType = c.SQL()
		}
		m.Columns = append(m.Columns, column)
	}
	return m
}
