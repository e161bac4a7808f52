package glint_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

const createSurvey = `CREATE TEMPORARY VIEW survey AS
	SELECT * FROM VALUES ('Peru', 31), ('Peru', 38), ('Kenya', 24), ('Kenya', 52) AS t(country, age)`

func Example() {
	ctx := context.Background()
	eng, err := glint.Open(glint.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer eng.Close()

	if _, err := eng.SQL(ctx, createSurvey); err != nil {
		log.Fatal(err)
	}
	df, err := eng.SQL(ctx, "SELECT country, count(*) AS n FROM survey WHERE age < ? GROUP BY 1 ORDER BY n DESC", 40)
	if err != nil {
		log.Fatal(err)
	}
	if err := df.Show(ctx); err != nil {
		log.Fatal(err)
	}

	type Count struct {
		Country string
		N       int
	}
	counts, err := glint.Collect[Count](ctx, df)
	fmt.Println(counts, err)
	// Output:
	// +---------+---+
	// | country | n |
	// +---------+---+
	// | Peru    | 2 |
	// | Kenya   | 1 |
	// +---------+---+
	// [{Peru 2} {Kenya 1}] <nil>
}

func ExampleRows() {
	ctx := context.Background()
	eng, _ := glint.Open(glint.Config{})
	defer eng.Close()

	df, _ := eng.SQL(ctx, "SELECT id * id FROM range(:n)", sql.Named("n", 1_000_000_000))
	for square, err := range glint.Rows[int](ctx, df) {
		if err != nil || square > 5 {
			break // stops the query
		}
		fmt.Println(square)
	}
	// Output:
	// 0
	// 1
	// 4
}

func ExampleDataFrame_Records() {
	ctx := context.Background()
	eng, _ := glint.Open(glint.Config{})
	defer eng.Close()

	df, _ := eng.SQL(ctx, "SELECT id, nullif(id, 1) AS other FROM range(3)")
	records, err := df.Records(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer records.Release()
	for records.Next() {
		fmt.Println(records.Record().Columns())
	}
	fmt.Println(records.Err())
	// Output:
	// [[0 1 2] [0 (null) 2]]
	// <nil>
}

func ExampleDataFrame_Show() {
	ctx := context.Background()
	eng, _ := glint.Open(glint.Config{})
	defer eng.Close()

	df, _ := eng.SQL(ctx, "SELECT id FROM range(1000000000000)")
	_ = df.Show(ctx)
	// Output:
	// +----+
	// | id |
	// +----+
	// |  0 |
	// |  1 |
	// |  2 |
	// |  3 |
	// |  4 |
	// |  5 |
	// |  6 |
	// |  7 |
	// |  8 |
	// |  9 |
	// | 10 |
	// | 11 |
	// | 12 |
	// | 13 |
	// | 14 |
	// | 15 |
	// | 16 |
	// | 17 |
	// | 18 |
	// | 19 |
	// +----+
	// only showing the first 20 rows
}

func ExampleDriver() {
	db, err := sql.Open("glint", "threads=2")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	ctx := context.Background()
	if _, err := db.ExecContext(ctx, createSurvey); err != nil {
		log.Fatal(err)
	}
	var age float64
	err = db.QueryRowContext(ctx, "SELECT avg(age) FROM survey WHERE country = ?", "Peru").Scan(&age)
	fmt.Println(age, err)
	// Output: 34.5 <nil>
}

func ExampleEngine_SQL_errors() {
	eng, _ := glint.Open(glint.Config{})
	defer eng.Close()

	_, err := eng.SQL(context.Background(), "SELECT idd FROM range(3)")
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		fmt.Println(e.Class, "at line", e.Line)
		fmt.Println(e.Excerpt)
	}
	// Output:
	// UNRESOLVED_COLUMN at line 1
	// SELECT idd FROM range(3)
	//        ^
}
