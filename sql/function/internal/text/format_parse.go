package text

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
)

// directive is plain text or one conversion of a format.
type directive struct {
	text             string // what to write or, for a conversion of a value, how it was spelled
	arg              int    // which value, from 1; 0 for none
	flags            string
	width, precision int  // -1 if absent
	verb             byte // in lower case
	upper            bool
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

var specifier = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%(?:(\d{1,9})\$)?([-#+ 0,(<]*)(\d{1,9})?(?:\.(\d{1,9}))?([a-zA-Z%])`)
})

// verbOptions lists the flags that each conversion takes, and a point if it takes a precision.
var verbOptions = map[byte]string{
	's': "-<.", 'b': "-<.", 'c': "-<", 'd': "-<+ 0,(", 'o': "-<#0", 'x': "-<#0",
	'e': "-<#+ 0(.", 'f': "-<#+ 0,(.", 'g': "-<+ 0,(.", '%': "-", 'n': "",
}

func parseFormat(format string, values int) (directives []directive, err error) {
	next, last, size := 0, 0, int64(0)
	for format != "" {
		if text, _, _ := strings.Cut(format, "%"); text != "" {
			directives, format = append(directives, directive{text: text}), format[len(text):]
			continue
		}
		d, err := parseDirective(format)
		if err != nil {
			return nil, err
		}
		format, size = format[len(d.text):], size+int64(max(0, d.width, d.precision))
		if text, plain := map[byte]string{'%': "%", 'n': "\n"}[d.verb]; plain {
			d.text, d.arg = text, 0
			directives = append(directives, d)
			continue
		}
		if d.has('<') {
			d.arg = last
		} else if d.arg < 0 {
			next++
			d.arg = next
		}
		if last = d.arg; d.arg == 0 || d.arg > values {
			return nil, sqlerr.InvalidFormat.New("the format has no value for `%s`", d.text)
		}
		directives = append(directives, d)
	}
	return directives, chars.CheckSize(size)
}

func parseDirective(format string) (directive, error) {
	m := specifier().FindStringSubmatch(format)
	if m == nil {
		return directive{}, sqlerr.InvalidFormat.New("%.20q does not start with a conversion; write %%%% for a percent sign", format)
	}
	verb := m[5][0]
	d := directive{text: m[0], arg: numberOrAbsent(m[1]), flags: m[2], width: numberOrAbsent(m[3]), precision: numberOrAbsent(m[4]), verb: verb}
	if d.upper = strings.IndexByte("SBCXEG", verb) >= 0; d.upper {
		d.verb |= 0x20
	}
	options, known := verbOptions[d.verb]
	switch {
	case d.arg == 0:
		return d, sqlerr.InvalidParameterValue.New("`%s` names no value: they count from 1", d.text)
	case strings.IndexByte("aAhHtT", verb) >= 0:
		return d, sqlerr.UnsupportedFeature.New("the conversion `%s` is not supported in formats", d.text)
	case !known:
		return d, sqlerr.InvalidFormat.New("`%s` is not a conversion", d.text)
	case strings.Trim(d.flags, options) != "", d.precision >= 0 && !strings.Contains(options, "."),
		d.has('-') && d.has('0'), d.has('+') && d.has(' '), d.width < 0 && (d.has('-') || d.has('0')):
		return d, sqlerr.InvalidFormat.New("the flags, width and precision of `%s` do not go together", d.text)
	}
	return d, nil
}

func numberOrAbsent(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return -1
}
