package regex

import (
	"strings"
	"unicode"
)

// posixClasses has the ASCII ranges of the classes that have Unicode forms too.
var posixClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09",
	"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "  \t\t", "Cntrl": "\x00\x1f\x7f\x7f",
	"XDigit": "09afAF", "Space": "\t\r  ", "Word": "azAZ09__",
}

// unicodeClass returns a class by its name in lower case, or nil.
func unicodeClass(name string) charset {
	switch strings.ReplaceAll(name, "_", "") {
	case "alpha", "alphabetic":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "letter":
		return fromTables(unicode.L)
	case "letterordigit", "ld":
		return fromTables(unicode.L, unicode.Nd)
	case "lower", "lowercase":
		return fromTables(unicode.Ll, unicode.Other_Lowercase)
	case "upper", "uppercase":
		return fromTables(unicode.Lu, unicode.Other_Uppercase)
	case "titlecase":
		return fromTables(unicode.Lt)
	case "ideographic":
		return fromTables(unicode.Ideographic)
	case "digit":
		return fromTables(unicode.Nd)
	case "xdigit", "hexdigit":
		return fromTables(unicode.Nd, unicode.Hex_Digit)
	case "alnum":
		return union(unicodeClass("alpha"), fromTables(unicode.Nd))
	case "word":
		return union(unicodeClass("alnum"), fromTables(unicode.M, unicode.Pc, unicode.Join_Control))
	case "punct", "punctuation":
		return fromTables(unicode.P)
	case "space", "whitespace":
		return fromTables(unicode.White_Space)
	case "blank":
		return union(fromTables(unicode.Zs), ranges("\t\t"))
	case "cntrl", "control", "isocontrol":
		return fromTables(unicode.Cc)
	case "graph":
		return fromTables(unicode.White_Space, unicode.Cc, unicode.Cs, unicode.Cn).negate()
	case "print":
		return union(unicodeClass("graph"), fromTables(unicode.Zs))
	case "assigned", "defined":
		return fromTables(unicode.Cn).negate()
	case "ascii":
		return ranges(posixClasses["ASCII"])
	default:
		return nil
	}
}

func (m mode) posixClass(name string) charset {
	if m&unicodeClasses != 0 {
		return unicodeClass(strings.ToLower(name))
	}
	return ranges(posixClasses[name])
}

// property returns the set that \p{name} stands for, or nil.
func (m mode) property(name string) charset {
	if key, value, found := strings.Cut(name, "="); found {
		switch strings.ToLower(key) {
		case "sc", "script":
			return script(value)
		case "gc", "general_category":
			return m.category(value)
		}
		return nil
	}
	if m&ignoreCase != 0 {
		name = strings.NewReplacer("LowerCase", "Letter", "UpperCase", "Letter", "Lowercase", "Alpha", "Uppercase", "Alpha", "Lower", "Alpha", "Upper", "Alpha").Replace(name)
	}
	if rest, ok := strings.CutPrefix(name, "Is"); ok {
		return union(unicodeClass(strings.ToLower(rest)), m.category(rest), script(rest))
	}
	if rest, ok := strings.CutPrefix(name, "java"); ok {
		return unicodeClass(strings.ToLower(rest))
	}
	if _, ok := posixClasses[name]; ok {
		return m.posixClass(name)
	}
	return m.category(name)
}

func (m mode) category(name string) charset {
	if m&ignoreCase != 0 && (name == "Lu" || name == "Ll" || name == "Lt") {
		name = "LC"
	}
	if table := unicode.Categories[name]; table != nil {
		return fromTables(table)
	}
	return nil
}

func script(name string) charset {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return fromTables(table)
		}
	}
	return nil
}

// shorthand returns the set of an escape such as \d or \W, or nil.
func (m mode) shorthand(letter rune) charset {
	var set charset
	switch letter {
	case 'd':
		set = m.posixClass("Digit")
	case 's':
		set = m.posixClass("Space")
	case 'w':
		set = m.posixClass("Word")
	case 'h':
		set = union(unicodeClass("blank"), ranges("\u180e\u180e"))
	case 'v':
		set = ranges("\n\r\u0085\u0085\u2028\u2029")
	case 'D', 'S', 'W', 'H', 'V':
		set = m.shorthand(unicode.ToLower(letter)).negate()
	}
	return set
}
