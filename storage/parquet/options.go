package parquet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/parquet/internal/codec"
)

// These options also apply to one column, when "#" and its path follow the name.
const (
	dictionaryOption  = "parquet.enable.dictionary"
	deltaOption       = "parquet.enable.delta"
	bloomOption       = "parquet.bloom.filter.enabled"
	bloomValuesOption = "parquet.bloom.filter.expected.ndv"
	bloomErrorOption  = "parquet.bloom.filter.fpp"
)

var columnOptions = []string{dictionaryOption, deltaOption, bloomOption, bloomValuesOption, bloomErrorOption}

// settings are a table's options. Reading and writing accept the same ones, because a table keeps one set.
type settings struct {
	given       files.Options
	mergeSchema bool
	codec       codec.Codec
	// A page is a whole number of the engine's batches, so that a reader seldom joins two, and its
	// values fit the processor's cache. A row group is one split.
	pageRows, pageBytes   int
	groupRows, groupBytes int
	dictionaryBytes       int
	bloomBytes            int
}

// columnSettings are the options of writing one leaf.
type columnSettings struct {
	dictionary, delta, bloom bool
	bloomValues              int // zero to count them
	bloomError               float64
}

func parseSettings(options map[string]string) (*settings, error) {
	s := &settings{pageRows: 16 << 10, pageBytes: 1 << 20, groupRows: splitRows, groupBytes: 64 << 20, dictionaryBytes: 1 << 20, bloomBytes: 1 << 20}
	sizes := map[string]*int{
		"parquet.page.row.count.limit": &s.pageRows, "parquet.page.size": &s.pageBytes,
		"parquet.block.row.count.limit": &s.groupRows, "parquet.block.size": &s.groupBytes,
		"parquet.dictionary.page.size": &s.dictionaryBytes, "parquet.bloom.filter.max.bytes": &s.bloomBytes,
	}
	sizeNames := slices.Sorted(maps.Keys(sizes))
	known := slices.Concat([]string{"mergeSchema", "compression", "parquet.compression"}, sizeNames, columnOptions)
	for name := range options {
		if general, _, ok := strings.Cut(strings.ToLower(name), "#"); ok && slices.Contains(columnOptions, general) {
			known = append(known, strings.ToLower(name))
		}
	}
	var err error
	if s.given, err = files.CheckOptions("parquet", options, known...); err != nil {
		return nil, err
	}
	for _, name := range sizeNames {
		if *sizes[name], err = s.count(name, *sizes[name]); err != nil {
			return nil, err
		}
	}
	s.mergeSchema, err = s.given.Bool("mergeSchema", true)
	return s, err
}

func (s *settings) count(name string, fallback int) (int, error) {
	text, given := s.given[name]
	if !given {
		return fallback, nil
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, sqlerr.InvalidOptions.New("option `%s` must be a whole number from 1 to %d, not %q", name, math.MaxInt32, text)
	}
	return int(n), nil
}

func (s *settings) chooseCodec() error {
	name := cmp.Or(s.given["compression"], s.given["parquet.compression"], "snappy")
	var known bool
	if s.codec, known = codec.ByName[strings.ToLower(name)]; !known {
		return sqlerr.CodecNotAvailable.New("Parquet cannot be written with the codec `%s`; use one of %s",
			name, strings.Join(slices.Sorted(maps.Keys(codec.ByName)), ", "))
	}
	return nil
}

// forColumns returns the settings of the leaves with the given paths, which are in lower case.
func (s *settings) forColumns(paths []string) ([]columnSettings, error) {
	for _, name := range slices.Sorted(maps.Keys(s.given)) {
		if _, path, ok := strings.Cut(name, "#"); ok && !slices.Contains(paths, path) {
			return nil, sqlerr.InvalidOptions.New("option `%s` names no column of the file%s", name, sqlerr.Suggest(path, paths))
		}
	}
	all := make([]columnSettings, len(paths))
	for i, path := range paths {
		var err error
		if all[i], err = s.forColumn(path); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *settings) forColumn(path string) (c columnSettings, err error) {
	nearest := func(name string) string {
		if _, given := s.given[name+"#"+path]; given {
			return name + "#" + path
		}
		return name
	}
	if c.dictionary, err = s.given.Bool(nearest(dictionaryOption), true); err != nil {
		return c, err
	}
	if c.delta, err = s.given.Bool(nearest(deltaOption), true); err != nil {
		return c, err
	}
	if c.bloomValues, err = s.count(nearest(bloomValuesOption), 0); err != nil {
		return c, err
	}
	if c.bloom, err = s.given.Bool(nearest(bloomOption), c.bloomValues > 0); err != nil {
		return c, err
	}
	name := nearest(bloomErrorOption)
	if c.bloomError, err = strconv.ParseFloat(cmp.Or(s.given[name], "0.01"), 64); err == nil && 0 < c.bloomError && c.bloomError < 1 {
		return c, nil
	}
	return c, sqlerr.InvalidOptions.New("option `%s` must be a number between 0 and 1, not %q", name, s.given[name])
}
