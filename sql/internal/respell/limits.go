package respell

import (
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Limits on the shape of a statement. They bound the recursion of everything that walks its tree.
const (
	MaxNesting      = 1_000
	MaxChain        = 10_000
	MaxFlatChain    = 100_000
	MaxGroupingSets = 4_096
)

// What one link of a chain adds to the height of the tree. A flat link is cheaper because its chain
// becomes a single node, though it is deep in TiDB's tree.
const (
	flatLink  = 1
	link      = MaxFlatChain / MaxChain
	maxHeight = MaxFlatChain + MaxNesting*link
)

// nested reads a construct that may contain others of its kind.
func (r *Reader) nested(read func()) {
	if r.nesting++; r.nesting > MaxNesting {
		fail(sqlerr.LimitExceeded, r.pos(), "the statement is nested more than %d deep", MaxNesting)
	}
	read()
	r.nesting--
}

// chain reads a run of operands and operators, for which read returns the sum of the links.
// At worst they all stand above the tallest operand.
func (r *Reader) chain(read func() (links int)) {
	start, siblings := r.pos(), r.height
	r.height = 0
	links := read()
	if r.height += links; r.height > maxHeight {
		fail(sqlerr.LimitExceeded, start,
			"the statement chains more than %d operators or joins, or more than %d of AND, OR and UNION ALL",
			MaxChain, MaxFlatChain)
	}
	r.height = max(r.height, siblings)
}

// countRepeats notes that the tree has one more copy of some tokens than the text has. Whatever
// walks the tree meets each copy, so they count towards the limit on tokens.
func (r *Reader) countRepeats(tokens int) {
	if r.repeats += tokens; r.repeats > lex.MaxTokens {
		fail(sqlerr.LimitExceeded, r.pos(), "written out in full, the statement has more than %d tokens", lex.MaxTokens)
	}
}

// progress counts the tokens read so far, with their repeats.
func (r *Reader) progress() int { return r.at + r.repeats }
