package json

import (
	"cmp"
	"context"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/parallel"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// survey is what opening a file finds. It is not changed afterwards.
type survey struct {
	*textfile.Source
	isStream bool // its records are not one to a line
	parts    []part
	rows     int64 // an estimate unless types are inferred

	types        *jsonvalue.Inference
	hasMalformed bool
}

// part is a split. In a stream it starts where a record ends.
type part struct {
	catalog.Split
	inArray bool
}

type surveyor struct {
	*options
	infers     bool
	splitBytes int64
}

func (v *surveyor) survey(ctx context.Context, f files.File, threads int) (_ *survey, memory int64, err error) {
	s := &survey{}
	if s.Source, err = textfile.NewSource(ctx, f, v.charset); err != nil {
		return nil, 0, err
	}
	if err = v.sniff(ctx, s); err == nil && v.infers {
		err = v.readAll(ctx, s, threads)
		memory = 256 * int64(s.types.Names())
	}
	if err != nil {
		return nil, 0, s.Report(ctx, err)
	}
	return s, memory + 1024 + 64*int64(len(s.parts)), nil
}

// sniff looks at the start of a file to divide it and to estimate its rows.
func (v *surveyor) sniff(ctx context.Context, s *survey) error {
	const sampleBytes = 16 << 10
	var w textfile.Window
	defer w.Close()
	if err := w.Open(ctx, s.Source, 0, sampleBytes); err != nil {
		return err
	}
	if err := w.Advance(ctx, 0); err != nil {
		return err
	}
	sample := w.Text()
	if strings.Contains(sample[:min(2, len(sample))], "\x00") {
		return textfile.NewFault(0, "it holds NUL bytes; if the file is text, name its character set, such as UTF-16LE, in the option `encoding`")
	}
	s.rows = int64(max(strings.Count(sample, "}\n")+strings.Count(sample, "}\r"), strings.Count(sample, "},")/2, 1)) * s.Size / int64(max(len(sample), 1))
	s.isStream = v.mode == textfile.FailFast && (v.multiLine || v.Either("multiLine", "lineSep") == "" && v.looksLikeStream(sample))
	framing := v.framing
	framing.Whole = framing.Whole || s.isStream
	for _, split := range framing.Splits(s.Source, v.splitBytes) {
		s.parts = append(s.parts, part{Split: split})
	}
	return nil
}

// looksLikeStream reports whether a text starts with anything but an object that ends on its line.
func (v *surveyor) looksLikeStream(sample string) bool {
	sample = strings.TrimSpace(sample)
	end := strings.IndexAny(sample, "\r\n")
	if !strings.HasPrefix(sample, "{") || end < 0 {
		return !strings.HasPrefix(sample, "{")
	}
	scan := jsonvalue.Scanner{Syntax: v.blank.Syntax}
	scan.Reset(sample[:end])
	scan.Next()
	scan.Skip()
	_, isCutShort := scan.Fault()
	return scan.Failed() && isCutShort
}

// finding is what one part holds.
type finding struct {
	types        *jsonvalue.Inference
	rows         int64
	hasMalformed bool
	parts        []part // into which a stream divides
	err          error
}

// readAll infers the types of a file from its parts in parallel. They are merged in order, so that
// neither the types nor the first fault depend on timing.
func (v *surveyor) readAll(ctx context.Context, s *survey, threads int) (err error) {
	if s.types, err = v.newInference(); err != nil {
		return err
	}
	findings, cursors := make([]finding, len(s.parts)), make([]cursor, min(threads, len(s.parts)))
	err = parallel.Do(ctx, len(cursors), len(s.parts), func(worker, i int) error {
		findings[i].err = v.read(ctx, &cursors[worker], s, s.parts[i], &findings[i])
		return findings[i].err
	})
	for i := range cursors {
		cursors[i].lines.Close()
	}
	s.rows = 0
	for _, f := range findings {
		if f.err != nil || f.types == nil {
			return cmp.Or(f.err, err)
		}
		s.types.Merge(f.types)
		s.rows, s.hasMalformed = s.rows+f.rows, s.hasMalformed || f.hasMalformed
	}
	if s.isStream {
		s.parts = findings[0].parts
	}
	return err
}

func (v *surveyor) read(ctx context.Context, c *cursor, s *survey, p part, f *finding) error {
	f.types, _ = v.newInference() // readAll made one too
	f.parts = []part{p}
	if err := c.open(ctx, v.options, s, p); err != nil {
		return err
	}
	for size := cmp.Or(v.splitBytes, files.SplitBytes(s.Size)); ; {
		if more, err := c.fill(ctx); !more || err != nil {
			return err
		}
		for at := c.next(); at != nothing; at = c.next() {
			if at == malformed {
				f.hasMalformed = true
			} else if f.types.Observe(&c.scan); c.confirm() {
				f.rows++
				if s.isStream && s.Seekable {
					f.divide(c, size)
				}
			}
		}
		if err := f.types.Err(); err != nil {
			return tooManyNames(s.Path, err)
		}
	}
}

// divide starts a new part after the cursor's record, if the last has reached a size.
func (f *finding) divide(c *cursor, size int64) {
	last, offset := &f.parts[len(f.parts)-1], c.lines.Offset+int64(c.used)
	if offset-last.Offset >= size {
		last.Length = offset - last.Offset
		f.parts = append(f.parts, part{catalog.Split{Path: last.Path, Index: len(f.parts), Offset: offset, Length: textfile.ToEnd}, c.inArray})
	}
}

func tooManyNames(path string, err error) error {
	return sqlerr.LimitExceeded.New("cannot infer the columns of %s: %w; state the columns, with a MAP for objects whose names are data", path, err)
}
