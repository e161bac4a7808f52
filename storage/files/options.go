package files

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Options are a format's options, keyed by the spelling that was given to [CheckOptions] as known.
type Options map[string]string

// FolderOptions returns the options that every format has, and that are taken out before it sees its own.
func FolderOptions() []string {
	return []string{"basePath", "maxRecordsPerFile", "partitionOverwriteMode", "pathGlobFilter", "recursiveFileLookup"}
}

// CheckOptions matches the given options to those that a format knows, ignoring case.
// An unknown option is an error that suggests a known one.
func CheckOptions(format string, given map[string]string, known ...string) (Options, error) {
	options := make(Options, len(given))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		if i < 0 {
			return nil, sqlerr.InvalidOptions.New("%s has no option `%s`%s", format, name, sqlerr.Suggest(name, slices.Concat(known, FolderOptions())))
		}
		if _, twice := options[known[i]]; twice {
			return nil, sqlerr.InvalidOptions.New("option `%s` is given twice", known[i])
		}
		options[known[i]] = given[name]
	}
	return options, nil
}

// Bool returns an option that is true or false in any case, or fallback if it was not given.
func (o Options) Bool(name string, fallback bool) (bool, error) {
	value, given := o[name]
	switch {
	case !given:
		return fallback, nil
	case strings.EqualFold(value, "true"):
		return true, nil
	case strings.EqualFold(value, "false"):
		return false, nil
	}
	return false, sqlerr.InvalidOptions.New("option `%s` must be true or false, not %q", name, value)
}
