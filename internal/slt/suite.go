package slt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

// knownFailuresFile lists the cases that do not pass, each as "folder/file.slt:line reason".
const knownFailuresFile = "known_failures.txt"

// caseTimeout turns a case that hangs into one that fails.
const caseTimeout = time.Minute

// Engine runs one statement to its end.
type Engine func(ctx context.Context, sql string) (Result, error)

// Suite is the case files under a folder.
type Suite struct {
	root  string
	files []file
	known map[string]bool // by caseName
}

type file struct {
	path  string // within the root, with slashes
	cases []Case
}

func (f file) caseName(c Case) string { return fmt.Sprintf("%s:%d", f.path, c.Line) }

// Load reads every .slt file under root, and the list of known failures in it.
func Load(root string) (*Suite, error) {
	s, folder := &Suite{root: root, known: map[string]bool{}}, os.DirFS(root)
	err := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".slt" {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		cases, err := Parse(string(text))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		s.files = append(s.files, file{name, cases})
		return nil
	})
	if err != nil {
		return nil, err
	}
	list, err := fs.ReadFile(folder, knownFailuresFile)
	if err != nil {
		return nil, err
	}
	return s, s.addKnownFailures(string(list))
}

func (s *Suite) addKnownFailures(list string) error {
	exists := map[string]bool{}
	for _, f := range s.files {
		for _, c := range f.cases {
			exists[f.caseName(c)] = true
		}
	}
	for line := range strings.Lines(list) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || strings.HasPrefix(line, "#"):
		case !exists[words[0]]:
			return fmt.Errorf("%s: no case starts at %s", knownFailuresFile, words[0])
		case len(words) == 1:
			return fmt.Errorf("%s: %s has no reason", knownFailuresFile, words[0])
		default:
			s.known[words[0]] = true
		}
	}
	return nil
}

// Run runs each file as a parallel subtest named after it, on an engine of its own.
func (s *Suite) Run(t *testing.T, open func(*testing.T) Engine) {
	t.Helper()
	for _, f := range s.files {
		t.Run(strings.TrimSuffix(f.path, ".slt"), func(t *testing.T) {
			t.Parallel()
			if failures := s.runFile(t.Context(), f, open(t), t.TempDir()); len(failures) > 0 {
				t.Errorf("%d of %d cases failed\n%s", len(failures), len(f.cases), strings.Join(failures, "\n"))
			}
		})
	}
}

func (s *Suite) runFile(ctx context.Context, f file, engine Engine, scratch string) (failures []string) {
	data := path.Join(filepath.ToSlash(s.root), path.Dir(f.path), "data")
	folders := strings.NewReplacer("$DATA", data, "$TMP", filepath.ToSlash(scratch))
	for _, c := range f.cases {
		ctx, cancel := context.WithTimeout(ctx, caseTimeout)
		err := c.Check(engine(ctx, folders.Replace(c.SQL)))
		cancel()
		switch known := s.known[f.caseName(c)]; {
		case known && err == nil:
			failures = append(failures, fmt.Sprintf("%s passes; take it out of %s\n", f.caseName(c), knownFailuresFile))
		case !known && err != nil:
			failures = append(failures, fmt.Sprintf("%s\n%s\n%v\n%s", f.caseName(c), c.SQL, err, panicSite(err)))
		}
	}
	return failures
}

// panicSite returns the places in the source that led to a panic, innermost first, or "".
func panicSite(err error) string {
	const frames = 5
	e, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || e.Class != sqlerr.Internal {
		return ""
	}
	_, stack, _ := strings.Cut(e.Excerpt, "\npanic(")
	var places []string
	for line := range strings.Lines(stack) {
		if strings.HasPrefix(line, "\t") && !strings.Contains(line, "/src/runtime/") && len(places) < frames {
			places = append(places, "  at "+strings.Fields(line)[0]+"\n")
		}
	}
	return strings.Join(places, "")
}
