package exec

import (
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/vector"
)

// generate gives a row for each element of an array of structs.
type generate struct {
	batchRows int
	outer     bool
	array     int   // its position in the input
	kept      []int // the input columns that start the output

	rows, elements []int32 // of the pending output
	missing        []bool  // which of those stand for an empty array
	selected       pipeline.Selected
	structs        vector.Vector
	fields         []vector.Vector
	out            vector.Batch
}

func newGenerate(w *pipeline.Worker, op *physical.Generate, input, output []plan.Column) *generate {
	array := eval.Positions(input)[op.Array]
	fields := len(input[array].Type.Elem().Fields())
	return &generate{
		batchRows: w.BatchRows, outer: op.Outer, array: array,
		kept: positionsOf(output[:len(output)-fields], input), fields: make([]vector.Vector, fields),
	}
}

func (g *generate) Push(in *vector.Batch, emit pipeline.Emit) error {
	arrays := in.Columns[g.array].Flat()
	elements := arrays.Elements()
	if elements.Len() == 0 {
		elements = vector.Null(elements.Type()) // something for an outer row to point at
	}
	for row, span := range arrays.Spans() {
		missing := span.Len == 0 || arrays.IsNull(row)
		if missing && !g.outer {
			continue
		} else if missing {
			span = vector.Span{Len: 1}
		}
		for element := span.Start; element < span.End(); element++ {
			g.rows, g.elements, g.missing = append(g.rows, int32(row)), append(g.elements, int32(element)), append(g.missing, missing)
			if len(g.rows) == g.batchRows {
				if err := g.flush(in, elements, emit); err != nil {
					return err
				}
			}
		}
	}
	return g.flush(in, elements, emit)
}

func (g *generate) flush(in *vector.Batch, elements *vector.Vector, emit pipeline.Emit) error {
	g.out.Rows, g.out.Columns = len(g.rows), append(g.out.Columns[:0], g.selected.Of(in.Columns, g.kept, g.rows).Columns...)
	if g.structs.Gather(elements, g.elements); g.outer {
		g.structs.AddNulls(g.missing)
	}
	for i, field := range g.structs.Fields() {
		g.fields[i].Alias(field)
		g.fields[i].AddNulls(g.structs.Nulls())
		g.out.Columns = append(g.out.Columns, &g.fields[i])
	}
	err := emit(&g.out)
	g.rows, g.elements, g.missing = g.rows[:0], g.elements[:0], g.missing[:0]
	return err
}
