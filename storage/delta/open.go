package delta

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
)

// The options of a descriptor.
const (
	VersionOption   = "versionAsOf"
	TimestampOption = "timestampAsOf"
	tableIDOption   = "tableId"
)

// Open opens the table that a descriptor describes.
func (c *Cache) Open(ctx context.Context, system files.Writable, d catalog.Descriptor) (catalog.Table, error) {
	options, err := files.CheckOptions(Format, d.Options, VersionOption, TimestampOption, tableIDOption)
	if err != nil {
		return nil, err
	}
	if len(d.Paths) != 1 {
		return nil, sqlerr.InvalidOptions.New("a Delta table is one folder, but %d paths are given", len(d.Paths))
	}
	t, err := c.Log(system, d.Paths[0]).open(ctx, options, d.TimeZone)
	if err != nil {
		return nil, err
	}
	if id, given := options[tableIDOption]; given && id != t.snapshot.logged.ID {
		return nil, sqlerr.FailedReadFile.New("cannot read %s: the table was replaced after the query was planned", d.Paths[0])
	}
	if d.Schema != nil && !slices.Equal(d.Schema, t.Schema()) {
		return nil, sqlerr.InvalidSchema.New("the Delta table at %s has the columns %s, not %s",
			d.Paths[0], types.Struct(t.Schema()...), types.Struct(d.Schema...))
	}
	return t, nil
}

func (l *Log) open(ctx context.Context, options files.Options, zone string) (*Table, error) {
	version, byVersion := options[VersionOption]
	timestamp, byTime := options[TimestampOption]
	switch {
	case byVersion && byTime:
		return nil, sqlerr.InvalidOptions.New("the options `%s` and `%s` exclude each other", VersionOption, TimestampOption)
	case byVersion:
		number, err := strconv.ParseInt(version, 10, 64)
		if err != nil {
			return nil, sqlerr.InvalidOptions.New("option `%s` must be an integer, not %q", VersionOption, version)
		}
		return l.AtVersion(ctx, number)
	case byTime:
		location, err := datetime.LoadZone(cmp.Or(zone, "UTC"))
		if err != nil {
			return nil, err
		}
		micros, ok := datetime.ParseTimestamp(timestamp, datetime.NewZone(location), time.Now())
		if !ok {
			return nil, sqlerr.InvalidOptions.New("option `%s` must be a timestamp, not %q", TimestampOption, timestamp)
		}
		return l.AtTime(ctx, time.UnixMicro(micros))
	}
	return l.Latest(ctx)
}
