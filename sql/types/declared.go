package types

import (
	"fmt"
	"regexp"
	"strings"
)

// Length is what CHAR(n) or VARCHAR(n) adds to a string. The zero value is a plain STRING.
type Length struct {
	Limited, Padded bool
	Max             int // in characters
}

// Declared is a type as a table's column declares it.
type Declared struct {
	Type Type
	// Lengths has an entry for each string in Type, depth first. It is nil if none is limited.
	Lengths []Length
}

// Parts returns the declared types of [Type.Fields].
func (d Declared) Parts() (parts []Declared) {
	rest := d.Lengths
	for _, f := range d.Type.Fields() {
		part := Declared{Type: f.Type}
		if n := countStrings(f.Type); n > 0 && n <= len(rest) {
			part.Lengths, rest = rest[:n], rest[n:]
		}
		parts = append(parts, part)
	}
	return parts
}

func countStrings(t Type) (n int) {
	if t == String {
		return 1
	}
	if t.IsNested() {
		for _, f := range t.Fields() {
			n += countStrings(f.Type)
		}
	}
	return n
}

// Length returns the length of a string type, and the zero Length for any other.
func (d Declared) Length() Length {
	if d.Type != String || d.Lengths == nil {
		return Length{}
	}
	return d.Lengths[0]
}

// String spells the type as DESCRIBE does, such as "struct<code:char(2)>".
func (d Declared) String() string {
	return d.spell(strings.ToLower, ",", func(name string) string { return name + ":" })
}

// SQL spells the type so that it parses, such as "STRUCT<`zip code`: CHAR(5)>".
func (d Declared) SQL() string {
	return d.spell(strings.ToUpper, ", ", func(name string) string { return QuoteName(name) + ": " })
}

func (d Declared) spell(word func(string) string, comma string, label func(string) string) string {
	switch length := d.Length(); {
	case length.Padded:
		return word(fmt.Sprintf("char(%d)", length.Max))
	case length.Limited:
		return word(fmt.Sprintf("varchar(%d)", length.Max))
	case !d.Type.IsNested():
		return word(d.Type.String())
	}
	parts := d.Parts()
	if d.Type.Kind() == MapKind {
		parts = parts[0].Parts()
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.spell(word, comma, label)
	}
	if d.Type.Kind() == StructKind {
		for i, f := range d.Type.Fields() {
			texts[i] = label(f.Name) + texts[i]
		}
	}
	return word(d.Type.Kind().String()) + "<" + strings.Join(texts, comma) + ">"
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// QuoteName puts the name of a column or a field in backticks, if it needs them.
func QuoteName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
