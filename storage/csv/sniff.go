package csv

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/internal/textfile"
)

const (
	// sampleRows is how many of the first rows decide a file's separator and header.
	sampleRows = 128
	// sampleBytes is about how much text is divided at a time to find them.
	sampleBytes = 16 << 10
)

// separators are those that are detected. Of two that fit equally well, the earlier is less likely to be part of a value.
var separators = []string{"\t", ";", "|", ","}

// sampleRow is one of the first records that are not blank.
type sampleRow struct {
	cells       []string
	start, end  int64
	isBroken    bool
	followsGap  bool // a blank line comes before it
	filledCells int
}

type sample struct {
	dialect
	rows []sampleRow
}

// sniff finds a file's layout. declared is the names of a given schema, or nil.
func sniff(ctx context.Context, src *textfile.Source, o *options, declared []string) (*layout, error) {
	s, err := detectSeparator(ctx, src, o)
	if err != nil {
		return nil, err
	}
	if len(s.rows) > 0 && strings.Contains(strings.Join(s.rows[0].cells, ""), "\x00") {
		return nil, textfile.NewFault(s.rows[0].start, "it holds NUL bytes; if the file is text, name its character set, such as UTF-16LE, in the option `encoding`")
	}
	l, err := s.layout(o, declared)
	if err == nil && isFromEngine(src) {
		l.skipsEmptyRows = false // these are rows of NULLs and not a spreadsheet's padding
	}
	return l, err
}

// isFromEngine reports whether Glint or Spark wrote a file, so that all that it holds is data.
func isFromEngine(src *textfile.Source) bool {
	return strings.HasPrefix(filepath.Base(src.Path), "part-")
}

func detectSeparator(ctx context.Context, src *textfile.Source, o *options) (*sample, error) {
	var scan scanner
	defer scan.close()
	d := o.dialect
	take := func(separator string) (*sample, error) {
		s := &sample{dialect: d}
		s.separator = separator
		return s, s.read(ctx, &scan, src, o)
	}
	if o.separator != "" {
		return take(o.separator)
	}
	best, err := take(",")
	if err != nil || len(best.rows) == 0 {
		return best, err
	}
	// Engines write commas unless told otherwise, and leave the other separators in values unquoted.
	if _, rows := best.usualWidth(); rows == len(best.rows) && isFromEngine(src) {
		return best, nil
	}
	// A spreadsheet may name the separator on a line of its own.
	if named, ok := strings.CutPrefix(strings.Join(best.rows[0].cells, ","), "sep="); ok && len(named) == 1 {
		if best, err = take(named); err == nil {
			best.rows = best.rows[1:]
		}
		return best, err
	}
	for _, separator := range slices.Backward(separators[:len(separators)-1]) {
		s, err := take(separator)
		if err != nil {
			return nil, err
		}
		if score := s.score(); score[0] > 0 && slices.Compare(score, best.score()) >= 0 {
			best = s
		}
	}
	if !o.trimStated && !isFromEngine(src) && best.spacesFollowSeparators() {
		d.trimLeading = true
		return take(best.separator)
	}
	return best, nil
}

// spacesFollowSeparators reports whether the text was typed with a space after each separator.
func (s *sample) spacesFollowSeparators() bool {
	lacksSpace := func(cell string) bool { return cell != "" && cell[0] != ' ' }
	return s.rows[len(s.rows)-1].filledCells > 1 &&
		!slices.ContainsFunc(s.rows, func(row sampleRow) bool { return slices.ContainsFunc(row.cells[1:], lacksSpace) })
}

func (s *sample) read(ctx context.Context, scan *scanner, src *textfile.Source, o *options) error {
	if err := scan.open(ctx, src, s.dialect, 0, math.MaxInt64); err != nil {
		return err
	}
	scan.size = min(scan.size, sampleBytes)
	blanks, sawGap := layout{skipsEmptyRows: o.header == unstated}, false
	for scan.position() < windowBytes || len(s.rows) < 3 {
		if more, err := scan.next(ctx); !more {
			return err
		}
		for _, r := range scan.records {
			if blanks.isBlank(scan, r) {
				at := scan.starts[r.first]
				sawGap = sawGap || at > 0 && view(scan.buffer[at-1:at+1]) != "\r\n"
				continue
			}
			if r.fields() > MaxColumns && len(s.rows) == 0 {
				return sqlerr.LimitExceeded.New("cannot read %s: it has more than %d columns", src.Path, MaxColumns)
			}
			row := newSampleRow(scan, r)
			row.followsGap, sawGap = sawGap, false
			if s.rows = append(s.rows, row); len(s.rows) == sampleRows {
				return nil
			}
		}
	}
	return nil
}

func newSampleRow(scan *scanner, r record) sampleRow {
	row := sampleRow{start: scan.offsetOf(r), end: scan.offset + int64(scan.starts[r.end]), isBroken: r.broken != 0}
	for k := range min(r.fields(), MaxColumns) {
		value, _ := scan.appendValue(nil, r, k)
		if row.cells = append(row.cells, view(value)); number.Trim(view(value)) != "" {
			row.filledCells++
		}
	}
	return row
}

// usualWidth returns the commonest number of fields above one, and how many rows have it.
func (s *sample) usualWidth() (width, rows int) {
	counts := map[int]int{}
	for _, row := range s.rows {
		if n := len(row.cells); n > 1 && !row.isBroken {
			if counts[n]++; counts[n] >= rows {
				width, rows = n, counts[n]
			}
		}
	}
	return max(width, 1), rows
}

// score is higher the better the separator fits: first by rows of one width, then by whether it
// divides the first row, and then by the share of cells that come out as numbers or dates.
func (s *sample) score() []int {
	width, rows := s.usualWidth()
	if rows == 0 || len(s.rows[0].cells) == 1 && 2*rows < len(s.rows) {
		return []int{0}
	}
	typed, last := 0, s.rows[len(s.rows)-1].cells
	for _, cell := range last {
		if looksTyped(cell) {
			typed++
		}
	}
	return []int{rows, min(len(s.rows[0].cells), 2), 100 * typed / len(last), width}
}
