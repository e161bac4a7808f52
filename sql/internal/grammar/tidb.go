package grammar

import (
	"errors"
	"sync"

	"github.com/pingcap/tidb/pkg/parser"
	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/glintsql/glint/sql/sqlerr"
)

// TiDB makes no parser until a driver has set its hooks for literals. A draft has no literals, so
// any hooks will do: a host's own are left alone, and win if they are set later.
func init() {
	noLiteral := func(string) (any, error) { return nil, errors.ErrUnsupported }
	if tidb.NewValueExpr == nil {
		tidb.NewValueExpr = func(any, string, string) tidb.ValueExpr { return nil }
	}
	if tidb.NewParamMarkerExpr == nil {
		tidb.NewParamMarkerExpr = func(int) tidb.ParamMarkerExpr { return nil }
	}
	if tidb.NewHexLiteral == nil {
		tidb.NewHexLiteral = noLiteral
	}
	if tidb.NewBitLiteral == nil {
		tidb.NewBitLiteral = noLiteral
	}
}

var parsers = sync.Pool{New: func() any { return parser.New() }}

// Resolve parses the draft, which is one query, and delivers the parts of all its forms.
// Mistakes in the user's text are found while respelling, so an error here is a bug.
func (d *Draft) Resolve() error {
	p := parsers.Get().(*parser.Parser)
	defer parsers.Put(p)
	statements, _, err := p.ParseSQL(string(d.text))
	if err != nil {
		return sqlerr.Internal.New("the respelled query does not parse: %w", err)
	}
	c := converter{forms: d.forms, operators: d.operators}
	c.relation(statements[0])
	return nil
}
