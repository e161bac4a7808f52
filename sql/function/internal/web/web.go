// Package web holds the functions on URLs.
package web

import (
	"net/url"
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Family is the URL functions.
var Family = function.Family{Name: "URL", Functions: []function.Function{
	{
		Name: "parse_url", Usage: "parse_url(url, part[, key])",
		Doc: "One part of a URL, as it is written there, or NULL: 'PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'PATH', 'QUERY', " +
			"'FILE' (the path and query) or 'REF'. With 'QUERY' and a key, the first value of that parameter.",
		Examples: []function.Example{
			{SQL: "parse_url('https://example.com/a?q=1', 'HOST')", Want: "example.com"},
			{SQL: "parse_url('https://example.com/a?q=1', 'QUERY', 'q')", Want: "1"},
		},
		Scalar: bindParse,
	},
	{
		Name: "try_parse_url", Usage: "try_parse_url(url, part[, key])", Doc: "Like `parse_url`, but NULL for a malformed URL.",
		Examples: []function.Example{{SQL: "try_parse_url('not a url', 'PATH')", Want: "NULL"}},
		Scalar:   function.Try(bindParse),
	},
	{
		Name: "url_encode", Usage: "url_encode(str)", Doc: "The string escaped as a web form does it, with + for a space.",
		Examples: []function.Example{{SQL: "url_encode('a b&é')", Want: "a+b%26%C3%A9"}},
		Scalar:   function.Overloads(function.Unary(types.String, types.String, encode)),
	},
	{
		Name: "url_decode", Usage: "url_decode(str)", Doc: "The reverse of `url_encode`.",
		Examples: []function.Example{{SQL: "url_decode('a+b%26%C3%A9')", Want: "a b&é"}},
		Scalar:   bindDecode,
	},
	{
		Name: "try_url_decode", Usage: "try_url_decode(str)", Doc: "Like `url_decode`, but NULL for a malformed escape.",
		Examples: []function.Example{{SQL: "try_url_decode('100%')", Want: "NULL"}},
		Scalar:   function.Try(bindDecode),
	},
}}

// asInJava mends the two characters that Java's forms treat otherwise than Go's.
var asInJava = strings.NewReplacer("%2A", "*", "~", "%7E")

func encode(s string) string {
	return asInJava.Replace(url.QueryEscape(strings.ToValidUTF8(s, "\uFFFD")))
}

var bindDecode = function.Fixed(types.String, function.Traits{}, chars.Build(func(buf []byte, f *function.Frame, i int) ([]byte, error) {
	plain, err := url.QueryUnescape(f.Args[0].Text(i))
	if err != nil {
		return nil, sqlerr.CannotDecodeURL.New("in %.200q, a %% is not followed by two hexadecimal digits", f.Args[0].Text(i))
	}
	return chars.AppendValid(buf, plain), nil
}), 1, types.String)

var bindParse = function.Fixed(types.String, function.Traits{}, function.Stateless(parse), 2, types.String, types.String, types.String)

func parse(f *function.Frame) error {
	return function.Fill(f, func(i int) (string, error) {
		name, keyed := f.Args[1].Text(i), len(f.Args) > 2
		if keyed && name != "QUERY" {
			return "", function.ErrNull
		}
		u, ok := parseURI(f.Args[0].Text(i))
		if !ok {
			return "", sqlerr.InvalidURL.New("%.200q is not a well-formed URL; `try_parse_url` gives NULL instead", f.Args[0].Text(i))
		}
		p := u.part(name)
		if keyed {
			p = parameter(p.text, f.Args[2].Text(i))
		}
		if !p.present {
			return "", function.ErrNull
		}
		return p.text, nil
	})
}

func parameter(query, key string) part {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, found := strings.Cut(pair, "="); found && name == key {
			return part{value, true}
		}
	}
	return part{}
}
