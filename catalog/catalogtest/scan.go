package catalogtest

import (
	"context"
	"errors"
	"fmt"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// scan is one way to read a table.
type scan struct {
	name       string
	table      catalog.Table
	columns    []int
	predicates []catalog.Predicate
	batchRows  int
	// sparse asks only for every other row of the table.
	sparse bool
}

// run returns the rows that the scan is given.
func (s scan) run(ctx context.Context) (_ *vector.Batch, err error) {
	splits, err := s.table.Splits(ctx, s.predicates)
	if err != nil {
		return nil, err
	}
	result, seen := &vector.Batch{}, 0
	for _, column := range s.columns {
		result.Columns = append(result.Columns, vector.New(s.table.Schema()[column].Type, 0))
	}
	reader := s.table.NewReader(catalog.ReadOptions{Columns: s.columns, BatchRows: s.batchRows})
	defer func() { err = errors.Join(err, reader.Close()) }()
	for _, split := range splits {
		if err := reader.Open(ctx, split); err != nil {
			return nil, err
		}
		for rows := -1; rows != 0; seen += rows {
			if rows, err = reader.Next(ctx); err == nil && rows > 0 {
				err = s.take(reader, result, seen, rows)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return result, nil
}

// take appends a batch that starts at a row of the table.
func (s scan) take(reader catalog.Reader, result *vector.Batch, first, rows int) error {
	if rows > s.batchRows {
		return fmt.Errorf("a batch has %d rows, but at most %d were asked for", rows, s.batchRows)
	}
	var chosen []int32
	if s.sparse {
		for row := first % 2; row < rows; row += 2 {
			chosen = append(chosen, int32(row))
		}
		rows = len(chosen)
	}
	for i := len(s.columns) - 1; i >= 0 && rows > 0; i-- { // columns may be asked for in any order
		values, err := reader.Column(i, chosen)
		if err != nil {
			return err
		}
		if want := result.Columns[i].Type(); values.Type() != want || values.Len() != rows {
			return fmt.Errorf("column %d has %d values of %s, not %d of %s", s.columns[i], values.Len(), values.Type(), rows, want)
		}
		result.Columns[i].Append(values)
	}
	result.Rows += rows
	return nil
}

// check compares the scan's rows, in order, with those of the whole table.
func (s scan) check(ctx context.Context, whole *vector.Batch) error {
	got, err := s.run(ctx)
	if err != nil {
		return fmt.Errorf("reading %s: %w", s.name, err)
	}
	gotRows, wantRows := s.matching(got, 1), s.matching(whole, 1)
	if s.sparse {
		wantRows = s.matching(whole, 2)
	}
	if len(gotRows) != len(wantRows) {
		return fmt.Errorf("reading %s gives %d rows, not %d", s.name, len(gotRows), len(wantRows))
	}
	for n, row := range wantRows {
		for i, column := range s.columns {
			if vector.HashRow(got.Columns[i], gotRows[n]) != vector.HashRow(whole.Columns[column], row) {
				return fmt.Errorf("reading %s gives another value for row %d of column %d", s.name, row, column)
			}
		}
	}
	return nil
}

// matching returns those of every step-th row that meet the predicate. A scan that has one reads all columns.
func (s scan) matching(batch *vector.Batch, step int) (rows []int) {
	for row := 0; row < batch.Rows; row += step {
		if s.predicates == nil || holds(s.predicates[0], batch.Columns[s.predicates[0].Column], row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// holds is written apart from [catalog.Predicate.MayHold], which the tables under test may use.
func holds(p catalog.Predicate, column *vector.Vector, row int) bool {
	if column.IsNull(row) || p.Values == nil {
		return column.IsNull(row) == (p.Op == catalog.IsNull)
	}
	for i := range p.Values.Len() {
		switch c := vector.Compare(column, row, p.Values, i); {
		case c < 0 && (p.Op == catalog.Less || p.Op == catalog.LessOrEqual),
			c == 0 && p.Op != catalog.Less && p.Op != catalog.Greater,
			c > 0 && (p.Op == catalog.Greater || p.Op == catalog.GreaterOrEqual):
			return true
		}
	}
	return false
}
