package delta

import (
	"context"
	"slices"
	"strconv"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/partition"
)

// mergedBytes is the size up to which OPTIMIZE merges files.
const mergedBytes = 128 << 20

// Numbered implements [catalog.Rewritable]. A part is a file.
func (t *Table) Numbered() catalog.Table {
	source := t.log.source(t.snapshot.definition, t.snapshot.files)
	source.Layout.Partition = append(slices.Clip(source.Layout.Partition), len(source.Schema))
	source.Schema = append(slices.Clip(source.Schema), types.Field{Name: "file", Type: types.Int})
	for i := range source.Files {
		f := &source.Files[i]
		f.Values = append(slices.Clip(f.Values), vector.Of(types.Int, int32(i)))
	}
	return partition.NewTable(source)
}

var operations = map[catalog.RewriteKind]string{catalog.Delete: "DELETE", catalog.Update: "UPDATE", catalog.Optimize: "OPTIMIZE"}

// BeginRewrite implements [catalog.Rewritable].
func (t *Table) BeginRewrite(_ context.Context, r catalog.Rewrite) (catalog.Table, catalog.Write, error) {
	tx, err := t.begin(operations[r.Kind])
	if err != nil {
		return nil, nil, err
	}
	w, err := newWrite(tx, catalog.WriteMode{})
	if err != nil {
		return nil, nil, err
	}
	var reread []*dataFile
	for i, f := range t.snapshot.files {
		matches, touched := r.Matches[i]
		if r.Matches != nil && !touched {
			continue
		}
		if tx.removed = append(tx.removed, f); r.Kind != catalog.Delete || touched && matches != f.rows() {
			reread = append(reread, f)
		}
	}
	if r.Kind == catalog.Optimize {
		return t.compact(w, reread), w, nil
	}
	tx.dependsOn = everyFile
	return partition.NewTable(t.log.source(t.snapshot.definition, reread)), w, t.snapshot.checkRemovable(reread != nil)
}

// compact makes w replace those of the candidates that are worth it, and returns their rows.
func (t *Table) compact(w *write, candidates []*dataFile) catalog.Table {
	d := t.snapshot.definition
	bins := packBins(candidates)
	w.tx.removed, w.tx.rearranges = slices.Concat(bins...), true
	rows := &binned{schema: d.schema}
	for _, bin := range bins {
		rows.bins = append(rows.bins, partition.NewTable(t.log.source(d, bin)))
	}
	if d.layout.SortBy == nil && !slices.ContainsFunc(w.tx.removed, (*dataFile).lacksBucket) {
		w.layout = catalog.Layout{} // each bin is of one partition and bucket already
	}
	return rows
}

// packBins groups small files of one partition and bucket. A file that is alone stays as it is,
// unless it has yet to be divided into buckets.
func packBins(candidates []*dataFile) (bins [][]*dataFile) {
	type openBin struct {
		index int
		bytes int64
	}
	open := map[string]*openBin{}
	for _, f := range candidates {
		if f.Size > mergedBytes/2 && !f.lacksBucket() {
			continue
		}
		key := strconv.Itoa(f.bucket) + partitionKey(f.partition)
		if bin := open[key]; bin == nil || bin.bytes+f.Size > mergedBytes {
			open[key], bins = &openBin{index: len(bins)}, append(bins, nil)
		}
		bin := open[key]
		bins[bin.index], bin.bytes = append(bins[bin.index], f), bin.bytes+f.Size
	}
	return slices.DeleteFunc(bins, func(bin []*dataFile) bool { return len(bin) == 1 && !bin[0].lacksBucket() })
}

// binned is a table with one split for each bin, so that one task writes all of a bin.
type binned struct {
	schema types.Schema
	bins   []*partition.Table
}

func (b *binned) Schema() types.Schema { return b.schema }

func (b *binned) Splits(context.Context, []catalog.Predicate) ([]catalog.Split, error) {
	splits := make([]catalog.Split, len(b.bins))
	for i := range splits {
		splits[i].Index = i
	}
	return splits, nil
}

func (b *binned) NewReader(options catalog.ReadOptions) catalog.Reader {
	return &binReader{bins: b.bins, options: options}
}

// binReader reads one split of a bin after another.
type binReader struct {
	catalog.Reader // of the open bin, if any
	bins           []*partition.Table
	options        catalog.ReadOptions
	pending        []catalog.Split
	inSplit        bool
}

func (r *binReader) Open(ctx context.Context, split catalog.Split) (err error) {
	if err := r.Close(); err != nil {
		return err
	}
	r.Reader, r.inSplit = r.bins[split.Index].NewReader(r.options), false
	r.pending, err = r.bins[split.Index].Splits(ctx, nil)
	return err
}

func (r *binReader) Next(ctx context.Context) (int, error) {
	for {
		if r.inSplit {
			if rows, err := r.Reader.Next(ctx); rows > 0 || err != nil {
				return rows, err
			}
		}
		if r.inSplit = len(r.pending) > 0; !r.inSplit {
			return 0, nil
		}
		if err := r.Reader.Open(ctx, r.pending[0]); err != nil {
			return 0, err
		}
		r.pending = r.pending[1:]
	}
}

func (r *binReader) Close() error {
	reader := r.Reader
	if r.Reader = nil; reader == nil {
		return nil
	}
	return reader.Close()
}
