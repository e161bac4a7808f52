package delta

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/partition"
)

const (
	defaultIndexedColumns = 32
	// boundRunes is the length to which a string is cut in statistics.
	boundRunes = 32
	// exactDigits is how many digits outlast a writer that passes decimals through a double.
	exactDigits = 15
)

// statsJSON is the statistics of an add action.
type statsJSON struct {
	Rows  *int64                     `json:"numRecords"`
	Min   map[string]json.RawMessage `json:"minValues"`
	Max   map[string]json.RawMessage `json:"maxValues"`
	Nulls map[string]json.RawMessage `json:"nullCount"`
}

// fileStats holds a file's statistics, each decoded on first use.
type fileStats struct {
	once    sync.Once
	logged  statsJSON
	columns sync.Map // from a position to its catalog.ColumnStats
}

// rows returns the file's number of rows, or catalog.Unknown.
func (f *dataFile) rows() int64 {
	s := &f.stats
	s.once.Do(func() {
		if json.Unmarshal([]byte(f.Stats), &s.logged) != nil {
			s.logged = statsJSON{} // they are optional, and the file is read without them
		}
	})
	if s.logged.Rows == nil || *s.logged.Rows < 0 {
		return catalog.Unknown
	}
	return *s.logged.Rows
}

// columnStats returns as much of a data column's statistics as holds for every writer.
func (f *dataFile) columnStats(column int) catalog.ColumnStats {
	if known, ok := f.stats.columns.Load(column); ok {
		return known.(catalog.ColumnStats)
	}
	rows, stats := f.rows(), catalog.ColumnStats{Nulls: catalog.Unknown, Distinct: catalog.Unknown}
	if c, logged := f.definition.schema[column], &f.stats.logged; !c.Type.IsNested() {
		if nulls, err := strconv.ParseInt(string(logged.Nulls[c.Name]), 10, 64); err == nil && 0 <= nulls && nulls <= rows {
			stats.Nulls = nulls
		}
		stats.Min, stats.Max = decodeBound(c.Type, logged.Min[c.Name], false), decodeBound(c.Type, logged.Max[c.Name], true)
	}
	f.stats.columns.Store(column, stats)
	return stats
}

func hasBounds(t types.Type) bool { return !t.IsNested() && t != types.Binary && t != types.Boolean }

func isTimestamp(t types.Type) bool { return t == types.Timestamp || t == types.TimestampNTZ }

// decodeBound returns a bound that allows for what writers cut off, or nil.
func decodeBound(t types.Type, literal json.RawMessage, upper bool) *vector.Vector {
	text := string(literal)
	quoted := strings.HasPrefix(text, `"`) && json.Unmarshal(literal, &text) == nil
	switch {
	case !hasBounds(t), quoted != (t == types.String || t.IsDatetime()), t.Kind() == types.DecimalKind && t.Precision() > exactDigits:
		return nil
	case t.IsFloating() && upper:
		return nil // NaN is greater than every number, and many writers leave it out
	case t == types.String:
		// What follows a replacement character is in doubt: it stands for a cut, or for bytes that are not UTF-8.
		if text, _, _ = strings.Cut(text, string(utf8.RuneError)); upper {
			text += "\xff\xff\xff\xff"
		}
	}
	bound := parseValue(t, text)
	if bound != nil && isTimestamp(t) {
		const slack = datetime.MicrosPerMilli - 1
		switch micros := bound.Int64(0); {
		case upper && micros < math.MaxInt64-slack:
			bound.SetInt64(0, micros+slack)
		case !upper && micros < 0 && micros > math.MinInt64+slack:
			bound.SetInt64(0, micros-slack) // some cut towards zero
		}
	}
	return bound
}

// encodeStats returns the statistics of a new file.
func (d *definition) encodeStats(file catalog.Measured) string {
	logged := statsJSON{new(file.RowCount()), map[string]json.RawMessage{}, map[string]json.RawMessage{}, map[string]json.RawMessage{}}
	limit := d.number(indexedColumnsProperty, defaultIndexedColumns)
	for i, c := range partition.DataSchema(d.schema, d.layout) {
		if i == limit {
			break
		}
		stats := file.ColumnStats(i)
		if stats.Nulls != catalog.Unknown && c.Type.Kind() != types.StructKind {
			logged.Nulls[c.Name] = strconv.AppendInt(nil, stats.Nulls, 10)
		}
		if literal := encodeBound(stats.Min, false); literal != "" {
			logged.Min[c.Name] = json.RawMessage(literal)
		}
		if literal := encodeBound(stats.Max, true); literal != "" {
			logged.Max[c.Name] = json.RawMessage(literal)
		}
	}
	return jsonText(logged)
}

// encodeBound returns the JSON of a bound that holds as it is written, or nothing.
func encodeBound(bound *vector.Vector, upper bool) string {
	if bound == nil || !hasBounds(bound.Type()) {
		return ""
	}
	switch t, text := bound.Type(), formatValue(bound); {
	case t == types.String:
		return encodeStringBound(text, upper)
	case t.IsDatetime():
		return encodeTimeBound(bound, upper)
	case json.Valid([]byte(text)): // NaN and the infinities are not
		return text
	}
	return ""
}

func encodeStringBound(text string, upper bool) string {
	if !utf8.ValidString(text) {
		return ""
	}
	runes := []rune(text)
	switch {
	case len(runes) <= boundRunes:
	case !upper:
		runes = runes[:boundRunes]
	case runes[boundRunes] < utf8.MaxRune:
		runes = append(runes[:boundRunes], utf8.MaxRune)
	default:
		return ""
	}
	return jsonText(string(runes))
}

func encodeTimeBound(bound *vector.Vector, upper bool) string {
	at, layout := time.UnixMicro(bound.Int64(0)), "2006-01-02T15:04:05.000"
	switch bound.Type() {
	case types.Date:
		at, layout = time.Unix(bound.Int64(0)*24*60*60, 0), time.DateOnly
	case types.Timestamp:
		layout += "Z"
	}
	if upper {
		at = at.Add(time.Millisecond - time.Microsecond)
	}
	if at = at.UTC(); at.Year() < 1 || at.Year() > 9999 {
		return ""
	}
	return strconv.Quote(at.Format(layout))
}
