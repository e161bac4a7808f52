package glint

import (
	"context"
	"strings"
	"testing"

	"github.com/glintsql/glint/internal/render"
	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/internal/slt"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage"
)

// variants are ways to run the same cases. All must give the same answers.
var variants = []struct {
	name    string
	threads int
	variant session.Variant
}{
	{name: "default"},
	{name: "unoptimized", variant: session.Variant{RequiredRulesOnly: true}},
	{name: "tiny-batches", variant: session.Variant{BatchRows: 3}},
	{name: "one-thread", threads: 1},
	{name: "four-threads", threads: 4},
	{name: "encoded", variant: session.Variant{EncodePlans: true}},
}

// TestSQL runs the case files under testdata. To run one file in one variant:
//
//	go test -run TestSQL/default/conformance/query/join .
func TestSQL(t *testing.T) {
	suite, err := slt.Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) {
			suite.Run(t, func(t *testing.T) slt.Engine {
				t.Helper()
				engine := openChecked(t, Config{Threads: v.threads}, v.variant)
				return func(ctx context.Context, sql string) (slt.Result, error) { return answer(ctx, engine, sql) }
			})
		})
	}
}

// TestSQLOnDisk runs the cases on a warehouse that is read afresh for each statement.
func TestSQLOnDisk(t *testing.T) {
	suite, err := slt.Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	suite.Run(t, func(t *testing.T) slt.Engine {
		t.Helper()
		if !strings.Contains(t.Name(), "/table/") && !strings.HasSuffix(t.Name(), "/pipelines") {
			t.Skip("the file is not about tables")
		}
		config := Config{Warehouse: t.TempDir()}
		engine := openChecked(t, config, session.Variant{})
		return func(ctx context.Context, sql string) (_ slt.Result, err error) {
			if engine.core.Catalog, _, err = config.catalog(storage.New(0, nil)); err != nil {
				t.Fatal(err)
			}
			return answer(ctx, engine, sql)
		}
	})
}

// openChecked opens an engine that validates its plans and poisons the memory that it frees.
func openChecked(t *testing.T, config Config, variant session.Variant) *Engine {
	t.Helper()
	variant.Check = true
	engine, err := open(config, variant)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return engine
}

func answer(ctx context.Context, engine *Engine, sql string) (result slt.Result, _ error) {
	df, err := engine.SQL(ctx, sql)
	if err != nil {
		return result, err
	}
	cursor, cells, err := start(ctx, df.query, render.NewCells)
	if err != nil {
		return result, err
	}
	for _, f := range cursor.Schema {
		result.Types = append(result.Types, f.Type.String())
	}
	err = cursor.Each(func(batch *vector.Batch) error {
		texts, err := cells.Of(batch)
		if err != nil {
			return err
		}
		for i := range batch.Rows {
			row := make([]string, len(texts))
			for j, text := range texts {
				if row[j] = slt.Null; !text.IsNull(i) {
					row[j] = slt.Cell(string(text.Bytes(i)))
				}
			}
			result.Rows = append(result.Rows, row)
		}
		return nil
	})
	return result, err
}
