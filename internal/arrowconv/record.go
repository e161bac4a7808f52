package arrowconv

import (
	"bytes"
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Record copies a batch of flat vectors, whose columns are those that [Schema] made schema from.
// The garbage collector owns the copy, so releasing it is optional.
func Record(schema *arrow.Schema, batch *vector.Batch) (arrow.Record, error) {
	columns := make([]arrow.Array, len(batch.Columns))
	for i, v := range batch.Columns {
		data, err := arrayData(schema.Field(i).Type, v)
		if err != nil {
			return nil, err
		}
		columns[i] = array.MakeFromData(data)
	}
	return array.NewRecord(schema, columns, int64(batch.Rows)), nil
}

func arrayData(t arrow.DataType, v *vector.Vector) (arrow.ArrayData, error) {
	if v.Type() == types.Null {
		return array.NewData(t, v.Len(), []*memory.Buffer{nil}, nil, v.Len(), 0), nil
	}
	values, children, err := contents(v)
	if err != nil {
		return nil, err
	}
	buffers, nullCount := []*memory.Buffer{nil}, 0
	if nulls := v.Nulls(); nulls != nil {
		bitmap, valid := pack(nulls, false)
		buffers[0], nullCount = memory.NewBufferBytes(bitmap), v.Len()-valid
	}
	for _, b := range values {
		buffers = append(buffers, memory.NewBufferBytes(b))
	}
	childData := make([]arrow.ArrayData, len(children))
	if nested, ok := t.(arrow.NestedType); ok {
		for i, f := range nested.Fields() {
			if childData[i], err = arrayData(f.Type, children[i]); err != nil {
				return nil, err
			}
		}
	}
	return array.NewData(t, v.Len(), buffers, childData, nullCount, 0), nil
}

// contents returns the buffers that follow the validity bitmap, and the vectors of the child arrays.
func contents(v *vector.Vector) (buffers [][]byte, children []*vector.Vector, err error) {
	switch layout := v.Layout(); {
	case layout == vector.BoolLayout:
		bitmap, _ := pack(vector.Values[bool](v), true)
		return [][]byte{bitmap}, nil, nil
	case layout == vector.BytesLayout:
		return packBytes(v)
	case layout == vector.ListLayout:
		return packLists(v)
	case layout == vector.StructLayout:
		return nil, v.Fields(), nil
	case layout == vector.CalendarLayout:
		return packCalendars(v)
	case v.Type().Kind() == types.DecimalKind:
		wide := v.Clone()
		wide.Widen()
		return [][]byte{wide.Raw()}, nil, nil
	default:
		return [][]byte{bytes.Clone(v.Raw())}, nil, nil
	}
}

// pack returns a bitmap of the flags that equal want, and how many do.
func pack(flags []bool, want bool) (bitmap []byte, count int) {
	bitmap = make([]byte, (len(flags)+7)/8)
	for i, flag := range flags {
		if flag == want {
			bitmap[i/8] |= 1 << (i % 8)
			count++
		}
	}
	return bitmap, count
}

// offsets lays v's spans end to end, leaving out those under a NULL.
func offsets(v *vector.Vector) ([]int32, error) {
	ends, total := make([]int32, v.Len()+1), int64(0)
	for i, span := range v.Spans() {
		if !v.IsNull(i) {
			total += int64(span.Len)
		}
		ends[i+1] = int32(total)
	}
	if total > math.MaxInt32 {
		return nil, sqlerr.LimitExceeded.New("one column of an Arrow record would hold more than 2 GiB")
	}
	return ends, nil
}

func packBytes(v *vector.Vector) ([][]byte, []*vector.Vector, error) {
	ends, err := offsets(v)
	if err != nil {
		return nil, nil, err
	}
	data, heap := make([]byte, ends[v.Len()]), v.Heap()
	for i, span := range v.Spans() {
		copy(data[ends[i]:ends[i+1]], heap[span.Start:])
	}
	return [][]byte{arrow.Int32Traits.CastToBytes(ends), data}, nil, nil
}

func packLists(v *vector.Vector) ([][]byte, []*vector.Vector, error) {
	ends, err := offsets(v)
	if err != nil {
		return nil, nil, err
	}
	rows := make([]int32, 0, ends[v.Len()])
	for i, span := range v.Spans() {
		for j := range ends[i+1] - ends[i] {
			rows = append(rows, int32(span.Start)+j)
		}
	}
	elements := &vector.Vector{}
	elements.Gather(v.Elements(), rows)
	return [][]byte{arrow.Int32Traits.CastToBytes(ends)}, []*vector.Vector{elements}, nil
}

func packCalendars(v *vector.Vector) ([][]byte, []*vector.Vector, error) {
	const nanosPerMicro = 1000
	intervals := make([]arrow.MonthDayNanoInterval, v.Len())
	for i, c := range vector.Values[vector.Calendar](v) {
		nanos := c.Micros * nanosPerMicro
		if nanos/nanosPerMicro != c.Micros && !v.IsNull(i) {
			return nil, nil, sqlerr.CastOverflow.New("the time part of an interval does not fit Arrow's nanoseconds")
		}
		intervals[i] = arrow.MonthDayNanoInterval{Months: c.Months, Days: c.Days, Nanoseconds: nanos}
	}
	return [][]byte{arrow.MonthDayNanoIntervalTraits.CastToBytes(intervals)}, nil, nil
}
