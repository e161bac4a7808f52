package respell

import (
	"math"
	"strings"

	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var plainTypes = map[string]types.Type{
	"VOID": types.Null, "BOOLEAN": types.Boolean, "BINARY": types.Binary,
	"TINYINT": types.TinyInt, "BYTE": types.TinyInt, "SMALLINT": types.SmallInt, "SHORT": types.SmallInt,
	"INT": types.Int, "INTEGER": types.Int, "BIGINT": types.BigInt, "LONG": types.BigInt,
	"FLOAT": types.Float, "REAL": types.Float, "DOUBLE": types.Double,
	"DATE": types.Date, "TIMESTAMP": types.Timestamp, "TIMESTAMP_LTZ": types.Timestamp, "TIMESTAMP_NTZ": types.TimestampNTZ,
}

// Type reads a data type.
func (r *Reader) Type() (t types.Type) {
	if !isName(r.token()) {
		r.expected("a type")
	}
	name := r.take()
	switch name.Key {
	case "STRING", "CHAR", "CHARACTER", "VARCHAR":
		return r.stringType(name)
	case "DECIMAL", "DEC", "NUMERIC":
		return r.decimalType(name.Pos())
	case "INTERVAL":
		if r.seesIntervalField() {
			return r.intervalFields()
		}
		return types.Calendar
	case "ARRAY", "MAP", "STRUCT":
		r.nested(func() { t = r.nestedType(name) })
		return t
	case "TIMESTAMP":
		if r.accept("WITHOUT", "TIME", "ZONE") {
			return types.TimestampNTZ
		}
	}
	t, ok := plainTypes[name.Key]
	if !ok || r.sees("(") {
		if ok {
			name.Stop = r.tokenAt(r.afterBrackets() - 1).Stop
		}
		fail(sqlerr.UnsupportedDatatype, name.Pos(), "the type %.40s is not supported", r.source(name))
	}
	return t
}

// stringType reads what follows the name of a string type. As in Spark, only a table's column keeps the length.
func (r *Reader) stringType(name *lex.Token) types.Type {
	var length types.Length
	if name.Key != "STRING" {
		if !r.accept("(") {
			fail(sqlerr.DatatypeMissingSize, name.Pos(), "%s needs a length, as in %[1]s(10)", name.Key)
		}
		length = types.Length{Limited: true, Padded: name.Key != "VARCHAR", Max: int(min(r.integer(), math.MaxInt32))}
		r.expect(")")
	}
	r.lengths = append(r.lengths, length)
	if r.sees("COLLATE") && !r.accept("COLLATE", "UTF8_BINARY") {
		r.refuse("a collation other than UTF8_BINARY")
	}
	return types.String
}

func (r *Reader) decimalType(pos sqlerr.Pos) types.Type {
	var precision, scale int64 = 10, 0
	if r.accept("(") {
		if precision = r.integer(); r.accept(",") {
			scale = r.integer()
		}
		r.expect(")")
	}
	if precision > types.MaxPrecision {
		fail(sqlerr.DecimalPrecisionExceedsMaxPrecision, pos, "a decimal holds at most %d digits", types.MaxPrecision)
	}
	if scale > precision {
		fail(sqlerr.UnsupportedDatatype, pos, "a decimal's scale cannot be greater than its precision")
	}
	return types.Decimal(int(precision), int(scale))
}

func (r *Reader) nestedType(name *lex.Token) (t types.Type) {
	if name.Key == "STRUCT" && r.accept("<>") {
		return types.Struct()
	}
	if !r.accept("<") {
		fail(sqlerr.IncompleteTypeDefinition, name.Pos(), "%s needs the types of its contents, between < and >", name.Key)
	}
	switch name.Key {
	case "ARRAY":
		t = types.Array(r.Type())
	case "MAP":
		key := r.Type()
		r.expect(",")
		t = types.Map(key, r.Type())
	default:
		var fields types.Schema
		if !strings.HasPrefix(r.key(), ">") {
			fields = r.fields(true)
		}
		t = types.Struct(fields...)
	}
	r.closeAngle()
	return t
}

// closeAngle reads one >, which may be the start of a longer symbol.
func (r *Reader) closeAngle() {
	if t := r.token(); len(t.Key) > 1 && t.Key[0] == '>' {
		t.Key, t.Start = t.Key[1:], t.Start+1
		return
	}
	r.expect(">")
}

// fields reads "name type, ...". As when Spark reads data, NOT NULL has no effect.
func (r *Reader) fields(inStruct bool) (fields types.Schema) {
	r.list(func() {
		name := r.name()
		if inStruct {
			r.accept(":")
		}
		fields = append(fields, types.Field{Name: name, Type: r.Type()})
		r.accept("NOT", "NULL")
		r.comment()
	})
	return fields
}

// comment reads "COMMENT 'text'", if that is next.
func (r *Reader) comment() string {
	if r.accept("COMMENT") {
		return r.stringValue()
	}
	return ""
}

// Schema reads a list of columns, or a struct type.
func (r *Reader) Schema() types.Schema {
	if r.sees("STRUCT", "<") || r.sees("STRUCT", "<>") {
		return r.Type().Fields()
	}
	return r.fields(false)
}
