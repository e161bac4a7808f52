package glint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintsql/glint"
)

func TestJSONDropsTheSameRowsWhetherOrNotAColumnIsRead(t *testing.T) {
	engine, folder := newEngine(t, glint.Config{}), t.TempDir()
	for i, value := range strings.Fields(`7 -99 999 1000 9.9 9.999 99.995 1e9 1E2 2147483648 999999999 9223372036854775808 null "7" true`) {
		path := filepath.Join(folder, fmt.Sprint(i, ".json"))
		if err := os.WriteFile(path, []byte(strings.Repeat(`{"a":1,"x":`+value+"}\n", 4)), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, typ := range []string{"int", "bigint", "decimal(4, 1)", "decimal(5, 0)"} {
			mustSQL(t, engine, "CREATE OR REPLACE TEMPORARY VIEW t (a int, x "+typ+") USING json OPTIONS (mode 'DROPMALFORMED', path '"+filepath.ToSlash(path)+"')")
			read, err := collect[[]any](t, engine, "SELECT x FROM t")
			if err != nil {
				t.Fatal(err)
			}
			wantRows(t, engine, []int{len(read)}, "SELECT count(*) FROM t /* "+value+" as "+typ+" */")
		}
	}
}
