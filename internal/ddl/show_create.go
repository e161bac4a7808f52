package ddl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// showCreateTable returns a statement that defines the same table or view, laid out as Spark's is.
func (r *Runner) showCreateTable(ctx context.Context, c *ast.ShowCreateTable) (Result, error) {
	o, err := r.find(ctx, c.Table)
	if err != nil {
		return nil, err
	}
	if !o.inCatalog() {
		return nil, sqlerr.ExpectPermanentViewNotTemp.At(c.Table.Pos, "%s is not in the catalog", o)
	}
	var lines []string
	if o.Kind == catalog.View {
		lines = []string{
			"CREATE VIEW " + qualifiedName(o) + columnList(&o.Definition), commentClause(o.Comment),
			pairsClause("TBLPROPERTIES", o.Properties), "WITH SCHEMA COMPENSATION", "AS " + o.Query,
		}
	} else {
		lines = append([]string{"CREATE TABLE " + r.fullName(o) + columnList(&o.Definition)}, tableClauses(&o.Definition)...)
	}
	return Result{Text("createtab_stmt", joinPresent(lines, "\n")+"\n")}, nil
}

func tableClauses(d *catalog.Definition) []string {
	return []string{
		when(d.Format != "", "USING "+d.Format), pairsClause("OPTIONS", d.Options),
		namesClause("PARTITIONED BY", d.PartitionBy), namesClause("CLUSTERED BY", d.BucketBy), namesClause("SORTED BY", d.SortBy),
		when(d.Buckets > 0, fmt.Sprintf("INTO %d BUCKETS", d.Buckets)), commentClause(d.Comment),
		when(d.Kind == catalog.External && d.Location != "", "LOCATION "+quoteString(d.Location)), pairsClause("TBLPROPERTIES", d.Properties),
	}
}

func columnList(d *catalog.Definition) string {
	var columns []string
	for _, c := range d.Columns {
		declaration := joinPresent([]string{c.SQL(), when(c.NotNull, "NOT NULL"), when(c.Default != "", "DEFAULT "+c.Default)}, " ")
		columns = append(columns, joinPresent([]string{types.QuoteName(c.Name), when(d.Kind != catalog.View, declaration), commentClause(c.Comment)}, " "))
	}
	return " (\n  " + strings.Join(columns, ",\n  ") + ")"
}

func commentClause(comment string) string {
	return when(comment != "", "COMMENT "+quoteString(comment))
}

func namesClause(keyword string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = types.QuoteName(name)
	}
	return when(len(names) > 0, keyword+" ("+strings.Join(quoted, ", ")+")")
}

func pairsClause(keyword string, values map[string]string) string {
	quoted := map[string]string{}
	for key, value := range shown(values) {
		quoted[quoteString(key)] = quoteString(value)
	}
	return listPairs(keyword+" (\n  %s)", "%s = %s", ",\n  ", quoted)
}

var stringEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func quoteString(s string) string { return "'" + stringEscaper.Replace(s) + "'" }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func joinPresent(pieces []string, separator string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), separator)
}
