package structured

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// decoder reads the records of one format, on one goroutine.
type decoder interface {
	// Decode sets row i of v to as much of text as it can read, and reports whether that was all.
	Decode(v *vector.Vector, i int, text string) bool
	// Err says what went wrong in the last Decode.
	Err() error
}

// bindRecords binds a call that reads text as the type t, treating malformed records as the options say.
// The decoders that it asks for are of t without the field for such records.
func bindRecords(c *function.Call, t types.Type, o *commonOptions, newDecoder func(types.Type) (decoder, error)) (*function.Scalar, error) {
	r := records{failFast: strings.EqualFold(o.mode, "FAILFAST"), typ: t, corrupt: -1}
	if !r.failFast && !strings.EqualFold(o.mode, "PERMISSIVE") {
		return nil, sqlerr.ParseModeUnsupported.New("the mode of `%s` is PERMISSIVE or FAILFAST, not %q", c.Name, o.mode)
	}
	if fields := t.Fields(); t.Kind() == types.StructKind {
		if r.corrupt = slices.Index(fields.Names(), o.corruptColumn); r.corrupt >= 0 {
			if fields[r.corrupt].Type != types.String {
				return nil, sqlerr.InvalidCorruptRecordType.New("`%s`, which holds malformed records, must be a string", o.corruptColumn)
			}
			r.typ = types.Struct(slices.Delete(fields, r.corrupt, r.corrupt+1)...)
		}
	}
	kernel, err := prepared(func() (function.Kernel, error) {
		d, err := newDecoder(r.typ)
		return r.kernel(d), err
	})
	if err != nil {
		return nil, err
	}
	return function.Fixed(t, function.Traits{Total: !r.failFast}, kernel, 2, types.String, types.String, optionsType)(c)
}

type records struct {
	typ      types.Type // what is decoded
	corrupt  int        // where the result has a field for malformed records, or -1
	failFast bool
}

func (r records) kernel(d decoder) function.Kernel {
	var decoded, malformed vector.Vector
	return func(f *function.Frame) error {
		decoded.Reset(r.typ, f.Rows)
		malformed.Alias(f.Args[0])
		wellFormed := malformed.MutableNulls()
		for i := range f.Rows {
			if wellFormed[i] = f.Skip(i) || d.Decode(&decoded, i, f.Args[0].Text(i)); wellFormed[i] {
				continue
			}
			if r.failFast {
				return sqlerr.MalformedRecordInParsing.New("in %.200q, %w", f.Args[0].Text(i), d.Err())
			}
			if r.typ.Kind() == types.StructKind && decoded.IsNull(i) {
				decoded.MutableNulls()[i] = false
				for _, field := range decoded.Fields() {
					field.SetNull(i)
				}
			}
		}
		if r.corrupt < 0 {
			f.Out.Alias(&decoded)
			return nil
		}
		for k, field := range slices.Insert(slices.Clone(decoded.Fields()), r.corrupt, &malformed) {
			f.Out.BorrowField(k, field)
		}
		f.Out.AddNulls(decoded.Nulls())
		return nil
	}
}
