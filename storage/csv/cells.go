package csv

import (
	"strings"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// cells makes v the text of field k of some records, with NULL for no value. Unless a value has
// escapes, v borrows the window.
func (s *scanner) cells(v *vector.Vector, records []record, k int, o *options) {
	v.Reset(types.String, len(records))
	spans, isMarked := v.Spans(), o.nullStated || s.trimLeading || s.trimTrailing
	hasEmpty := s.spans(spans, records, k)
	for i := 0; s.hasQuotes && !isMarked && i < len(spans); i++ {
		isMarked = s.buffer[spans[i].Start] == s.quote
	}
	if (hasEmpty || isMarked) && !s.narrow(v, o) {
		s.copyCells(v, records, k, o)
		return
	}
	v.BorrowHeap(s.buffer)
}

// spans is span for many records. It reports whether any may be empty.
func (s *scanner) spans(dst []vector.Span, records []record, k int) (hasEmpty bool) {
	starts, shortest := s.starts, uint32(1)
	dst = dst[:len(records)]
	if len(s.separator) > 1 {
		for i, r := range records {
			dst[i] = s.span(r, k)
		}
		return true
	}
	for i := range records {
		var span vector.Span
		if at := int(records[i].first) + k; at < int(records[i].end) {
			span = vector.Span{Start: starts[at], Len: starts[at+1] - starts[at] - 1}
		}
		dst[i], shortest = span, min(shortest, span.Len)
	}
	return shortest == 0
}

// narrow moves v's spans from the fields as written to their values, and reports whether each is a span of the window.
func (s *scanner) narrow(v *vector.Vector, o *options) bool {
	spans := v.Spans()
	for i, span := range spans {
		span, isQuoted := s.content(span)
		value := s.written(span)
		if isQuoted && (value == "" && o.empty != "" || s.hasEscapes && s.mayBeEscaped(value)) {
			return false
		}
		if spans[i] = span; o.isNull(value, isQuoted) {
			v.SetNull(i)
		}
	}
	return true
}

func (s *scanner) copyCells(v *vector.Vector, records []record, k int, o *options) {
	v.Reset(types.String, len(records))
	var plain []byte
	for i, r := range records {
		var isQuoted bool
		if plain, isQuoted = s.appendValue(plain[:0], r, k); isQuoted && len(plain) == 0 {
			plain = append(plain, o.empty...)
		}
		if v.SetBytes(i, plain); o.isNull(view(plain), isQuoted) {
			v.SetNull(i)
		}
	}
}

func (o *options) isNull(value string, isQuoted bool) bool {
	return value == "" && !isQuoted || o.nullStated && value == o.null
}

// content takes the quotes, and any white space that is to be ignored, off a field.
func (s *scanner) content(span vector.Span) (_ vector.Span, isQuoted bool) {
	start, end := span.Start, span.End()
	for s.trimLeading && start < end && s.buffer[start] <= ' ' {
		start++
	}
	isQuoted = s.quote != 0 && start < end && s.buffer[start] == s.quote
	for (isQuoted || s.trimTrailing) && start < end && s.buffer[end-1] <= ' ' {
		end--
	}
	if isQuoted = isQuoted && end-start >= 2 && s.buffer[end-1] == s.quote; isQuoted {
		start, end = start+1, end-1
	}
	return vector.Span{Start: start, Len: end - start}, isQuoted
}

func (d *dialect) mayBeEscaped(value string) bool {
	return strings.IndexByte(value, d.quote) >= 0 || d.escape != 0 && strings.IndexByte(value, d.escape) >= 0
}

// appendValue appends the text that field k of a record stands for.
func (s *scanner) appendValue(dst []byte, r record, k int) (_ []byte, isQuoted bool) {
	span, isQuoted := s.content(s.span(r, k))
	value := s.written(span)
	if !isQuoted || !s.mayBeEscaped(value) {
		return append(dst, value...), isQuoted
	}
	for i := 0; i < len(value); i++ {
		if s.escapes(value, i) {
			i++
		}
		dst = append(dst, value[i])
	}
	return dst, true
}
