package arrowconv_test

import (
	"fmt"
	"testing"

	"github.com/glintsql/glint/internal/arrowconv"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Spans may overlap and come in any order, which Arrow's offsets cannot.
func TestRecordLaysSpansEndToEndInACopy(t *testing.T) {
	words := vector.OfText(types.String, "one", "two", "three")
	lists := vector.New(types.Array(types.String), 3)
	lists.BorrowElements(words)
	copy(lists.Spans(), []vector.Span{{Start: 1, Len: 2}, {Start: 0, Len: 3}, {Start: 0, Len: 2}})
	lists.SetNull(1)

	schema := arrowconv.Schema(types.Schema{{Name: "l", Type: lists.Type()}})
	record, err := arrowconv.Record(schema, &vector.Batch{Rows: 3, Columns: []*vector.Vector{lists}})
	if err != nil {
		t.Fatal(err)
	}
	clear(words.Heap())
	if got, want := fmt.Sprint(record.Column(0)), `[["two" "three"] (null) ["one" "two"]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
