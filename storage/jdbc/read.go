package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// NewReader implements [catalog.Table].
func (t *table) NewReader(options catalog.ReadOptions) catalog.Reader {
	r := &reader{table: t, options: options, views: make([]vector.Vector, len(options.Columns))}
	for _, position := range options.Columns {
		c := newCell(&t.columns[position], options.Allocator)
		r.cells, r.targets = append(r.cells, c), append(r.targets, c)
	}
	if len(r.targets) == 0 {
		r.targets = []any{new(int)}
	}
	return r
}

// reader holds a connection only while it is in a split.
type reader struct {
	table   *table
	options catalog.ReadOptions
	cells   []*cell
	targets []any
	views   []vector.Vector

	conn   *connection
	rows   *sql.Rows
	ctx    context.Context // of the split's query
	cancel context.CancelFunc
}

func (r *reader) query(split int) (text string, args []any) {
	t := r.table
	var items []string
	for _, c := range r.cells {
		items = append(items, apply(c.read, c.quoted))
	}
	s := statement{dialect: t.dialect}
	conditions := s.within(t.ranges, split)
	if t.pushDown {
		for _, p := range r.options.Predicates {
			if condition := s.filter(&t.columns[p.Column], p); condition != "" {
				conditions = append(conditions, condition)
			}
		}
	}
	text = "SELECT " + cmp.Or(strings.Join(items, ", "), "1") + " FROM " + t.from
	if conditions != nil {
		text += " WHERE " + strings.Join(conditions, " AND ")
	}
	return text, s.args
}

func (r *reader) Open(ctx context.Context, split catalog.Split) (err error) {
	r.end()
	if r.conn, err = r.table.connect(ctx); err != nil {
		return err
	}
	r.ctx, r.cancel = r.table.limit(ctx)
	text, args := r.query(split.Index)
	r.rows, err = r.conn.QueryContext(r.ctx, text, args...) //nolint:rowserrcheck // Next checks
	return r.fail(err)
}

func (r *reader) fail(err error) error { return r.table.fail(r.ctx, "read "+r.table.label(), err) }

// batchBytes ends a batch of long values early.
const batchBytes = 16 << 20

func (r *reader) Next(context.Context) (n int, err error) {
	for _, c := range r.cells {
		c.values.Reset(c.typ, r.options.BatchRows)
	}
	for size := 0; r.rows != nil && n < r.options.BatchRows && size < batchBytes; n++ {
		if !r.rows.Next() {
			err = r.fail(r.rows.Err())
			r.end()
			break
		}
		size = 0
		for _, c := range r.cells {
			c.row, size = n, size+len(c.values.Heap())
		}
		if err := r.rows.Scan(r.targets...); err != nil {
			return 0, r.fail(err)
		}
	}
	for _, c := range r.cells {
		c.values.Resize(n)
	}
	return n, err
}

func (r *reader) Column(i int, rows []int32) (*vector.Vector, error) {
	if rows == nil {
		return r.cells[i].values, nil
	}
	r.views[i].Select(r.cells[i].values, rows)
	return &r.views[i], nil
}

// end leaves the current split.
func (r *reader) end() {
	if r.conn == nil {
		return
	}
	r.cancel() // first, or the driver would read all the remaining rows
	if r.rows != nil {
		r.rows.Close()
	}
	r.conn.release()
	r.conn, r.rows = nil, nil
}

func (r *reader) Close() error {
	r.end()
	for _, c := range r.cells {
		c.values.Release()
	}
	return nil
}
