package parquet

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/internal/sparkschema"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/internal/evolve"
)

const (
	sparkPrefix     = "org.apache.spark."
	sparkSchemaKey  = "sql.parquet.row.metadata"
	sparkVersionKey = "version"
)

// sparkNotes returns what Spark needs in a footer to read a file as it was written: the schema, for
// intervals, and the version whose calendar it uses, without which Spark 3 refuses very old dates.
func sparkNotes(schema types.Schema) ([]*format.KeyValue, error) {
	spelled, err := json.Marshal(sparkschema.Spell(types.Struct(schema...)))
	return []*format.KeyValue{
		{Key: sparkPrefix + sparkVersionKey, Value: new("4.0.0")},
		{Key: sparkPrefix + sparkSchemaKey, Value: new(string(spelled))},
	}, err
}

// applySparkNotes heeds what Spark records in a footer about the meaning of the values that it wrote.
func applySparkNotes(root *node, pairs []*format.KeyValue) {
	notes := map[string]string{}
	for _, pair := range pairs {
		if key, ok := strings.CutPrefix(pair.Key, sparkPrefix); ok {
			notes[key] = pair.GetValue()
		}
	}
	var spelled sparkschema.Type
	if schema := notes[sparkSchemaKey]; strings.Contains(schema, `"interval `) && json.Unmarshal([]byte(schema), &spelled) == nil {
		markIntervals(root, &spelled)
	}
	version, bySpark := notes[sparkVersionKey]
	if !bySpark {
		return
	}
	major, _, _ := strings.Cut(version, ".")
	number, _ := strconv.Atoi(major)
	_, julianValues := notes["legacyDateTime"]
	_, julianInt96 := notes["legacyINT96"]
	root.eachLeaf(func(n *node) {
		l, julian := n.leaf, julianValues
		if l.physical == format.Type_INT96 {
			julian = julianInt96 || strings.HasPrefix(version, "3.0.")
		}
		if julian || number < 3 {
			l.leaveJulianCalendar(notes["timeZone"])
		}
	})
}

// markIntervals finds the integers under n that Spark's own schema says are intervals.
func markIntervals(n *node, spelled *sparkschema.Type) {
	switch kind := n.typ.Kind(); {
	case spelled == nil:
	case n.leaf != nil:
		if t, err := spelled.SQL(); err == nil && t.IsInterval() {
			if _, ok := evolve.Widening(n.typ, t); ok {
				n.typ, n.leaf.typ = t, t
			}
		}
	case kind == types.ArrayKind:
		markIntervals(n.children[0], spelled.Element)
		n.typ = types.Array(n.children[0].typ)
	case kind == types.MapKind:
		entry := n.children[0]
		markIntervals(entry.children[0], spelled.Key)
		markIntervals(entry.children[1], spelled.Value)
		*n = *mapNode(n.name, n.slot, n.defined, entry)
	case len(spelled.Fields) == len(n.children):
		for i, child := range n.children {
			markIntervals(child, &spelled.Fields[i].Type)
		}
		n.typ = types.Struct(n.fields()...)
	}
}

// leaveJulianCalendar makes a leaf read as the dates and times that its writer showed. Before
// version 3, and on request since, Spark counts days before October 1582 in the Julian calendar.
func (l *leaf) leaveJulianCalendar(zone string) {
	switch first := l.convert; l.typ {
	case types.Date:
		l.convert = func(dst, src *vector.Vector) error {
			out := vector.Values[int32](dst)
			for i, day := range vector.Values[int32](src) {
				out[i] = day + int32(julianShift(int64(day)))
			}
			return nil
		}
	case types.Timestamp:
		l.unordered = true // a leap day that only the Julian calendar has falls on the day after it
		l.convert = func(dst, src *vector.Vector) error {
			if first == nil {
				copy(dst.Raw(), src.Raw())
			} else if err := first(dst, src); err != nil {
				return err
			}
			return shiftJulianInstants(vector.Values[int64](dst), zone)
		}
	}
}

func shiftJulianInstants(instants []int64, zone string) error {
	const year1900 = -25_567 * microsPerDay // until then, the two calendars' libraries also differ on zones' offsets
	for i, micros := range instants {
		switch {
		case micros >= year1900:
		case zone == "" || zone == "UTC" || zone == "Etc/UTC" || zone == "GMT":
			instants[i] += julianShift(floorDiv(micros, microsPerDay)) * microsPerDay
		default:
			return fmt.Errorf("timestamps before 1900 that Spark wrote in its legacy calendar and the zone %s are not supported", zone)
		}
	}
	return nil
}

// julianShift returns the days to add to a day of the Julian calendar to get the Gregorian one of the same name.
func julianShift(day int64) int64 {
	const firstGregorianDay, marchOfYearZero = -141_427, -719_470
	if day >= firstGregorianDay {
		return 0
	}
	year := floorDiv(4*(day-marchOfYearZero)+3, 4*365+1)
	return 2 - floorDiv(year, 100) + floorDiv(year, 400)
}

// floorDiv divides by a positive number and rounds down.
func floorDiv(x, by int64) int64 { return x/by + x%by>>63 }
