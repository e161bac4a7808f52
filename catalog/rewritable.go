package catalog

import "context"

// Rewritable is a table whose rows lie in numbered parts that it can replace, for DELETE, UPDATE and
// OPTIMIZE. The engine first finds the parts that hold a matching row, and then writes those anew.
type Rewritable interface {
	Table
	// Numbered returns the table with one more column at its end: the INT number of each row's part.
	Numbered() Table
	// BeginRewrite starts a write that replaces some parts. It returns the rows to make the new ones
	// from, which leave out the parts that go whole.
	BeginRewrite(ctx context.Context, r Rewrite) (old Table, w Write, err error)
}

// Rewrite says which parts of a table are to be replaced, and why.
type Rewrite struct {
	Kind RewriteKind
	// Matches counts the matching rows of each part that has any. It is nil if all rows of all parts match.
	Matches map[int]int64
}

// RewriteKind is what happens to the matching rows.
type RewriteKind uint8

// The kinds.
const (
	Delete   RewriteKind = iota // they go
	Update                      // they change
	Optimize                    // they stay as they are, and the table chooses which of their parts to merge
)
