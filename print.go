package glint

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/glintsql/glint/internal/render"
	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Format is a way to print rows. In each, a value reads as CAST(v AS STRING) spells it, except that
// binary is upper-case hex.
type Format string

// The formats.
const (
	// Table aligns the columns for people to read, and escapes control characters.
	Table Format = "table"
	// CSV is a header and RFC 4180 rows. NULL is nothing, and the empty string is "".
	CSV Format = "csv"
	// JSON is one object a line. Numbers, booleans, NULL, arrays, maps and structs are JSON's own.
	JSON Format = "json"
)

var encoders = map[Format]func(*plan.Context, types.Schema) (render.Encoder, error){
	Table: render.NewTable, CSV: render.NewCSV, JSON: render.NewJSON,
}

// showRows is how many rows Show prints, as in Spark.
const showRows = 20

// Show prints the first 20 rows as a table on standard output, and says so if there are more.
func (df *DataFrame) Show(ctx context.Context) error {
	rows, err := printRows(ctx, df.query.Limit(showRows+1), os.Stdout, Table, showRows)
	if err == nil && rows > showRows {
		err = write(os.Stdout, fmt.Appendf(nil, "only showing the first %d rows\n", showRows))
	}
	return err
}

// Print runs df and writes all its rows to w as they arrive, in large pieces.
// A command with no result prints nothing.
func (df *DataFrame) Print(ctx context.Context, w io.Writer, format Format) error {
	_, err := printRows(ctx, df.query, w, format, math.MaxInt64)
	return err
}

// printRows prints up to limit rows, and returns how many the query has.
func printRows(ctx context.Context, query *session.Query, w io.Writer, format Format, limit int64) (rows int64, _ error) {
	newEncoder, known := encoders[format]
	if !known {
		return 0, sqlerr.InvalidOptions.New("no format named %q; use table, csv or json", format)
	}
	if len(query.Schema()) == 0 {
		return 0, nil
	}
	cursor, encoder, err := start(ctx, query, newEncoder)
	if err != nil {
		return 0, err
	}
	defer cursor.Close()
	var text []byte
	err = cursor.Each(func(batch *vector.Batch) (err error) {
		wanted := vector.Batch{Rows: int(min(int64(batch.Rows), max(0, limit-rows))), Columns: batch.Columns}
		rows += int64(batch.Rows)
		if text, err = encoder.Batch(text[:0], &wanted); err != nil {
			return err
		}
		return write(w, text)
	})
	if err != nil {
		return 0, err
	}
	return rows, write(w, encoder.End(text[:0]))
}

func write(w io.Writer, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if _, err := w.Write(text); err != nil {
		return sqlerr.External.New("cannot write the result: %w", err)
	}
	return nil
}
