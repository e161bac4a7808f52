package eval

import (
	"context"
	"errors"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// shrink is by how much a piece is cut when its results are too large.
const shrink = 4

// pieces cuts a batch into runs of rows whose results are of moderate size, such as the long arrays
// of `sequence`. Most batches are one piece.
type pieces struct {
	scope *scope // the outermost
	limit int    // the rows of a piece, or 0 if no batch had to be cut
	views []vector.Vector
	piece vector.Batch
}

// each calls compute for each piece until it succeeds, and then use with the piece's first row.
func (p *pieces) each(in *vector.Batch, compute func(piece *vector.Batch) error, use func(first int) error) error {
	if p.limit *= 2; p.limit >= in.Rows {
		p.limit = 0
	}
	for first := 0; ; {
		piece := p.cut(in, first)
		err := p.attempt(piece, compute)
		if errors.Is(err, function.ErrBulky) {
			p.limit = max(piece.Rows/shrink, 1)
			continue
		} else if err != nil {
			return err
		}
		if err := use(first); err != nil {
			return err
		}
		if first += piece.Rows; first == in.Rows {
			return nil
		}
		if ctx := p.scope.Task.Context; ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

func (p *pieces) attempt(piece *vector.Batch, compute func(*vector.Batch) error) error {
	if task := p.scope.Task; task != nil {
		task.Divisible = piece.Rows > 1
		defer func() { task.Divisible = false }()
	}
	return compute(piece)
}

func (p *pieces) cut(in *vector.Batch, first int) *vector.Batch {
	if p.limit == 0 {
		return in
	}
	if len(p.views) < len(in.Columns) {
		p.views, p.piece.Columns = make([]vector.Vector, len(in.Columns)), make([]*vector.Vector, len(in.Columns))
	}
	p.piece.Rows = min(p.limit, in.Rows-first)
	for _, i := range p.scope.read { // a scan has not decoded the others yet
		p.views[i].Slice(in.Columns[i], first, first+p.piece.Rows)
		p.piece.Columns[i] = &p.views[i]
	}
	return &p.piece
}
