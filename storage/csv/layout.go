package csv

import (
	"fmt"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// layout is where a file's rows start and what shape they have.
type layout struct {
	dialect
	start int64    // the offset that follows any title and header
	names []string // the header, or nil
	// A row has width fields. It may lack those after the first required, which have no names.
	width, required int
	// forgivesPadding allows empty fields beyond width. skipsEmptyRows drops lines of separators alone.
	forgivesPadding, skipsEmptyRows bool
}

// rows keeps those of the window's records that are rows. It leaves out blank lines and, in
// DROPMALFORMED mode, malformed records. In FAILFAST mode it also returns the first of those.
func (l *layout) rows(s *scanner, m textfile.Mode) (rows []record, first *textfile.Fault) {
	rows = s.records[:0]
	for _, r := range s.records {
		isUsual := r.fields() == l.width && r.broken == 0 && !r.isComment && s.buffer[s.starts[r.first]] > ' ' &&
			int(s.starts[r.end]-s.starts[r.first]) > l.width
		switch {
		case isUsual:
		case l.isBlank(s, r):
			continue
		case m != textfile.Permissive && !l.fits(s, r):
			if m == textfile.FailFast && first == nil {
				first = textfile.NewFault(s.offsetOf(r), "%s", l.explain(s, r))
			}
			continue
		}
		rows = append(rows, r)
	}
	return rows, first
}

func (l *layout) isBlank(s *scanner, r record) bool {
	return r.isComment || (r.fields() == 1 || l.skipsEmptyRows) && s.isEmptyFrom(r, 0)
}

// isEmptyFrom reports whether there is only white space in a record's fields from k on.
func (s *scanner) isEmptyFrom(r record, k int) bool {
	for ; k < r.fields(); k++ {
		if number.Trim(s.written(s.span(r, k))) != "" {
			return false
		}
	}
	return true
}

// fits reports whether a record's quotes and number of fields are right.
func (l *layout) fits(s *scanner, r record) bool {
	return r.broken == 0 && r.fields() >= l.required && (r.fields() <= l.width || l.forgivesPadding && s.isEmptyFrom(r, l.width))
}

// explain says why a record does not fit.
func (l *layout) explain(s *scanner, r record) string {
	if r.broken != 0 {
		k := int(r.broken - 1)
		return fmt.Sprintf("the quote that opens field %d is not closed at its end: %s; see the options `quote`, `escape` and `multiLine`",
			k+1, textfile.Excerpt(s.written(s.span(r, k))))
	}
	return fmt.Sprintf("expected %d fields separated by %q but found %d: %s; see the options `sep`, `header` and `mode`",
		l.width, l.separator, r.fields(), textfile.Excerpt(s.line(r)))
}
