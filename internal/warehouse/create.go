package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/delta"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/jdbc"
)

// Create implements [catalog.Editor]. The data comes first, and the name last.
func (w *Warehouse) Create(ctx context.Context, name catalog.Name, d catalog.Definition, o catalog.CreateOptions) (err error) {
	if o.Replaces == nil {
		if err := w.journal.view(ctx, func(s *state) error { return s.checkFree(name) }); err != nil {
			return err
		}
	}
	switch d.Kind {
	case catalog.Managed:
		return w.createManaged(ctx, name, &d, o)
	case catalog.External:
		err = w.prepareExternal(ctx, &d, o)
	}
	if err == nil {
		err = w.put(ctx, name, &d, o.Replaces)
	}
	if err == nil && o.Replaces != nil {
		return w.removeData(ctx, w.recordOf(&o.Replaces.Definition))
	}
	return err
}

func (w *Warehouse) createManaged(ctx context.Context, name catalog.Name, d *catalog.Definition, o catalog.CreateOptions) error {
	if o.Replaces != nil && o.Replaces.Kind == catalog.Managed {
		return w.replaceManaged(ctx, name, d, o)
	}
	d.Location = files.Join(w.root, tablesFolder, folderName(name))
	if err := w.checkFormat(ctx, d); err != nil {
		return err
	}
	err := w.writeDelta(ctx, d, o)
	named := false
	if err == nil {
		err = w.put(ctx, name, d, o.Replaces)
		named = err == nil || errors.Is(err, sqlerr.TaskWriteFailed) || ctx.Err() != nil // it may be, then
	}
	if !named {
		_ = w.removeData(ctx, w.recordOf(d)) // what is left is never read
	}
	return err
}

// replaceManaged makes a new version of the same Delta table, which leaves its readers their files and
// meets its other writers. That commit is the replacement: the record follows, unless it has lost the name since.
func (w *Warehouse) replaceManaged(ctx context.Context, name catalog.Name, d *catalog.Definition, o catalog.CreateOptions) error {
	d.Location = o.Replaces.Location
	if err := w.checkFormat(ctx, d); err != nil {
		return err
	}
	if err := w.writeDelta(ctx, d, o); err != nil || w.sameRecord(d, &o.Replaces.Definition) {
		return err
	}
	r := w.recordOf(d)
	r.Version = rand.Text()
	return w.journal.update(context.WithoutCancel(ctx), func(s *state) (c change, _ error) {
		if old := s.tables[key(name)]; old != nil && old.Folder == r.Folder {
			c.Tables = map[string]*record{key(name): r}
		}
		return c, nil
	})
}

// folderName is unique, and safe on any file system. The table's name in it is only a help to people.
func folderName(name catalog.Name) string {
	const nameLength, idLength = 40, 16
	return name.Table[:min(len(name.Table), nameLength)] + "-" + strings.ToLower(rand.Text()[:idLength])
}

// writeDelta makes the Delta table at a definition's location, or replaces it if it is the replaced entry's.
func (w *Warehouse) writeDelta(ctx context.Context, d *catalog.Definition, o catalog.CreateOptions) (err error) {
	var write catalog.Write
	switch old, log := deltaOf(ctx, o.Replaces), w.storage.Delta(d.Location); {
	case old != nil && o.Replaces.Location == d.Location:
		write, err = old.BeginReplace(ctx, metadataOf(d, nil))
	case o.Fill == nil:
		_, err = log.Create(ctx, metadataOf(d, nil))
		return err
	default:
		write, err = log.BeginCreate(ctx, metadataOf(d, nil))
	}
	switch {
	case err != nil:
		return err
	case o.Fill == nil:
		return write.Commit(ctx)
	}
	return o.Fill(write)
}

// spellingOptions only say how a format spells rows in a file. A managed table's rows are in Delta's
// files instead, so there they change no answer, as they should not.
var spellingOptions = strings.Fields(`charset codec compression dateformat delimiter emptyvalue encoding escape escapequotes header
	ignorenullfields inferschema linesep multiline nullvalue quote quoteall sep timestampformat timestampntzformat`)

// checkFormat refuses a managed table that could not be kept in the format that it declares.
func (w *Warehouse) checkFormat(ctx context.Context, d *catalog.Definition) error {
	for _, option := range slices.Sorted(maps.Keys(d.Options)) {
		if d.Format == delta.Format || !slices.Contains(spellingOptions, strings.ToLower(option)) {
			return sqlerr.InvalidOptions.New("the option `%s` would have no effect, since the table is kept in the Delta format; "+
				"a table with a LOCATION is kept in the format that it is USING%s", option, sqlerr.Suggest(option, spellingOptions))
		}
	}
	if d.Format == delta.Format {
		return nil
	}
	_, err := w.storage.Target(ctx, descriptor(d, ""))
	return err
}

// prepareExternal writes an external table's first rows, or else checks its definition against its files.
func (w *Warehouse) prepareExternal(ctx context.Context, d *catalog.Definition, o catalog.CreateOptions) (err error) {
	if d.Format == jdbc.Format {
		return w.prepareDatabaseTable(ctx, d, o)
	}
	if d.Location, err = w.outside(d.Location); err != nil {
		return err
	}
	replacing := o.Replaces != nil && o.Replaces.Location == d.Location && isDelta(&o.Replaces.Definition) == isDelta(d)
	if o.Fill != nil && !replacing {
		if err := w.checkVacant(ctx, d.Location); err != nil {
			return err
		}
	}
	if isDelta(d) {
		return w.prepareExternalDelta(ctx, d, o, replacing)
	}
	if o.Fill == nil && replacing && d.Buckets > 0 && (d.Buckets != o.Replaces.Buckets || !slices.Equal(d.BucketBy, o.Replaces.BucketBy)) {
		return sqlerr.UnsupportedFeature.New("the files in %s would stay in their old buckets; add AS and a query to write them again", d.Location)
	}
	if o.Fill == nil {
		return w.adopt(ctx, d, o.TimeZone)
	}
	target, err := w.storage.Target(ctx, descriptor(d, o.TimeZone))
	if err != nil {
		return err
	}
	write, err := target.BeginWrite(ctx, catalog.WriteMode{Overwrite: replacing})
	if err != nil {
		return err
	}
	return o.Fill(write)
}

// prepareDatabaseTable is prepareExternal for a table in another database, whose password is not stored.
func (w *Warehouse) prepareDatabaseTable(ctx context.Context, d *catalog.Definition, o catalog.CreateOptions) (err error) {
	if d.Location != "" || d.PartitionBy != nil || d.Buckets > 0 || o.Fill != nil && o.Replaces != nil {
		return sqlerr.UnsupportedFeature.New("a jdbc table takes no LOCATION, partitions or buckets, and OR REPLACE does not go with a query")
	}
	if o.Fill == nil {
		err = w.adopt(ctx, d, o.TimeZone)
	} else {
		var write catalog.Write
		if write, err = w.storage.JDBC.BeginCreate(ctx, descriptor(d, o.TimeZone)); err == nil {
			err = o.Fill(write)
		}
	}
	if err != nil {
		return err
	}
	stored, err := w.storage.JDBC.Storable(descriptor(d, ""))
	d.Options = stored.Options
	return err
}

// passwordOption finds a password among a jdbc table's options, or in a url there.
var passwordOption = regexp.MustCompile(`(?is)\bjdbc\b.*\bwith\s*\(.*(\bpassword\b\W*['"=]|://[^/]*:[^/]*@)`)

// checkNoPassword refuses a view whose text would put a password in the catalog.
func checkNoPassword(d *catalog.Definition) error {
	if passwordOption.MatchString(d.Query) {
		return sqlerr.UnsupportedFeature.New("a view's text is stored, so it cannot have a password; " +
			"use the option `connection`, a table USING jdbc, or a temporary view")
	}
	return nil
}

// checkVacant refuses a location that has anything but hidden files.
func (w *Warehouse) checkVacant(ctx context.Context, location string) error {
	entries, err := w.storage.Files.ReadDir(ctx, location)
	if err != nil && !files.Absent(err) {
		return files.ReadError(location, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name[0] != '_' || strings.Contains(name, "=") {
			return sqlerr.LocationAlreadyExists.New("%s is not empty; make a table of its files without AS, and then INSERT into that", location)
		}
	}
	return nil
}

// adopt checks that a definition opens, and gives one without columns those of its files.
func (w *Warehouse) adopt(ctx context.Context, d *catalog.Definition, timeZone string) error {
	table, err := w.storage.Open(ctx, descriptor(d, timeZone))
	if err != nil {
		return err
	}
	found := catalog.ColumnsOf(table.Schema())
	for i, c := range found {
		if declared := d.Index(c.Name); declared >= 0 {
			found[i] = d.Columns[declared]
		}
	}
	if arranged, ok := table.(catalog.Bucketed); ok {
		d.PartitionBy = nil
		for _, position := range arranged.Layout().Partition {
			d.PartitionBy = append(d.PartitionBy, found[position].Name)
		}
	}
	d.Inferred, d.Columns = d.Inferred || d.Columns == nil, found
	return nil
}

func (w *Warehouse) prepareExternalDelta(ctx context.Context, d *catalog.Definition, o catalog.CreateOptions, replacing bool) error {
	if err := w.checkFormat(ctx, d); err != nil {
		return err
	}
	table, err := w.openDelta(ctx, d)
	if d.Columns != nil && (replacing || o.Fill != nil || errors.Is(err, sqlerr.PathNotFound)) {
		return w.writeDelta(ctx, d, o)
	} else if err != nil {
		return err
	}
	var there catalog.Definition
	addMetadata(&there, table.Metadata())
	differs := d.Comment != "" && d.Comment != there.Comment ||
		d.Columns != nil && (!slices.Equal(d.Schema(), there.Schema()) || !slices.Equal(d.PartitionBy, there.PartitionBy) || d.Buckets != there.Buckets)
	for key, value := range d.Properties {
		differs = differs || there.Properties[key] != value
	}
	if differs {
		return sqlerr.InvalidSchema.New("the Delta table at %s has its own columns (%s), partitions, comment and properties; state those or none",
			d.Location, types.Struct(there.Schema()...))
	}
	return nil
}
