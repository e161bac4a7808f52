package textfile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// Mode says what becomes of a malformed record.
type Mode uint8

// The modes.
const (
	FailFast Mode = iota
	Permissive
	DropMalformed
)

// Options reads a format's options, and keeps the first fault in those that it is asked for.
type Options struct {
	files.Options
	Err error
}

// NewOptions is like [files.CheckOptions], and also refuses by name the options that Spark has and Glint lacks.
func NewOptions(format string, given map[string]string, known, refused []string) *Options {
	checked, err := files.CheckOptions(format, given, slices.Concat(known, refused)...)
	for _, name := range refused {
		if _, stated := checked[name]; stated && err == nil {
			err = sqlerr.UnsupportedFeature.New("the %s option `%s` is not supported", format, name)
		}
	}
	return &Options{checked, err}
}

// Flag returns an option that is true or false, or fallback if it is not stated.
func (r *Options) Flag(name string, fallback bool) bool {
	value, err := r.Bool(name, fallback)
	r.Err = cmp.Or(r.Err, err)
	return value
}

// Reject notes that an option is not what is expected.
func (r *Options) Reject(name, expected string) {
	r.Err = cmp.Or(r.Err, sqlerr.InvalidOptions.New("option `%s` must be %s, not %q", name, expected, r.Options[name]))
}

// Text returns an option, or fallback if it is not stated.
func (r *Options) Text(name, fallback string) string {
	if value, stated := r.Options[name]; stated {
		return value
	}
	return fallback
}

// Either returns the first of an option's two names that is stated, or "".
func (r *Options) Either(names ...string) string {
	for _, name := range names {
		if _, stated := r.Options[name]; stated {
			return name
		}
	}
	return ""
}

// Encoding returns the stated character set, or nil for UTF-8.
func (r *Options) Encoding() encoding.Encoding {
	name := r.Either("encoding", "charset")
	if name == "" || strings.EqualFold(r.Options[name], "utf8") {
		return nil
	}
	e, err := ianaindex.IANA.Encoding(r.Options[name])
	if err != nil || e == nil {
		r.Reject(name, "a character set such as UTF-8, UTF-16LE, ISO-8859-1 or windows-1252")
	}
	if e == unicode.UTF8 {
		return nil
	}
	return e
}

// Mode returns the option mode.
func (r *Options) Mode() Mode {
	switch strings.ToUpper(r.Text("mode", "FAILFAST")) {
	case "PERMISSIVE":
		return Permissive
	case "DROPMALFORMED":
		return DropMalformed
	case "FAILFAST":
	default:
		r.Reject("mode", "FAILFAST, PERMISSIVE or DROPMALFORMED")
	}
	return FailFast
}

// Times returns the options on dates and times. The zone is that of the session, or empty for UTC.
func (r *Options) Times(zone string) timeformat.Options {
	location, err := datetime.LoadZone(r.Text("timeZone", cmp.Or(zone, "UTC")))
	if err != nil {
		r.Reject("timeZone", "a zone such as Europe/Paris, or an offset such as +05:45")
	}
	return timeformat.Options{
		Location: location, Now: time.Now(),
		Date: r.Options["dateFormat"], Timestamp: r.Options["timestampFormat"], TimestampNTZ: r.Options["timestampNTZFormat"],
	}
}
