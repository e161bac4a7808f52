// Command host shows that Glint links and runs beside a later Arrow's Parquet and Flight packages,
// which clash with those of the Arrow that Glint uses. .ci/run builds it in a module of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	_ "github.com/apache/arrow-go/v18/arrow/flight"
	_ "github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/glintsql/glint"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	engine, err := glint.Open(glint.Config{})
	if err != nil {
		return err
	}
	defer engine.Close()
	df, err := engine.SQL(ctx, "SELECT sum(id) FROM range(?) GROUP BY id % 2 ORDER BY 1", 100)
	if err != nil {
		return err
	}
	sums, err := glint.Collect[int](ctx, df)
	if err != nil {
		return err
	}
	if want := []int{2450, 2500}; !slices.Equal(sums, want) {
		return fmt.Errorf("got %v, want %v", sums, want)
	}
	return df.Show(ctx)
}
