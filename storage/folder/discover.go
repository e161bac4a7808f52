package folder

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/partition"
)

// partitionsIn returns the partition directories among some names.
func partitionsIn(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !files.IsPartition(name) })
}

func splitPath(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// below returns the directories between base and a file, and whether the file is within base.
func below(base, file string) ([]string, bool) {
	baseScheme, base := absolute(base)
	scheme, folder := absolute(files.Dir(file))
	relative, err := filepath.Rel(base, folder)
	return splitPath(relative), err == nil && scheme == baseScheme && filepath.IsLocal(relative)
}

func absolute(location string) (scheme, path string) {
	if scheme, path = files.CutScheme(files.Join(location)); scheme != "" {
		return scheme, "/" + path
	}
	if full, err := filepath.Abs(path); err == nil {
		return "", full
	}
	return "", path
}

// discover returns the partition columns of files whose Below has only partition directories, and
// each file with its values. A column that is declared has that name and type.
func discover(found []files.Found, d catalog.Descriptor) (types.Schema, []partition.File, error) {
	codec, err := partition.NewCodec(d.TimeZone)
	if err != nil {
		return nil, nil, err
	}
	columns, texts, err := readDirectories(found, partition.Columns(d.Schema, d.Layout.Partition))
	if err != nil {
		return nil, nil, err
	}
	for i, column := range columns {
		if declared := d.Schema.Index(column.Name); declared >= 0 {
			columns[i] = d.Schema[declared]
		} else {
			columns[i].Type = inferType(texts[i], codec)
		}
	}
	list := make([]partition.File, len(found))
	for row, f := range found {
		list[row] = partition.File{File: f.File, Bucket: partition.NoBucket, Rows: catalog.Unknown}
		if d.Layout.Buckets > 0 {
			list[row].Bucket = partition.BucketOf(filepath.Base(f.Path))
		}
		for i, column := range columns {
			var value *vector.Vector
			if text := texts[i][row]; row > 0 && text == texts[i][row-1] {
				value = list[row-1].Values[i]
			} else if value = parseValue(text, column.Type, codec); value == nil {
				return nil, nil, sqlerr.InvalidPartitionValue.New("%q is no %s, as the partition column `%s` is: %s",
					text, column.Type, column.Name, files.Dir(f.Path))
			}
			list[row].Values = append(list[row].Values, value)
		}
	}
	return columns, list, nil
}

// readDirectories returns the columns, which are those that the first file has unless some are
// declared, and for each its text in every file.
func readDirectories(found []files.Found, columns types.Schema) (types.Schema, [][]string, error) {
	origin := "the table"
	if len(columns) == 0 && len(found) > 0 {
		origin = found[0].Path
		for _, directory := range found[0].Below {
			name, _ := partition.CutDirectory(directory)
			if columns.Index(name) >= 0 {
				return nil, nil, sqlerr.ColumnAlreadyExists.New("two directories of %s name the column `%s`", origin, name)
			}
			columns = append(columns, types.Field{Name: name})
		}
	}
	texts, want := make([][]string, len(columns)), columns.Names()
	for _, f := range found {
		names, values := make([]string, len(f.Below)), make([]string, len(f.Below))
		for i, directory := range f.Below {
			names[i], values[i] = partition.CutDirectory(directory)
		}
		if !slices.EqualFunc(names, want, strings.EqualFold) {
			return nil, nil, sqlerr.ConflictingPartitionColumnNames.New(
				"%s is partitioned by (%s), but %s by (%s); pathGlobFilter or recursiveFileLookup can read such a folder",
				f.Path, strings.Join(names, ", "), origin, strings.Join(want, ", "))
		}
		for i, value := range values {
			texts[i] = append(texts[i], value)
		}
	}
	return columns, texts, nil
}

// parseValue returns nil if a directory's text is not of the type.
func parseValue(text string, t types.Type, codec partition.Codec) *vector.Vector {
	if text == partition.NullName || text == "" && t != types.String {
		return vector.Null(t)
	}
	if value, ok := codec.Parse(text, t); ok {
		return value
	}
	return nil
}

var (
	wholeNumber = regexp.MustCompile(`^[-+]?0*(\d{1,38})$`)
	fraction    = regexp.MustCompile(`^[-+]?((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|NaN|Infinity)$`)
	date        = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	timestamp   = regexp.MustCompile(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d)?$`)
)

// inferType returns the type of a partition column by Spark's rules.
func inferType(texts []string, codec partition.Codec) types.Type {
	widest := types.Null
	for _, text := range slices.Compact(slices.Clone(texts)) {
		t := typeOf(text, codec)
		common, ok := types.CommonUnparsed(widest, t)
		// A double cannot hold every BIGINT or DECIMAL.
		loses := func(t types.Type) bool {
			return common == types.Double && t.IsNumeric() && t != types.Int && t != types.Double
		}
		if !ok || t == types.String || loses(t) || loses(widest) {
			return types.String
		}
		widest = common
	}
	return widest
}

func typeOf(text string, codec partition.Codec) types.Type {
	var candidates []types.Type
	switch digits := wholeNumber.FindStringSubmatch(text); {
	case text == partition.NullName:
		return types.Null
	case digits != nil:
		candidates = []types.Type{types.Int, types.BigInt, types.Decimal(len(digits[1]), 0)}
	case fraction.MatchString(text):
		candidates = []types.Type{types.Double}
	case date.MatchString(text):
		candidates = []types.Type{types.Date}
	case timestamp.MatchString(text):
		candidates = []types.Type{types.Timestamp}
	}
	for _, t := range candidates {
		if _, ok := codec.Parse(text, t); ok {
			return t
		}
	}
	return types.String
}
