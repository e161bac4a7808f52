package delta

import (
	"context"
	"io/fs"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/parquet"
	"github.com/glintsql/glint/storage/partition"
)

// sampledFiles is how many files are opened to estimate what the log does not record.
const sampledFiles = 16

// source describes the rows of some of a definition's files.
func (l *Log) source(d *definition, list []*dataFile) partition.Source {
	schema := partition.DataSchema(d.schema, d.layout)
	source := partition.Source{
		Schema: d.schema, Layout: d.layout, Files: make([]partition.File, len(list)),
		Open: func(ctx context.Context, list []files.File) (catalog.Table, error) {
			return parquet.Open(ctx, list, nil, schema, l.cache.Footers)
		},
	}
	for i, f := range list {
		source.Files[i] = partition.File{
			File:   files.File{Path: f.location, Size: f.Size, System: unchanging{l.system}},
			Values: f.partition, Bucket: f.bucket, Rows: f.rows(), Stats: f.columnStats,
		}
	}
	return source
}

// unchanging shows no modification times. A table's files never change, and a copy of them has other times than its log.
type unchanging struct{ files.FileSystem }

func (u unchanging) Stat(ctx context.Context, path string) (fs.FileInfo, error) {
	info, err := u.FileSystem.Stat(ctx, path)
	return timeless{info}, err
}

type timeless struct{ fs.FileInfo }

func (timeless) ModTime() time.Time { return time.Time{} }

// Splits implements [catalog.Table].
func (t *Table) Splits(ctx context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	return t.rows().Splits(ctx, predicates)
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	return t.rows().NewReader(options)
}

// Layout implements [catalog.Bucketed]. It has no buckets while a file of another engine's is in the table.
func (t *Table) Layout() catalog.Layout { return t.rows().Layout() }

// Bucket implements [catalog.Bucketed].
func (t *Table) Bucket(split catalog.Split) int { return t.rows().Bucket(split) }

// MetadataType implements [catalog.Annotated].
func (t *Table) MetadataType() types.Type { return t.rows().MetadataType() }

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() int64 { return t.rows().RowCount() }

// ColumnStats implements [catalog.Measured].
func (t *Table) ColumnStats(column int) catalog.ColumnStats {
	stats, _ := t.snapshot.estimates.Load(column)
	if stats == nil {
		stats = t.estimate(column)
		t.snapshot.estimates.Store(column, stats)
	}
	return stats.(catalog.ColumnStats)
}

// estimate adds to the log's statistics the number of different values in a sample of the files.
func (t *Table) estimate(column int) catalog.ColumnStats {
	stats, s := t.rows().ColumnStats(column), t.snapshot
	if stats.Distinct != catalog.Unknown || len(s.files) == 0 || column == len(s.schema) {
		return stats
	}
	sample, position := t.sample(), partition.DataSchema(s.schema, s.layout).Index(s.schema[column].Name)
	if sample == nil || sample.RowCount() == 0 {
		return stats
	}
	sampled := sample.ColumnStats(position)
	if len(s.files) <= sampledFiles {
		return sampled
	}
	// Values that seldom repeat grow in number with the rows, as far as their range lets them.
	if stats.Distinct = sampled.Distinct; sampled.Distinct > sample.RowCount()/8 {
		stats.Distinct = int64(float64(sampled.Distinct) * float64(t.RowCount()) / float64(sample.RowCount()))
		if stats.Min != nil && stats.Max != nil && stats.Min.Layout().IsInteger() && stats.Max.Layout().IsInteger() {
			if span := stats.Max.Int64(0) - stats.Min.Int64(0); 0 <= span && span < stats.Distinct {
				stats.Distinct = span + 1
			}
		}
	}
	return stats
}

// openSample opens files from all over the table. It returns nil if it cannot, and leaves the error to a scan.
func (t *Table) openSample() catalog.Measured {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	all := t.snapshot.files
	chosen := make([]*dataFile, min(len(all), sampledFiles))
	for i := range chosen {
		chosen[i] = all[i*len(all)/len(chosen)]
	}
	source, list := t.log.source(t.snapshot.definition, chosen), make([]files.File, len(chosen))
	for i, f := range source.Files {
		list[i] = f.File
	}
	sample, err := source.Open(ctx, list)
	if err != nil {
		return nil
	}
	return sample.(catalog.Measured)
}
