package slt

import (
	"context"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/sqlerr"
)

func TestCheck(t *testing.T) {
	doubles := func(cells ...string) Result {
		r := Result{Types: []string{"double"}}
		for _, cell := range cells {
			r.Rows = append(r.Rows, []string{cell})
		}
		return r
	}
	const ordered, unordered = "query\nq\n----\ndouble\n10.0\n5.0", "query rowsort\nq\n----\ndouble\n10.0\n5.0"
	for _, c := range []struct {
		record string
		got    Result
		err    error
		passes bool
	}{
		{ordered, doubles("10.0", "5.0"), nil, true},
		{ordered, doubles("5.0", "10.0"), nil, false},
		{ordered, doubles("10.0"), nil, false},
		{ordered, doubles("10.0", "5.0", "5.0"), nil, false},
		{ordered, doubles("10.0", "5.0001"), nil, false},
		{ordered, doubles("Infinity", "5.0"), nil, false},
		{ordered, Result{Types: []string{"float"}, Rows: doubles("10.0", "5.0").Rows}, nil, false},
		{unordered, doubles("5.0", "9.99999999999"), nil, true},
		{unordered, doubles("5.0", "5.0"), nil, false},
		{"statement ok\nq", Result{}, sqlerr.DivideByZero.New("x"), false},
		{"query error DIVIDE_BY_ZERO\nq", Result{}, sqlerr.DivideByZero.New("x"), true},
		{"query error DIVIDE_BY_ZERO\nq", Result{}, sqlerr.CastOverflow.New("x"), false},
		{"query error\nq", Result{}, sqlerr.CastOverflow.New("x"), true},
		{"query error\nq", Result{}, sqlerr.Internal.New("x"), false},
		{"query error\nq", Result{}, nil, false},
	} {
		cases, err := Parse(c.record)
		if err != nil {
			t.Fatal(err)
		}
		if err := cases[0].Check(c.got, c.err); (err == nil) != c.passes {
			t.Errorf("%q given %v, %v: %v", c.record, c.got, c.err, err)
		}
	}
}

func TestKnownFailures(t *testing.T) {
	cases, err := Parse("statement ok\ngood\n\n# A comment.\nstatement ok\nbad\n\nstatement ok\nbad\n")
	if err != nil {
		t.Fatal(err)
	}
	s := &Suite{files: []file{{"a.slt", cases}}, known: map[string]bool{}}
	for _, list := range []string{"a.slt:2 not a header", "a.slt:1"} {
		if s.addKnownFailures(list) == nil {
			t.Errorf("the list %q was accepted", list)
		}
	}
	if err := s.addKnownFailures("a.slt:1 passes by now\na.slt:5 still fails\n"); err != nil {
		t.Fatal(err)
	}
	failures := s.runFile(t.Context(), s.files[0], func(_ context.Context, sql string) (Result, error) {
		if sql == "bad" {
			return Result{}, sqlerr.UnsupportedFeature.New("bad")
		}
		return Result{}, nil
	}, "")
	if len(failures) != 2 || !strings.HasPrefix(failures[0], "a.slt:1 passes") || !strings.HasPrefix(failures[1], "a.slt:8\n") {
		t.Errorf("got %q", failures)
	}
}
