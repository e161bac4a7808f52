package delta

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// From these versions on, a protocol lists its features by name.
const (
	featuresReaderVersion = 3
	featuresWriterVersion = 7
)

const (
	appendOnlyProperty         = "delta.appendOnly"
	changeFeedProperty         = "delta.enableChangeDataFeed"
	checkpointIntervalProperty = "delta.checkpointInterval"
	retentionProperty          = "delta.deletedFileRetentionDuration"
	indexedColumnsProperty     = "delta.dataSkippingNumIndexedCols"
	timestampNTZFeature        = "timestampNtz"
)

// protocol says what a client must know to read or write a table.
type protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	MinWriterVersion int      `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// legacyFeatures are those that each writer version before featuresWriterVersion adds.
var legacyFeatures = [featuresWriterVersion][]string{
	2: {"appendOnly", "invariants"}, 3: {"checkConstraints"}, 4: {"changeDataFeed", "generatedColumns"},
	5: {"columnMapping"}, 6: {"identityColumns"},
}

// A feature tells whether a table uses it in a way that Glint cannot follow. One that is not listed
// here is refused whenever the protocol names it.
type feature func(*snapshot) bool

func followed(*snapshot) bool { return false }

func notedOnColumn(prefix string) feature {
	return func(s *snapshot) bool { return hasMetadata(&s.root, prefix) }
}

var readerFeatures = map[string]feature{
	timestampNTZFeature:   followed,
	"vacuumProtocolCheck": followed,
	"variantType":         followed, // a column of the type is refused
	"variantType-preview": followed,
	"typeWidening":        notedOnColumn("delta.typeChanges"),
	"columnMapping": func(s *snapshot) bool {
		mode := s.logged.Configuration["delta.columnMapping.mode"]
		return mode != "" && !strings.EqualFold(mode, "none")
	},
	"deletionVectors": func(s *snapshot) bool {
		return slices.ContainsFunc(s.files, func(f *dataFile) bool { return f.DeletionVector != nil })
	},
}

// writerFeatures leaves out readerFeatures, which a writer needs too.
var writerFeatures = map[string]feature{
	"appendOnly":          followed, // by checkRemovable
	"changeDataFeed":      followed, // likewise
	"domainMetadata":      followed,
	"invariants":          notedOnColumn("delta.invariants"),
	"generatedColumns":    notedOnColumn("delta.generationExpression"),
	"identityColumns":     notedOnColumn("delta.identity."),
	"allowColumnDefaults": notedOnColumn("CURRENT_DEFAULT"),
	"inCommitTimestamp":   func(s *snapshot) bool { return s.enabled("delta.enableInCommitTimestamps") },
	"checkConstraints": func(s *snapshot) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(s.logged.Configuration)), func(key string) bool {
			return strings.HasPrefix(key, "delta.constraints.")
		})
	},
}

// refuse returns an error for the first feature that is in effect, or that is named and not known.
// A known feature counts even if the protocol forgets to name it.
func (s *snapshot) refuse(verb string, named []string, known map[string]feature) error {
	for _, name := range slices.Concat(named, slices.Sorted(maps.Keys(known))) {
		inEffect, ok := known[name]
		if !ok {
			inEffect, ok = readerFeatures[name]
		}
		if !ok || inEffect(s) {
			return unsupported(verb, s.folder, "the feature `"+name+"`")
		}
	}
	return nil
}

func unsupported(verb, folder, what string) error {
	return sqlerr.UnsupportedFeature.New("cannot %s the Delta table at %s: it uses %s, which is not supported", verb, folder, what)
}

func (s *snapshot) checkReadable() error {
	switch version, provider := s.protocol.MinReaderVersion, s.logged.Format.Provider; {
	case version > featuresReaderVersion:
		return unsupported("read", s.folder, "reader version "+strconv.Itoa(version))
	case !strings.EqualFold(provider, "parquet"):
		return unsupported("read", s.folder, "files of the format `"+provider+"`")
	}
	return s.refuse("read", s.protocol.ReaderFeatures, readerFeatures)
}

func (s *snapshot) checkWritable() error {
	if version := s.protocol.MinWriterVersion; version > featuresWriterVersion {
		return unsupported("change", s.folder, "writer version "+strconv.Itoa(version))
	}
	return s.refuse("change", s.protocol.WriterFeatures, writerFeatures)
}

// checkRemovable refuses to take rows out of a table that forbids it. A change feed can be told
// from the log alone as long as whole files come and go, which is not so if some rows are kept.
func (s *snapshot) checkRemovable(keepsRows bool) error {
	switch {
	case s.enabled(appendOnlyProperty):
		return sqlerr.DeltaCannotModifyAppendOnly.New("cannot remove or change rows of the table at %s: it has %s = true", s.folder, appendOnlyProperty)
	case keepsRows && s.enabled(changeFeedProperty):
		return unsupported("delete from or update", s.folder, "the feature `changeDataFeed`")
	}
	return nil
}

// supporting returns p, or else the least protocol above it under which d may be written.
func (p *protocol) supporting(d *definition) *protocol {
	var needed []string
	if types.Struct(d.schema...).Contains(types.TimestampNTZKind) && !slices.Contains(p.WriterFeatures, timestampNTZFeature) {
		needed = append(needed, timestampNTZFeature)
	}
	has := p.WriterFeatures
	if p.MinWriterVersion < featuresWriterVersion {
		has = slices.Concat(legacyFeatures[:max(p.MinWriterVersion+1, 0)]...)
	}
	if d.enabled(appendOnlyProperty) && !slices.Contains(has, "appendOnly") {
		needed = append(needed, "appendOnly")
	}
	if needed == nil {
		return p
	}
	next := &protocol{p.MinReaderVersion, featuresWriterVersion, slices.Clone(p.ReaderFeatures), slices.Concat(has, needed)}
	if needed[0] == timestampNTZFeature {
		if p.MinReaderVersion == 2 {
			next.ReaderFeatures = append(next.ReaderFeatures, "columnMapping")
		}
		next.MinReaderVersion, next.ReaderFeatures = featuresReaderVersion, append(next.ReaderFeatures, timestampNTZFeature)
	}
	return next
}

// checkProperties refuses the Delta properties that differ from old and that Glint would not carry out.
func checkProperties(old, next map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(next)) {
		value := next[key]
		if before, had := old[key]; had && before == value || !strings.HasPrefix(strings.ToLower(key), "delta.") {
			continue
		}
		number, err := strconv.Atoi(value)
		var valid bool
		switch key {
		case appendOnlyProperty:
			valid = strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
		case checkpointIntervalProperty:
			valid = err == nil && number > 0
		case indexedColumnsProperty:
			valid = err == nil && number >= -1
		case retentionProperty:
			_, valid = parseRetention(value)
		default:
			return sqlerr.UnsupportedFeature.New("the table property `%s` is not supported", key)
		}
		if !valid {
			return sqlerr.InvalidOptions.New("the table property `%s` cannot be %q", key, value)
		}
	}
	return nil
}

// number returns a table property that is an integer, or else fallback.
func (d *definition) number(property string, fallback int) int {
	if n, err := strconv.Atoi(d.logged.Configuration[property]); err == nil {
		return n
	}
	return fallback
}

// parseRetention reads a span such as "interval 2 weeks".
func parseRetention(text string) (time.Duration, bool) {
	const day, mostDays = 24 * time.Hour, 50_000
	span, err := datetime.ParseCalendar(text)
	if err != nil || span.Months != 0 || span.Days < 0 || span.Micros < 0 {
		return 0, false
	}
	return time.Duration(min(span.Days, mostDays))*day + time.Duration(min(span.Micros, (mostDays*day).Microseconds()))*time.Microsecond, true
}
