package misc

import (
	"testing"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestIdentifiersDependOnTheSplitAndNotOnTheWorker(t *testing.T) {
	for _, f := range identifierFunctions {
		c := &function.Call{Name: f.Name, Seed: 7}
		if f.Name == "randstr" {
			c.Args = []function.Arg{{Type: types.Int, Const: vector.Of[int32](types.Int, 12)}}
		}
		s, err := f.Scalar(c)
		if err != nil {
			t.Fatal(err)
		}
		// read returns two batches of two rows from each split, as one worker gives them.
		read := func(splits ...int) *vector.Vector {
			task, all := &function.Task{}, vector.New(s.Result, 0)
			worker := s.Instantiate(task)
			for batch := range 2 * len(splits) {
				task.Split = splits[batch/2]
				out, err := worker.Call(2)
				if err != nil {
					t.Fatal(err)
				}
				all.Append(out)
			}
			return all
		}
		both, second := read(0, 1), read(1)
		for i := range both.Len() {
			for j := range second.Len() {
				if same := vector.Compare(both, i, second, j) == 0; same != (i == j+second.Len()) {
					t.Errorf("%s: whether row %d of two splits equals row %d of the second alone is %v", f.Name, i, j, same)
				}
			}
		}
	}
}
