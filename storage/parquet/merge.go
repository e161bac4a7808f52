package parquet

import (
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/internal/evolve"
)

// inferSchema returns the columns of the first file and, if merge is set, those of all the others.
func inferSchema(list []*file, merge bool) (types.Schema, error) {
	if len(list) == 0 {
		return nil, sqlerr.UnableToInferSchema.New("there is no Parquet file to take a schema from; state the columns")
	}
	if !merge {
		list = list[:1]
	}
	merged := list[0].root.typ
	for _, f := range list[1:] {
		var err error
		if merged, err = evolve.Merge(merged, f.root.typ); err != nil {
			return nil, sqlerr.CannotMergeSchemas.New("%s does not fit the files before it: %w; state the columns to read the others", f.Path, err)
		}
	}
	schema := merged.Fields()
	for i, f := range schema {
		if f.Type == types.Null {
			schema[i].Type = types.Int // as in Spark
		}
	}
	return schema, nil
}
