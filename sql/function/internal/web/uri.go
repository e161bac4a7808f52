package web

import (
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"
)

// uri is a reference split by RFC 2396, as Java and so Spark read it. Package url is no help here:
// it takes other characters, and changes the parts that it returns.
type uri struct{ scheme, authority, path, query, file, fragment part }

type part struct {
	text    string
	present bool
}

// The classes of ASCII characters.
const (
	digit = 1 << iota
	letter
	inScheme
	inLabel
	inUser
	inAuthority
	inPath
	inQuery
)

var classes = func() (table [utf8.RuneSelf]uint8) {
	const anywhere = inUser | inAuthority | inPath | inQuery
	for members, class := range map[string]uint8{
		"0123456789": digit | inScheme | inLabel | anywhere,
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ": letter | inScheme | inLabel | anywhere,
		"-": inScheme | inLabel | anywhere, "+.": inScheme | anywhere, "_!~*'();:&=$,": anywhere,
		"@": inAuthority | inPath | inQuery, "/": inPath | inQuery, "?[]": inQuery,
	} {
		for _, member := range members {
			table[member] = class
		}
	}
	return table
}()

// allOf reports whether s is made of a class. Those from inUser on also take escapes and visible
// characters beyond ASCII.
func allOf(s string, class uint8) bool {
	const hexDigits = "0123456789abcdefABCDEF"
	for at, r := range s {
		switch {
		case r < utf8.RuneSelf && classes[r]&class != 0:
		case class < inUser:
			return false
		case r == '%' && at+2 < len(s) && strings.Trim(s[at+1:at+3], hexDigits) == "":
		case r < utf8.RuneSelf || unicode.IsControl(r) || unicode.IsSpace(r):
			return false
		}
	}
	return true
}

func parseURI(s string) (u uri, ok bool) {
	s, u.fragment.text, u.fragment.present = strings.Cut(s, "#")
	if !allOf(u.fragment.text, inQuery) {
		return u, false
	}
	if end := strings.IndexAny(s, ":/?"); end >= 0 && s[end] == ':' {
		u.scheme, s = part{s[:end], true}, s[end+1:]
		if end == 0 || s == "" || !allOf(u.scheme.text[:1], letter) || !allOf(u.scheme.text, inScheme) {
			return u, false
		}
		if s[0] != '/' { // such as mailto:, which has no further parts
			return u, allOf(s, inQuery)
		}
	}
	if rest, found := strings.CutPrefix(s, "//"); found {
		end := strings.IndexAny(rest, "/?")
		if end < 0 {
			end = len(rest)
		}
		u.authority, s = part{rest[:end], end > 0}, rest[end:]
		if rest == "" && !u.fragment.present || !allOf(u.authority.text, inAuthority) && !u.part("HOST").present {
			return u, false
		}
	}
	u.file, u.path.present = part{s, true}, true
	u.path.text, u.query.text, u.query.present = strings.Cut(s, "?")
	return u, allOf(u.path.text, inPath) && allOf(u.query.text, inQuery)
}

func (u *uri) part(name string) part {
	switch name {
	case "PROTOCOL":
		return u.scheme
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		user, _ := server(u.authority.text)
		return user
	case "HOST":
		_, host := server(u.authority.text)
		return host
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "FILE":
		return u.file
	case "REF":
		return u.fragment
	default:
		return part{}
	}
}

// server splits [user@]host[:port]. An authority of any other form has neither part.
func server(authority string) (user, host part) {
	name, port := authority, ""
	if before, after, found := strings.Cut(authority, "@"); found {
		user, name = part{before, true}, after
	}
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, ']') {
		name, port = name[:colon], name[colon+1:]
	}
	if !allOf(user.text, inUser) || !allOf(port, digit) || !isHost(name) {
		return part{}, part{}
	}
	return user, part{name, true}
}

func isHost(name string) bool {
	if len(name) > 2 && name[0] == '[' && name[len(name)-1] == ']' {
		address, err := netip.ParseAddr(name[1 : len(name)-1])
		return err == nil && address.Is6()
	}
	labels, last := 0, ""
	for last = range strings.SplitSeq(strings.TrimSuffix(name, "."), ".") {
		if labels++; last == "" || last[0] == '-' || last[len(last)-1] == '-' || !allOf(last, inLabel) {
			return false
		}
	}
	if labels == 1 || allOf(last[:1], letter) {
		return true
	}
	_, err := netip.ParseAddr(name)
	return err == nil
}
