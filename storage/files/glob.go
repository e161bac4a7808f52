package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/glintsql/glint/sql/sqlerr"
)

// maxAlternatives bounds the patterns that one glob's braces multiply into.
const maxAlternatives = 10_000

// expand returns the sorted paths that a glob with *, ?, [a-z] and {a,b} matches. A path that exists
// as it is written stands for itself, so "report [final].csv" needs no escapes.
func expand(ctx context.Context, system FileSystem, pattern string) ([]string, error) {
	if !strings.ContainsAny(pattern, "*?[{") {
		return []string{pattern}, nil
	}
	if _, err := system.Stat(ctx, pattern); err == nil {
		return []string{pattern}, nil
	}
	alternatives, err := expandBraces(pattern)
	if err != nil {
		return nil, err
	}
	var matches []string
	for _, alternative := range alternatives {
		found, err := glob(ctx, system, Join(alternative))
		if err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	if len(matches) == 0 {
		return nil, sqlerr.PathNotFound.New("no file matches %s", pattern)
	}
	slices.Sort(matches)
	return slices.Compact(matches), nil
}

// expandBraces spells out every choice among the pattern's {a,b} groups, innermost first.
func expandBraces(pattern string) ([]string, error) {
	var done []string
	for pending := []string{pattern}; len(pending) > 0; pending = pending[1:] {
		head, tail, closed := strings.Cut(pending[0], "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 {
			done = append(done, pending[0])
			continue
		}
		for choice := range strings.SplitSeq(head[open+1:], ",") {
			pending = append(pending, head[:open]+choice+tail)
		}
		if len(done)+len(pending) > maxAlternatives {
			return nil, sqlerr.LimitExceeded.New("the braces of %s give more than %d paths", pattern, maxAlternatives)
		}
	}
	return done, nil
}

// glob matches a clean pattern without braces, one path element at a time.
func glob(ctx context.Context, system FileSystem, pattern string) ([]string, error) {
	if !strings.ContainsAny(pattern, "*?[") {
		if _, err := system.Stat(ctx, pattern); err != nil {
			return nil, unlessAbsent(pattern, err)
		}
		return []string{pattern}, nil
	}
	folders, err := glob(ctx, system, Dir(pattern))
	if err != nil {
		return nil, err
	}
	element := filepath.Base(pattern)
	var matches []string
	for _, folder := range folders {
		entries, err := system.ReadDir(ctx, folder)
		if err := unlessAbsent(folder, err); err != nil {
			return nil, err
		}
		for _, entry := range entries {
			ok, err := matchName(element, entry.Name())
			if err != nil {
				return nil, sqlerr.PathNotFound.New("%s is neither a file nor a well-formed glob", pattern)
			}
			if ok && (entry.Name() == element || !Hidden(entry.Name())) {
				matches = append(matches, Join(folder, entry.Name()))
			}
		}
	}
	return matches, nil
}

func matchName(pattern, name string) (bool, error) {
	return path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
}

// NameFilter returns the test of whether a file's name matches a glob.
func NameFilter(pattern string) (func(name string) bool, error) {
	alternatives, err := expandBraces(pattern)
	if err != nil {
		return nil, err
	}
	for _, alternative := range alternatives {
		if _, err := matchName(alternative, ""); err != nil {
			return nil, sqlerr.InvalidOptions.New("%s is not a well-formed glob", pattern)
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(alternatives, func(alternative string) bool {
			ok, _ := matchName(alternative, name)
			return ok
		})
	}, nil
}

// Absent reports whether an error only says that nothing is at a path.
func Absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// unlessAbsent drops the errors that only say that a glob does not match at path.
func unlessAbsent(path string, err error) error {
	if err == nil || Absent(err) {
		return nil
	}
	return ReadError(path, err)
}
