package csv

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

var (
	readOptions = []string{
		"sep", "delimiter", "quote", "escape", "comment", "multiLine", "lineSep", "encoding", "charset",
		"header", "inferSchema", "enforceSchema", "preferDate", "mode", "columnNameOfCorruptRecord",
		"ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace", "nullValue", "emptyValue",
		"nanValue", "positiveInf", "negativeInf", "dateFormat", "timestampFormat", "timestampNTZFormat", "timeZone",
	}
	// writeOptions do nothing to a reader, here or in Spark.
	writeOptions   = []string{"compression", "quoteAll", "escapeQuotes"}
	refusedOptions = []string{
		"charToEscapeQuoteEscaping", "unescapedQuoteHandling", "samplingRatio", "prefersDecimal", "locale",
		"maxColumns", "maxCharsPerColumn", "enableDateTimeParsingFallback", "ignoreCorruptFiles", "ignoreMissingFiles",
		"pathGlobFilter", "recursiveFileLookup", "modifiedBefore", "modifiedAfter", "basePath",
	}
)

// choice is a boolean option for which being left out differs from both of its values.
type choice uint8

const (
	unstated choice = iota
	yes
	no
)

// mode says what becomes of a malformed record.
type mode uint8

const (
	failFast mode = iota
	permissive
	dropMalformed
)

// dialect says how text divides into records and fields.
type dialect struct {
	separator                 string // empty until it is detected
	quote, escape, comment    byte   // zero for none
	multiLine                 bool
	trimLeading, trimTrailing bool
}

type options struct {
	dialect
	encoding                           encoding.Encoding // nil for UTF-8
	header, inferSchema, enforceSchema choice
	preferDate                         bool
	mode                               mode
	modeStated, trimStated             bool
	corruptColumn                      string
	null, empty                        string
	nullStated                         bool
	floats                             csvfield.FloatWords
	times                              timeformat.Options
}

// optionReader keeps the first fault in the options that it is asked for.
type optionReader struct {
	files.Options
	err error
}

func parseOptions(given map[string]string, zone string) (*options, error) {
	checked, err := files.CheckOptions("csv", given, slices.Concat(readOptions, writeOptions, refusedOptions)...)
	if err != nil {
		return nil, err
	}
	for _, name := range refusedOptions {
		if _, stated := checked[name]; stated {
			return nil, sqlerr.UnsupportedFeature.New("the CSV option `%s` is not supported", name)
		}
	}
	r, words := optionReader{Options: checked}, csvfield.DefaultFloatWords()
	o := &options{
		dialect: r.dialect(), encoding: r.encoding(), mode: r.mode(), times: r.times(zone),
		header: r.choice("header"), inferSchema: r.choice("inferSchema"), enforceSchema: r.choice("enforceSchema"),
		preferDate:    r.choice("preferDate") != no,
		corruptColumn: r.text("columnNameOfCorruptRecord", "_corrupt_record"),
		empty:         checked["emptyValue"],
		floats: csvfield.FloatWords{
			NaN:           r.text("nanValue", words.NaN),
			Infinity:      r.text("positiveInf", words.Infinity),
			MinusInfinity: r.text("negativeInf", words.MinusInfinity),
		},
	}
	o.null, o.nullStated = checked["nullValue"]
	_, o.modeStated = checked["mode"]
	_, o.trimStated = checked["ignoreLeadingWhiteSpace"]
	return o, r.err
}

func (r *optionReader) reject(name, expected string) {
	r.err = cmp.Or(r.err, sqlerr.InvalidOptions.New("option `%s` must be %s, not %q", name, expected, r.Options[name]))
}

func (r *optionReader) text(name, fallback string) string {
	if value, stated := r.Options[name]; stated {
		return value
	}
	return fallback
}

// either returns the first of an option's two names that is stated, or "".
func (r *optionReader) either(names ...string) string {
	for _, name := range names {
		if _, stated := r.Options[name]; stated {
			return name
		}
	}
	return ""
}

func (r *optionReader) choice(name string) choice {
	value, err := r.Bool(name, false)
	r.err = cmp.Or(r.err, err)
	switch {
	case r.either(name) == "":
		return unstated
	case value:
		return yes
	}
	return no
}

func (r *optionReader) character(name, fallback string) byte {
	value := cmp.Or(r.text(name, fallback), "\x00")
	if len(value) > 1 || isLineEnd(value[0]) {
		r.reject(name, "one ASCII character other than a line end, or empty for none")
	}
	return value[0]
}

func (r *optionReader) dialect() dialect {
	d := dialect{
		quote: r.character("quote", `"`), escape: r.character("escape", ""), comment: r.character("comment", ""),
		multiLine:   r.choice("multiLine") != no,
		trimLeading: r.choice("ignoreLeadingWhiteSpace") == yes, trimTrailing: r.choice("ignoreTrailingWhiteSpace") == yes,
	}
	if d.escape == d.quote {
		d.escape = 0 // a doubled quote is always understood
	}
	if name := r.either("sep", "delimiter"); name != "" {
		d.separator = csvfield.Separator(r.Options[name])
		if d.separator == "" || strings.ContainsAny(d.separator, "\r\n") || d.quote != 0 && strings.IndexByte(d.separator, d.quote) >= 0 {
			r.reject(name, `some text with no quote or line end, in which a backslash starts an escape such as \t`)
		}
	}
	if !slices.Contains([]string{"\n", "\r\n", "\r"}, r.text("lineSep", "\n")) {
		r.err = cmp.Or(r.err, sqlerr.UnsupportedFeature.New("a `lineSep` other than \\n, \\r\\n and \\r is not supported"))
	}
	return d
}

func (r *optionReader) encoding() encoding.Encoding {
	name := r.either("encoding", "charset")
	if name == "" || strings.EqualFold(r.Options[name], "utf8") {
		return nil
	}
	e, err := ianaindex.IANA.Encoding(r.Options[name])
	if err != nil || e == nil {
		r.reject(name, "a character set such as UTF-8, UTF-16LE, ISO-8859-1 or windows-1252")
	}
	if e == unicode.UTF8 {
		return nil
	}
	return e
}

func (r *optionReader) mode() mode {
	switch strings.ToUpper(r.text("mode", "FAILFAST")) {
	case "PERMISSIVE":
		return permissive
	case "DROPMALFORMED":
		return dropMalformed
	case "FAILFAST":
	default:
		r.reject("mode", "FAILFAST, PERMISSIVE or DROPMALFORMED")
	}
	return failFast
}

func (r *optionReader) times(zone string) timeformat.Options {
	location, err := datetime.LoadZone(r.text("timeZone", zone))
	if err != nil {
		r.reject("timeZone", "a zone such as Europe/Paris, or an offset such as +05:45")
	}
	return timeformat.Options{
		Location: location, Now: time.Now(),
		Date: r.Options["dateFormat"], Timestamp: r.Options["timestampFormat"], TimestampNTZ: r.Options["timestampNTZFormat"],
	}
}
