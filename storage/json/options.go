package json

import (
	"maps"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/internal/textfile"
)

var (
	otherOptions = []string{
		"multiLine", "lineSep", "encoding", "charset", "compression", "mode", "columnNameOfCorruptRecord",
		"inferTimestamp", "dateFormat", "timestampFormat", "timestampNTZFormat", "timeZone",
	}
	refusedOptions = []string{"samplingRatio", "locale", "enableDateTimeParsingFallback", "singleVariantColumn", "useUnsafeRow"}
)

type options struct {
	*textfile.Options
	blank          jsonvalue.Inference // it has the settings, and has seen nothing
	style          jsonvalue.Style
	inferTimestamp bool
	framing        textfile.Framing
	multiLine      bool
	charset        encoding.Encoding
	mode           textfile.Mode
	corruptColumn  string
	times          timeformat.Options
}

func readOptions(d catalog.Descriptor) *options {
	o := &options{blank: jsonvalue.Inference{Syntax: jsonvalue.DefaultSyntax()}, style: jsonvalue.Style{OmitNullFields: true}}
	flags := jsonvalue.Flags(&o.blank, &o.style)
	names := slices.Sorted(maps.Keys(flags))
	o.Options = textfile.NewOptions("json", d.Options, slices.Concat(names, otherOptions), refusedOptions)
	for _, name := range names {
		*flags[name] = o.Flag(name, *flags[name])
	}
	o.inferTimestamp, o.multiLine = o.Flag("inferTimestamp", false), o.Flag("multiLine", false)
	o.framing, o.charset, o.mode, o.times = o.Framing(), o.Encoding(), o.Mode(), o.Times(d.TimeZone)
	o.corruptColumn = o.Text("columnNameOfCorruptRecord", "_corrupt_record")
	// Nothing marks where a record of several lines starts, so a fault can only be pinned on the whole file.
	o.framing.Whole = o.multiLine && o.mode != textfile.FailFast
	return o
}

func (o *options) newInference() (_ *jsonvalue.Inference, err error) {
	in := o.blank
	if o.inferTimestamp {
		in.Timestamps, err = o.times.Reader(types.Timestamp)
	}
	return &in, err
}

// checkSchema refuses the columns that JSON could not give back.
func checkSchema(schema types.Schema) error {
	for _, f := range schema {
		if !jsonvalue.Readable(f.Type) {
			return sqlerr.UnsupportedDataTypeForDatasource.New("JSON cannot hold column `%s` of type %s: the keys of a map must be strings", f.Name, f.Type)
		}
	}
	return nil
}
