package jdbc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/jdbc"
)

// write puts columns named c0, c1 and so on in the table t, two rows to a statement, and creates it if need be.
func (s *server) write(mode catalog.WriteMode, columns ...*vector.Vector) error {
	d := catalog.Descriptor{Options: map[string]string{"url": s.url, "dbtable": s.expand("$schema.t"), "batchsize": "2"}}
	for i, c := range columns {
		d.Schema = append(d.Schema, types.Field{Name: fmt.Sprint("c", i), Type: c.Type()})
	}
	ctx := s.Context()
	var w catalog.Write
	table, err := new(jdbc.Opener).Open(ctx, d)
	if err == nil {
		w, err = table.(catalog.Writable).BeginWrite(ctx, mode)
	} else {
		w, err = new(jdbc.Opener).BeginCreate(ctx, d)
	}
	if err != nil {
		return err
	}
	writer, err := w.NewWriter(ctx, 0, nil)
	if err == nil {
		err = writer.Write(ctx, &vector.Batch{Rows: columns[0].Len(), Columns: columns})
	}
	if err == nil {
		err = writer.Close(ctx)
	}
	if err == nil {
		return w.Commit(ctx)
	}
	return errors.Join(err, w.Abort(ctx))
}

func TestFailedWriteChangesNothing(t *testing.T) {
	eachServer(t, func(s *server) {
		dates := vector.Of[int32](types.Date, 1, 2, 3, 4, 1<<30)
		if err := s.write(catalog.WriteMode{}, dates); !errors.Is(err, sqlerr.DatetimeOverflow) {
			s.Errorf("got %v", err)
		}
		s.remote("CREATE TABLE $schema.t (c0 smallint PRIMARY KEY)", "INSERT INTO $schema.t VALUES (7)")
		s.view("t", "")
		for _, last := range []int32{1, 1 << 20} {
			if err := s.write(catalog.WriteMode{Overwrite: true}, vector.Of(types.Int, 1, 2, 3, 4, last)); !errors.Is(err, sqlerr.FailedJDBC) {
				s.Errorf("got %v", err)
			}
			s.check("TABLE t", "7")
		}
		if err := s.write(catalog.WriteMode{Overwrite: true}, vector.Of[int32](types.Int, 1, 2, 3)); err != nil {
			s.Error(err)
		}
		s.check("TABLE t ORDER BY 1", "1\n2\n3")
	})
}

func TestUnsafeWritesAreRefused(t *testing.T) {
	eachServer(t, func(s *server) {
		refused := func(mode catalog.WriteMode, mention string) {
			s.Helper()
			if err := s.write(mode, vector.Of[int32](types.Int, 1)); !errors.Is(err, sqlerr.UnsupportedFeature) || !strings.Contains(err.Error(), mention) {
				s.Errorf("got %v, want a refusal about %s", err, mention)
			}
		}
		s.remote("CREATE TABLE $schema.t (c0 int PRIMARY KEY)",
			"CREATE TABLE $schema.child (x int, CONSTRAINT link FOREIGN KEY (x) REFERENCES $schema.t (c0) ON DELETE CASCADE)")
		refused(catalog.WriteMode{Overwrite: true}, "foreign key link")
		if !s.postgres {
			s.remote("DROP TABLE $schema.child", "ALTER TABLE $schema.t ENGINE MyISAM")
			refused(catalog.WriteMode{}, "MyISAM")
		}
	})
}
