package folder

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// options are those of [files.FolderOptions].
type options struct {
	basePath   string
	recursive  bool
	keep       func(name string) bool // nil for every file
	maxRecords int64
	// others are left for the format.
	others map[string]string
}

func parseOptions(given map[string]string) (o options, err error) {
	known, own := files.FolderOptions(), map[string]string{}
	o.others = map[string]string{}
	for name, value := range given {
		if slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, name) }) {
			own[name] = value
		} else {
			o.others[name] = value
		}
	}
	checked, err := files.CheckOptions("a folder", own, known...)
	if err != nil {
		return o, err
	}
	o.basePath = checked["basePath"]
	// INSERT acts on this one, since other overwrites are never dynamic.
	if mode, ok := checked["partitionOverwriteMode"]; ok && !strings.EqualFold(mode, "static") && !strings.EqualFold(mode, "dynamic") {
		return o, sqlerr.InvalidOptions.New("option `partitionOverwriteMode` must be static or dynamic, not %q", mode)
	}
	if text, ok := checked["maxRecordsPerFile"]; ok {
		if o.maxRecords, err = strconv.ParseInt(text, 10, 64); err != nil {
			return o, sqlerr.InvalidOptions.New("option `maxRecordsPerFile` must be a whole number, not %q", text)
		}
	}
	if pattern, ok := checked["pathGlobFilter"]; ok {
		if o.keep, err = files.NameFilter(pattern); err != nil {
			return o, err
		}
	}
	o.recursive, err = checked.Bool("recursiveFileLookup", false)
	return o, err
}
