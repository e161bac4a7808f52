package csv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 20

// layout decides where the header is, if there is one.
func (s *sample) layout(o *options, declared []string) (*layout, error) {
	l := &layout{dialect: s.dialect, forgivesPadding: !o.modeStated, skipsEmptyRows: o.header == unstated && declared == nil}
	if len(s.rows) == 0 {
		l.start = -1
		return l, nil
	}
	header := -1
	switch {
	case o.header == yes:
		header = 0
	case o.header == no:
	case declared != nil:
		header = s.findNames(declared)
	default:
		header = s.findHeader()
	}
	l.start, l.width = s.rows[0].start, len(s.rows[0].cells)
	if header >= 0 {
		row := s.rows[header]
		if row.isBroken && o.mode == textfile.FailFast {
			return nil, textfile.NewFault(row.start, "a quote in the header is not closed at the end of its field; see the options `quote` and `escape`")
		}
		if err := textfile.CheckUTF8(strings.Join(row.cells, ""), row.start); err != nil {
			return nil, err
		}
		l.start, l.width = row.end, len(row.cells)
		for _, name := range row.cells {
			if o.header == unstated {
				name = strings.TrimSpace(name)
			}
			l.names = append(l.names, name)
		}
	}
	if declared != nil && (header < 0 || o.header == yes && (o.modeStated || !s.predates(declared))) {
		l.width = len(declared)
		l.required = l.width
		return l, nil
	}
	for l.required = l.width; l.forgivesPadding && l.required > 1 && header >= 0 && l.names[l.required-1] == ""; {
		l.required--
	}
	return l, nil
}

// findNames returns the row that holds all the given names, below nothing but a title, or -1.
func (s *sample) findNames(names []string) int {
	for i, row := range s.rows[:min(len(s.rows), maxTitleRows)] {
		held := map[string]bool{}
		for _, cell := range row.cells {
			held[strings.ToLower(strings.TrimSpace(cell))] = true
		}
		if !slices.ContainsFunc(names, func(name string) bool { return !held[strings.ToLower(strings.TrimSpace(name))] }) {
			return i
		}
		if row.filledCells > 1 && len(row.cells) >= len(names) || len(names) == 1 {
			break
		}
	}
	if s.predates(names) {
		return 0
	}
	return -1
}

// predates reports whether the file is from before the last of some columns were added: it names and holds only the first ones.
func (s *sample) predates(names []string) bool {
	first := s.rows[0].cells
	return len(first) < len(names) && slices.EqualFunc(first, names[:len(first)], isSameName) &&
		!slices.ContainsFunc(s.rows, func(row sampleRow) bool { return len(row.cells) > len(first) })
}

func isSameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// findHeader returns the row that names the columns, or -1. Rows above it are dropped, so it is
// below the first only if there is good reason to take those for a title.
func (s *sample) findHeader() int {
	width, _ := s.usualWidth()
	widest := 0
	for _, row := range s.rows {
		if len(row.cells) == width {
			widest = max(widest, row.filledCells)
		}
	}
	isTerse := true // each row above has one cell, its first
	for i, row := range s.rows[:min(len(s.rows), maxTitleRows)] {
		if i > 0 && row.filledCells > 1 && row.filledCells >= widest-1 {
			isSetApart := isTerse && (row.followsGap || row.filledCells > 2)
			if labels, values := s.weigh(i); values == 0 && (labels > 0 || isSetApart) {
				return i
			}
			if !row.isNote(width, widest) {
				break
			}
		}
		if !row.isNote(width, widest) || s.labelsAbove(i) {
			break
		}
		isTerse = isTerse && row.filledCells == 1 && row.cells[0] != "" && !looksTyped(row.cells[0])
	}
	if labels, values := s.weigh(0); labels > 0 || values == 0 {
		return 0
	}
	return -1
}

// isNote reports whether a row has too little in it to be one of a table's.
func (row sampleRow) isNote(width, widest int) bool {
	return width > 1 && (row.filledCells == 1 || 2*row.filledCells <= widest || len(row.cells) < width && row.filledCells < widest)
}

// labelsAbove reports whether row i names the numbers or dates that are right below it.
func (s *sample) labelsAbove(i int) bool {
	labels, _ := s.weigh(i)
	return labels > 0 && s.rows[i].filledCells > 1
}

// missingWords are what people write for no value. They are no sign of a header.
var missingWords = []string{"", "na", "n/a", "#n/a", "nan", "null", "none", `\n`, "-", "?", "."}

// weigh counts the cells of row i that are words above numbers or dates, and those that are such values themselves.
func (s *sample) weigh(i int) (labels, values int) {
	var years []int
	for k, cell := range s.rows[i].cells {
		switch cell = number.Trim(cell); {
		case isMissing(cell):
		case looksTyped(cell):
			values++
			if year, err := strconv.Atoi(cell); err == nil && year >= 1800 && year <= 2200 {
				years = append(years, year)
			}
		case s.isTypedBelow(i, k):
			labels++
		}
	}
	if len(years) == values && s.areYearNames(i, years) {
		return labels + values, 0
	}
	return labels, values
}

// areYearNames reports whether a row's years run in order, as they do in no row below it.
func (s *sample) areYearNames(i int, years []int) bool {
	if len(years) < 2 || i+1 == len(s.rows) {
		return false
	}
	step := years[1] - years[0]
	for k := 1; k < len(years); k++ {
		if step == 0 || years[k]-years[k-1] != step {
			return false
		}
	}
	return !slices.ContainsFunc(s.rows[i+1].cells, func(cell string) bool {
		year, err := strconv.Atoi(cell)
		return err == nil && max(year-years[0], years[0]-year) < 100
	})
}

func isMissing(cell string) bool {
	return slices.ContainsFunc(missingWords, func(word string) bool { return strings.EqualFold(word, cell) })
}

// isTypedBelow reports whether column k has values below row i, and they are all numbers, dates or booleans.
func (s *sample) isTypedBelow(i, k int) (found bool) {
	for _, row := range s.rows[i+1:] {
		if k < len(row.cells) && !isMissing(number.Trim(row.cells[k])) {
			if !looksTyped(row.cells[k]) {
				return false
			}
			found = true
		}
	}
	return found
}

// looksTyped reports whether a cell is a boolean, or digits with the punctuation of a number, date or time.
func looksTyped(cell string) bool {
	cell = number.Trim(cell)
	if isBoolean(cell) {
		return true
	}
	first := strings.TrimLeft(cell, "+-.,")
	return first != "" && isDigit(first[0]) && strings.Trim(cell, "0123456789+-.,:/ eETZ") == ""
}
