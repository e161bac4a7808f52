package structured

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// setters take the values of options, by name, and say what they expect of one that they refuse.
type setters map[string]func(value string) (expected string)

func text(target *string) func(string) string {
	return func(value string) string {
		*target = value
		return ""
	}
}

func flag(target *bool) func(string) string {
	return func(value string) string {
		if *target = strings.EqualFold(value, "true"); !*target && !strings.EqualFold(value, "false") {
			return "true or false"
		}
		return ""
	}
}

func character(target *string) func(string) string {
	return func(value string) string {
		if *target = strings.Trim(value, "\x00"); utf8.RuneCountInString(value) > 1 {
			return "one character, or none"
		}
		return ""
	}
}

// forFiles takes an option that means nothing for a single value, so that one map can serve files too.
func forFiles(string) string { return "" }

// commonOptions are those of both formats.
type commonOptions struct {
	times               timeformat.Options
	mode, corruptColumn string
}

// read sets the common options and a format's own from argument i, if the call has one.
func (o *commonOptions) read(c *function.Call, i int, own setters) error {
	o.mode, o.corruptColumn = "PERMISSIVE", "_corrupt_record"
	o.times = timeformat.Options{Location: c.Env.Location, Now: c.Env.Now}
	zone := ""
	maps.Copy(own, setters{
		"mode": text(&o.mode), "columnNameOfCorruptRecord": text(&o.corruptColumn), "timeZone": text(&zone),
		"dateFormat": text(&o.times.Date), "timestampFormat": text(&o.times.Timestamp), "timestampNTZFormat": text(&o.times.TimestampNTZ),
		"multiLine": forFiles, "samplingRatio": forFiles, "compression": forFiles,
	})
	if i >= len(c.Args) {
		return nil
	}
	err := own.apply(c, i)
	if err == nil && zone != "" {
		o.times.Location, err = datetime.LoadZone(zone)
	}
	return err
}

var optionsType = types.Map(types.String, types.String)

func (s setters) apply(c *function.Call, i int) error {
	given := c.Constant(i, optionsType)
	if given == nil {
		return sqlerr.InvalidOptions.New("the options of `%s` must be a constant map of strings to strings", c.Name)
	}
	known, span, entries := slices.Collect(maps.Keys(s)), given.Spans()[0], given.Elements().Fields()
	for j := int(span.Start); j < int(span.End()); j++ {
		name := entries[0].Text(j)
		at := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		if at < 0 {
			return sqlerr.InvalidOptions.New("`%s` has no option `%s`%s", c.Name, name, sqlerr.Suggest(name, known))
		}
		if entries[1].IsNull(j) {
			continue
		}
		if expected := s[known[at]](entries[1].Text(j)); expected != "" {
			return sqlerr.InvalidOptions.New("option `%s` must be %s, not %q", name, expected, entries[1].Text(j))
		}
	}
	return nil
}
