package delta

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/partition"
)

// Tags of a file. Other engines ignore them.
const (
	// bucketTag is the file's bucket, a slash, and the bucketing that it was written under.
	bucketTag = "glint.bucket"
	// emptyTag and a column's name mark a partition value as the empty string, which the protocol takes for NULL.
	emptyTag = "glint.empty."
)

// dataFile is an add action, understood under one definition.
type dataFile struct {
	*addFile
	location   string
	definition *definition
	partition  []*vector.Vector // one row for each partition column
	bucket     int
	stats      fileStats
	pin        fs.FileInfo // see [files.Retiring]
}

func (d *definition) newDataFile(add *addFile, location string) (*dataFile, error) {
	f := &dataFile{addFile: add, location: location, definition: d, bucket: partition.NoBucket}
	for i, position := range d.layout.Partition {
		column, value := d.schema[position], vector.Null(d.schema[position].Type)
		text, ok := add.PartitionValues[d.logged.PartitionColumns[i]]
		if _, empty := add.Tags[emptyTag+column.Name]; text != nil && (*text != "" || empty) {
			value = parseValue(column.Type, *text)
		} else if !ok && len(add.PartitionValues) >= len(d.layout.Partition) {
			value = nil // some writers leave out a NULL, but this one has another key in its place
		}
		if value == nil {
			return nil, fmt.Errorf("the file %s has no %s for the partition column `%s`", add.Path, column.Type, column.Name)
		}
		f.partition = append(f.partition, value)
	}
	number, scheme, _ := strings.Cut(add.Tags[bucketTag], "/")
	if bucket, err := strconv.Atoi(number); err == nil && 0 <= bucket && bucket < d.layout.Buckets && scheme == d.bucketScheme() {
		f.bucket = bucket
	}
	return f, nil
}

// lacksBucket reports whether the table has buckets, and the file's writer did not heed them.
func (f *dataFile) lacksBucket() bool {
	return f.definition.layout.Buckets > 0 && f.bucket == partition.NoBucket
}

// bucketScheme changes with all that decides a row's bucket.
func (d *definition) bucketScheme() string {
	scheme := strconv.Itoa(d.layout.Buckets)
	for _, position := range d.layout.BucketBy {
		scheme += "," + d.schema[position].Name + ":" + d.schema[position].Type.String()
	}
	return scheme
}

// place records a new file's partition and bucket.
func (d *definition) place(add *addFile, values []*vector.Vector, bucket int) error {
	add.PartitionValues, add.Tags = map[string]*string{}, map[string]string{}
	for i, name := range d.logged.PartitionColumns {
		if add.PartitionValues[name] = nil; values[i].IsNull(0) {
			continue
		}
		text := formatValue(values[i])
		if !utf8.ValidString(text) {
			return sqlerr.InvalidUTF8String.New("the partition column `%s` cannot hold %q: a Delta log takes only UTF-8", name, text)
		}
		if add.PartitionValues[name] = &text; text == "" {
			add.Tags[emptyTag+d.schema[d.layout.Partition[i]].Name] = "true"
		}
	}
	if d.layout.Buckets > 0 {
		add.Tags[bucketTag] = strconv.Itoa(bucket) + "/" + d.bucketScheme()
	}
	return nil
}

// partitionKey is equal for the files of one partition, however their writers spelled it.
func partitionKey(values []*vector.Vector) string {
	var key []byte
	for _, value := range values {
		if key = append(key, '/'); !value.IsNull(0) {
			key = strconv.AppendQuote(key, formatValue(value))
		}
	}
	return string(key)
}

// isIn reports whether the file's partition meets all the predicates, which are on partition columns.
func (f *dataFile) isIn(predicates []catalog.Predicate) bool {
	return !slices.ContainsFunc(predicates, func(p catalog.Predicate) bool {
		return !partition.Holds(p, f.partition[slices.Index(f.definition.layout.Partition, p.Column)])
	})
}
