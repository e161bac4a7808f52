package jsonvalue

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func (d *Decoder) scalarReader(t types.Type) (reader, error) {
	switch {
	case t == types.String:
		return d.readString, nil
	case t == types.Binary:
		return d.readBinary, nil
	case t == types.Boolean:
		return d.readBool, nil
	case t.IsIntegral():
		return d.readInteger, nil
	case t == types.Float:
		return floatReader(&d.scanner, number.ParseFloat32), nil
	case t == types.Double:
		return floatReader(&d.scanner, number.ParseFloat64), nil
	case t.Kind() == types.DecimalKind:
		return d.readDecimal, nil
	case t == types.Calendar:
		return d.readCalendar, nil
	case t == types.Null:
		return func(*vector.Vector, int) bool { return false }, nil
	default:
		return d.timeReader(t)
	}
}

func (d *Decoder) readString(v *vector.Vector, i int) bool {
	if d.scanner.token == String {
		v.SetText(i, d.scanner.Text())
		return true
	}
	if s, start := &d.scanner, d.scanner.start; d.verbatim {
		s.Skip()
		v.SetText(i, s.input[start:s.at])
		return true
	}
	d.scratch = d.scanner.AppendJSON(d.scratch[:0])
	v.SetBytes(i, d.scratch)
	return true
}

func (d *Decoder) readBinary(v *vector.Vector, i int) bool {
	if d.scanner.token != String {
		return false
	}
	data, err := base64.StdEncoding.DecodeString(d.scanner.Text())
	if err == nil {
		v.SetBytes(i, data)
	}
	return err == nil
}

func (d *Decoder) readBool(v *vector.Vector, i int) bool {
	ok := d.scanner.token == True || d.scanner.token == False
	if ok {
		vector.Values[bool](v)[i] = d.scanner.token == True
	}
	return ok
}

func (d *Decoder) readInteger(v *vector.Vector, i int) bool {
	if d.scanner.token != Integer {
		return false
	}
	if len(d.scanner.text) <= shortInteger && v.Layout() == vector.Int64Layout {
		vector.Values[int64](v)[i] = parseShort(d.scanner.text)
		return true
	}
	x, err := strconv.ParseInt(d.scanner.text, 10, 8*v.Layout().Width())
	if err == nil {
		v.SetInt64(i, x)
	}
	return err == nil
}

func floatReader[T float32 | float64](s *Scanner, parse func(string) (T, bool)) reader {
	return func(v *vector.Vector, i int) bool {
		if s.token != Integer && s.token != Float && (s.token != String || !s.NonNumbers || !isNonNumber(s.text)) {
			return false
		}
		x, _ := parse(s.text)
		if s.token == Integer {
			x += 0 // integers have no negative zero
		}
		vector.Values[T](v)[i] = x
		return true
	}
}

func (d *Decoder) readDecimal(v *vector.Vector, i int) bool {
	if token := d.scanner.token; token != Integer && token != Float && token != String {
		return false
	}
	x, err := number.ParseDecimal(strings.ReplaceAll(d.scanner.Text(), ",", ""), v.Type().Precision(), v.Type().Scale())
	if err == nil {
		v.SetDecimal(i, x)
	}
	return err == nil
}

func (d *Decoder) readCalendar(v *vector.Vector, i int) bool {
	if d.scanner.token != String {
		return false
	}
	x, err := datetime.ParseCalendar(d.scanner.Text())
	if err == nil {
		vector.Values[vector.Calendar](v)[i] = x
	}
	return err == nil
}

// timeReader also takes a number of seconds as a timestamp.
func (d *Decoder) timeReader(t types.Type) (reader, error) {
	parse, err := d.times.Reader(t)
	return func(v *vector.Vector, i int) (ok bool) {
		var x int64
		if s := &d.scanner; s.token == String {
			x, ok = parse(s.Text())
		} else if s.token == Integer && t == types.Timestamp {
			if x, ok = number.ParseInt[int64](s.text); ok {
				x, ok = datetime.MulAdd(x, datetime.MicrosPerSecond, 0)
			}
		}
		if ok {
			v.SetInt64(i, x)
		}
		return ok
	}, err
}
