package csv

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/internal/textfile"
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
	mode                               textfile.Mode
	modeStated, trimStated             bool
	corruptColumn                      string
	null, empty                        string
	nullStated                         bool
	floats                             csvfield.FloatWords
	times                              timeformat.Options
}

type optionReader struct{ *textfile.Options }

func parseOptions(given map[string]string, zone string) (*options, error) {
	r := optionReader{textfile.NewOptions("csv", given, slices.Concat(readOptions, writeOptions), refusedOptions)}
	checked, words := r.Options.Options, csvfield.DefaultFloatWords()
	o := &options{
		dialect: r.dialect(), encoding: r.Encoding(), mode: r.Mode(), times: r.Times(zone),
		header: r.choice("header"), inferSchema: r.choice("inferSchema"), enforceSchema: r.choice("enforceSchema"),
		preferDate:    r.choice("preferDate") != no,
		corruptColumn: r.Text("columnNameOfCorruptRecord", "_corrupt_record"),
		empty:         checked["emptyValue"],
		floats: csvfield.FloatWords{
			NaN:           r.Text("nanValue", words.NaN),
			Infinity:      r.Text("positiveInf", words.Infinity),
			MinusInfinity: r.Text("negativeInf", words.MinusInfinity),
		},
	}
	o.null, o.nullStated = checked["nullValue"]
	_, o.modeStated = checked["mode"]
	_, o.trimStated = checked["ignoreLeadingWhiteSpace"]
	return o, r.Err
}

func (r *optionReader) choice(name string) choice {
	switch {
	case r.Either(name) == "":
		return unstated
	case r.Flag(name, false):
		return yes
	}
	return no
}

func (r *optionReader) character(name, fallback string) byte {
	value := cmp.Or(r.Text(name, fallback), "\x00")
	if len(value) > 1 || isLineEnd(value[0]) {
		r.Reject(name, "one ASCII character other than a line end, or empty for none")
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
	if name := r.Either("sep", "delimiter"); name != "" {
		d.separator = csvfield.Separator(r.Text(name, ""))
		if d.separator == "" || strings.ContainsAny(d.separator, "\r\n") || d.quote != 0 && strings.IndexByte(d.separator, d.quote) >= 0 {
			r.Reject(name, `some text with no quote or line end, in which a backslash starts an escape such as \t`)
		}
	}
	if !slices.Contains([]string{"\n", "\r\n", "\r"}, r.Text("lineSep", "\n")) {
		r.Err = cmp.Or(r.Err, sqlerr.UnsupportedFeature.New("a `lineSep` other than \\n, \\r\\n and \\r is not supported"))
	}
	return d
}
