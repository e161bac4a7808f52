package regex

import (
	"strings"

	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Expand appends a replacement for a match in s. In the template, $n and ${name} stand for groups,
// and a backslash makes the next character plain.
func (r *Regexp) Expand(buf []byte, template, s string, m Match) ([]byte, error) {
	for rest := template; rest != ""; {
		b := rest[0]
		switch rest = rest[1:]; {
		case b == '\\' && rest == "":
			return nil, sqlerr.InvalidRegexpReplace.New("the replacement %.200q ends with a backslash", template)
		case b == '\\':
			buf, rest = append(buf, rest[0]), rest[1:]
		case b == '$':
			group, size := r.reference(rest)
			if size == 0 {
				return nil, sqlerr.InvalidRegexpReplace.New(`in the replacement %.200q, a $ names no group of %.200q; write \$ for a dollar sign`, template, r.pattern)
			}
			from, to := m.Group(group)
			if err := chars.CheckSize(int64(len(buf) + to - from)); err != nil {
				return nil, err
			}
			buf, rest = append(buf, s[from:to]...), rest[size:]
		default:
			buf = append(buf, b)
		}
	}
	return buf, chars.CheckSize(int64(len(buf)))
}

// reference reads the name or number of a group. The size is zero if there is no such group.
func (r *Regexp) reference(s string) (group, size int) {
	if braced, ok := strings.CutPrefix(s, "{"); ok {
		if name, _, closed := strings.Cut(braced, "}"); closed && r.names[name] > 0 {
			return r.names[name], len(name) + 2
		}
	}
	if group, size = groupNumber(s, r.groups); group > r.groups {
		return 0, 0
	}
	return group, size
}
