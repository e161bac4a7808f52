package numeric

import (
	"regexp"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var patternFunctions = []function.Function{
	{
		Name: "format_number", Usage: "format_number(x, digits | pattern)",
		Doc: "A number with commas between its thousands and so many digits after the point, or by a pattern of Java's DecimalFormat. " +
			"A tie is rounded to the even neighbour.",
		Examples: []function.Example{{SQL: "format_number(1234567.891, 2)", Want: "1,234,567.89"}, {SQL: "format_number(0.256, '0.0%')", Want: "25.6%"}},
		Scalar:   bindFormatNumber,
	},
}

// maxFractionDigits is the most digits after the point that format_number takes as a number.
const maxFractionDigits = 10_000

// pattern is a pattern of Java's DecimalFormat, in the US locale.
type pattern struct {
	positive, negative       affixes
	minWhole, maxWhole       int
	minFraction, maxFraction int
	grouping                 int // digits between commas, or zero
	alwaysPoint              bool
	exponentDigits           int // zero for no exponent
	shift                    int // places that the point moves right, for a percentage
}

type affixes struct{ prefix, suffix string }

func groupedPattern(fraction int) pattern {
	return pattern{negative: affixes{prefix: "-"}, minWhole: 1, minFraction: fraction, maxFraction: fraction, grouping: 3}
}

const (
	affixSyntax  = `((?:'[^']*'|[^#0,.;'])*)`
	numberSyntax = `([#,]*[0,]*)(?:(\.)(0*)(#*))?(?:E(0+))?`
)

var patternSyntax = regexp.MustCompile(`^` + affixSyntax + numberSyntax + affixSyntax + `(?:;` + affixSyntax + `[#0,.E]*` + affixSyntax + `)?$`)

func parsePattern(text string) (pattern, error) {
	if text == "" {
		return groupedPattern(0), nil
	}
	part := patternSyntax.FindStringSubmatch(text)
	if part == nil || strings.HasSuffix(part[2], ",") {
		return pattern{}, sqlerr.InvalidFormat.New("%.100q is no number pattern, such as '#,##0.00'", text)
	}
	whole, point := part[2], part[3] != ""
	p := pattern{
		minWhole: strings.Count(whole, "0"), maxWhole: len(whole) - strings.Count(whole, ","),
		minFraction: len(part[4]), maxFraction: len(part[4] + part[5]), exponentDigits: len(part[6]),
	}
	p.alwaysPoint = point && (p.maxWhole == 0 || p.maxFraction == 0)
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		p.grouping = len(whole) - comma - 1
	}
	if point && p.minWhole+p.minFraction == 0 { // the digit next to the point counts as a zero
		p.minWhole = min(p.maxWhole, 1)
		p.minFraction = min(p.maxFraction, 1-p.minWhole)
	}
	p.negative = affixes{p.unquote(part[8]), p.unquote(part[9])}
	p.shift = 0 // only the positive pattern scales
	p.positive = affixes{p.unquote(part[1]), p.unquote(part[7])}
	if p.negative == p.positive || !strings.Contains(text[len(part[1]):], ";") || strings.HasSuffix(text, ";") {
		p.negative = affixes{"-" + p.positive.prefix, p.positive.suffix}
	}
	return p, nil
}

// unquote returns the text that a prefix or a suffix stands for, and notes a percentage.
func (p *pattern) unquote(affix string) string {
	var text strings.Builder
	pieces := strings.Split(affix, "'")
	for i, piece := range pieces {
		quoted := i%2 == 1
		if piece == "" && i > 0 && i < len(pieces)-1 && (quoted || pieces[i-1] != "") {
			piece = "'"
		}
		if !quoted {
			piece = strings.ReplaceAll(strings.ReplaceAll(piece, "¤¤", "USD"), "¤", "$")
			p.shift += 2*strings.Count(piece, "%") + 3*strings.Count(piece, "‰")
		}
		text.WriteString(piece)
	}
	return text.String()
}

func bindFormatNumber(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	params := c.Types()
	for i, fallback := range []types.Type{types.Double, types.Int} {
		if params[i] == types.Null {
			params[i] = fallback
		}
	}
	if !params[0].IsNumeric() || params[1] != types.Int && params[1] != types.String {
		return nil, c.Mismatch("it takes a number, and an int or a string")
	}
	return &function.Scalar{Signature: function.Signature{Params: params, Result: types.String}, New: func() function.Kernel {
		return (&numberFormatter{pattern: groupedPattern(0)}).run
	}}, nil
}

// numberFormatter keeps the last pattern, which is seldom another than the next.
type numberFormatter struct {
	text    string
	pattern pattern
	number  numeral
}

func (n *numberFormatter) run(f *function.Frame) error {
	format := f.Args[1]
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
		if format.Type() == types.Int {
			switch digits := int(format.Int64(i)); {
			case digits < 0:
				return nil, function.ErrNull
			case digits > maxFractionDigits:
				return nil, sqlerr.LimitExceeded.New("format_number writes at most %d digits after the point, not %d", maxFractionDigits, digits)
			default:
				n.pattern.minFraction, n.pattern.maxFraction = digits, digits
			}
		} else if text := format.Text(i); text != n.text {
			p, err := parsePattern(text)
			if err != nil {
				return nil, err
			}
			n.text, n.pattern = strings.Clone(text), p
		}
		n.number.read(f.Args[0], i, n.pattern.shift)
		return n.pattern.write(buf, &n.number), nil
	})
}
