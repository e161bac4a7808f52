package glint

import (
	"context"
	"iter"
	"slices"

	"github.com/glintsql/glint/internal/govalue"
	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// DataFrame is a query that has been checked but not run, or the result of a command. Each read runs
// the query again, with the views and settings that its session had when it was made.
// It is immutable and safe for concurrent use.
type DataFrame struct{ query *session.Query }

// Schema returns the names and types of the columns. A command with no result has none.
func (df *DataFrame) Schema() types.Schema { return slices.Clone(df.query.Schema()) }

// Collect runs df and returns all its rows as values of T, which is one of:
//
//   - A struct, or a pointer to one. Each exported field takes the column that its `glint:"name"` tag
//     names, or else the column of its own name, ignoring case and the column's underscores. The tag
//     "-" skips a field. Columns that no field names are left out.
//   - []any or map[string]any, which take every column.
//   - Any other type, which takes the only column.
//
// An integer takes whole numbers that fit it, a float any number, [time.Time] a date or a timestamp,
// [time.Duration] a day-time interval, and a string any value, as CAST(v AS STRING) spells it. Slices,
// maps and structs take arrays, maps and structs. An any or a [database/sql.Scanner] is given a bool,
// int64, float64, string (for decimals too), []byte, time.Time, time.Duration, []any, map[any]any or
// map[string]any.
//
// NULL needs a pointer, slice, map, any or Scanner, such as [database/sql.Null]. Elsewhere it is an error.
func Collect[T any](ctx context.Context, df *DataFrame) ([]T, error) {
	cursor, decode, err := start(ctx, df.query, govalue.NewDecoder[T])
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	var rows []T
	err = cursor.Each(func(batch *vector.Batch) (err error) {
		rows, err = decode(rows, batch)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Rows is like [Collect], but yields the rows as they arrive. An error is the last thing yielded.
// Leaving the loop stops the query.
func Rows[T any](ctx context.Context, df *DataFrame) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		cursor, decode, err := start(ctx, df.query, govalue.NewDecoder[T])
		if err != nil {
			yield(zero, err)
			return
		}
		defer cursor.Close()
		var rows []T
		for more := true; more; rows = rows[:0] {
			more, err = cursor.Next(func(batch *vector.Batch) (err error) {
				rows, err = decode(rows, batch)
				return err
			})
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(zero, err)
		}
	}
}

// start runs a query, and plans the conversion of its rows. Unless it fails, the caller closes the cursor.
func start[T any](
	ctx context.Context, query *session.Query, prepare func(*plan.Context, types.Schema) (T, error),
) (cursor *session.Cursor, converter T, err error) {
	if cursor, err = query.Start(ctx); err != nil {
		return nil, converter, err
	}
	if converter, err = session.Guard(func() (T, error) { return prepare(cursor.Context, cursor.Schema) }); err != nil {
		cursor.Close()
	}
	return cursor, converter, err
}
