package delta_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/faultfs"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

func TestFaultAtEachOperationLeavesAllOldOrAllNew(t *testing.T) {
	const old = "{1, 1}|{2, 1}|{3, 2}"
	for statement, changed := range map[string]string{
		"INSERT INTO $t VALUES (4, 1), (5, 3)":         old + "|{4, 1}|{5, 3}",
		"INSERT OVERWRITE $t SELECT id * 2, p FROM $t": "{2, 1}|{4, 1}|{6, 2}",
		"DELETE FROM $t WHERE id <> 2":                 "{2, 1}",
		"UPDATE $t SET p = 7 WHERE id > 1":             "{1, 1}|{2, 7}|{3, 7}",
		"OPTIMIZE $t":                                  old,
		"VACUUM $t RETAIN 0 HOURS":                     old,
	} {
		for _, fault := range faultfs.Faults {
			t.Run(statement+"/"+fault.String(), func(t *testing.T) {
				for n := 1; injectFault(t, fault, n, statement, old, changed); {
					n++
				}
			})
		}
	}
}

// injectFault reports whether the statement got as far as its nth operation.
func injectFault(t *testing.T, fault faultfs.Fault, n int, statement, old, changed string) bool {
	t.Helper()
	m := metadata(t, "id int, p int", "p")
	m.Properties["delta.checkpointInterval"] = "4"
	f := on(t, new(files.Memory), "t").create(m)
	f.run("INSERT INTO $t VALUES (1, 1), (3, 2), (8, 2)", "INSERT INTO $t VALUES (2, 1)", "DELETE FROM $t WHERE id = 8")
	faulty := faultfs.New(f.system)
	faulty.Arm(fault, n)
	victim := on(t, faulty, "t")
	_, err := victim.sql(statement)
	fired := faulty.Fired()
	faulty.Arm(fault, 0)
	got := must(f.reopened().query(allRows))(t)
	switch {
	case err == nil && got == changed, err != nil && got == old:
	case errors.Is(err, sqlerr.CommitStateUnknown) && got == changed:
	default:
		t.Errorf("operation %d: %v left %s", n, err, got)
	}
	if class := sqlerr.ClassOf(err); class == sqlerr.Internal || class == sqlerr.External || err != nil && !errors.Is(err, faultfs.ErrInjected) && class != sqlerr.FailedReadFile {
		t.Errorf("operation %d: %v hides the fault", n, err)
	}
	victim.run("INSERT INTO $t VALUES (9, 9)")
	victim.want(allRows, got+"|{9, 9}")
	return fired
}

// blind loses the reply to a commit, and cannot find out what became of it.
type blind struct {
	files.Writable
	lost string
}

func (b *blind) PutIfAbsent(ctx context.Context, path string, data []byte) error {
	b.lost = path
	return errors.Join(b.Writable.PutIfAbsent(ctx, path, data), faultfs.ErrInjected)
}

func (b *blind) Open(ctx context.Context, path string) (files.Handle, error) {
	if path == b.lost {
		return nil, faultfs.ErrInjected
	}
	return b.Writable.Open(ctx, path)
}

func TestCommitInDoubtKeepsItsFiles(t *testing.T) {
	f := newTable(t, "id int")
	on(t, &blind{Writable: f.system}, "t").refuses("INSERT INTO $t VALUES (1)", sqlerr.CommitStateUnknown, "00001.json")
	f.want(allRows, "{1}")
}

func TestConflicts(t *testing.T) {
	write := func(mode catalog.WriteMode) func(*fixture) catalog.Write {
		return func(f *fixture) catalog.Write { return must(f.latest().BeginWrite(f.Context(), mode))(f) }
	}
	rewrite := func(kind catalog.RewriteKind) func(*fixture) catalog.Write {
		return func(f *fixture) catalog.Write {
			_, w, err := f.latest().BeginRewrite(f.Context(), catalog.Rewrite{Kind: kind, Matches: map[int]int64{0: 1, 2: 1}})
			return must(w, err)(f)
		}
	}
	appends, overwrites := write(catalog.WriteMode{}), write(catalog.WriteMode{Overwrite: true, Partition: equals(1, 1)})
	dynamic, updates, optimizes := write(catalog.WriteMode{Overwrite: true, Dynamic: true}), rewrite(catalog.Update), rewrite(catalog.Optimize)
	readsAndAppends := func(f *fixture) catalog.Write { return write(catalog.WriteMode{Reads: []catalog.Table{f.latest()}})(f) }
	for i, c := range []struct {
		begin   func(*fixture) catalog.Write
		between string
		want    sqlerr.Class
	}{
		{appends, "INSERT INTO $t VALUES (5, 1)", ""},
		{appends, "DELETE FROM $t", ""},
		{readsAndAppends, "INSERT INTO $t VALUES (5, 2)", sqlerr.DeltaConcurrentAppend},
		{overwrites, "INSERT INTO $t VALUES (5, 2)", ""},
		{overwrites, "DELETE FROM $t WHERE p = 2", ""},
		{overwrites, "INSERT INTO $t VALUES (5, 1)", sqlerr.DeltaConcurrentAppend},
		{overwrites, "OPTIMIZE $t", sqlerr.DeltaConcurrentDeleteDelete},
		{dynamic, "INSERT INTO $t VALUES (5, 2)", ""},
		{dynamic, "INSERT INTO $t VALUES (5, 1)", sqlerr.DeltaConcurrentAppend},
		{updates, "INSERT INTO $t VALUES (5, 2)", sqlerr.DeltaConcurrentAppend},
		{updates, "DELETE FROM $t WHERE p = 2", sqlerr.DeltaConcurrentDeleteRead},
		{updates, "DELETE FROM $t WHERE id = 1", sqlerr.DeltaConcurrentDeleteDelete},
		{optimizes, "INSERT INTO $t VALUES (5, 1)", ""},
		{optimizes, "DELETE FROM $t WHERE id = 1", sqlerr.DeltaConcurrentDeleteDelete},
	} {
		f := newTable(t, "id int, p int", "p")
		f.run("INSERT INTO $t VALUES (1, 1)", "INSERT INTO $t VALUES (2, 2)", "INSERT INTO $t VALUES (3, 1)")
		w := f.pending(c.begin(f), 9, 1)
		f.run(c.between)
		err, rows := w.Commit(t.Context()), "1"
		if sqlerr.ClassOf(err) != c.want {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
		if err != nil {
			f.check(w.Abort(t.Context()))
			rows = "0"
		}
		f.want("SELECT count_if(id = 9) FROM $t", rows)
	}
}

func TestWriteToATableThatWasAlteredOrMadeAnew(t *testing.T) {
	f := newTable(t, "id int")
	w := f.pending(must(f.latest().BeginWrite(t.Context(), catalog.WriteMode{}))(t), 1)
	f.check(f.latest().Alter(t.Context(), metadata(t, "id string")))
	wantError(t, w.Commit(t.Context()), sqlerr.DeltaMetadataChanged)

	f = newTable(t, "id int")
	f.want("SELECT id FROM $t", "")
	w = f.pending(must(f.latest().BeginWrite(t.Context(), catalog.WriteMode{}))(t), 1)
	f.check(files.RemoveAll(t.Context(), f.system, f.folder))
	f.reopened().create(metadata(t, "ix int"))
	wantError(t, w.Commit(t.Context()), sqlerr.DeltaMetadataChanged, "dropped")
	f.want("SELECT count(ix) FROM $t", "0")
}

func TestWritersInTwoEnginesLoseNothing(t *testing.T) {
	const writers, rounds = 6, 5
	one := on(t, files.Local{}, t.TempDir()).create(metadata(t, "id int"))
	engines := []*fixture{one, one.reopened()}
	race := func(statement func(writer int) string, mayConflict bool) {
		var group sync.WaitGroup
		for writer := range writers {
			group.Go(func() {
				for done := 0; done < rounds; {
					switch _, err := engines[writer%2].sql(statement(writer)); {
					case err == nil:
						done++
					case !mayConflict || !strings.HasPrefix(string(sqlerr.ClassOf(err)), "DELTA_CONCURRENT"):
						t.Error(err)
						return
					}
				}
			})
		}
		group.Wait()
	}
	race(func(int) string { return "INSERT INTO $t VALUES (0)" }, false)
	one.want("SELECT count(*) FROM $t", fmt.Sprint(writers*rounds))
	race(func(writer int) string {
		return []string{"UPDATE $t SET id = id + 1", "INSERT OVERWRITE $t SELECT id + 1 FROM $t", "OPTIMIZE $t"}[writer%3]
	}, true)
	one.reopened().want("SELECT count(*) FROM $t WHERE id = "+fmt.Sprint(writers*rounds*2/3), fmt.Sprint(writers*rounds))
}

func TestReaderKeepsItsSnapshot(t *testing.T) {
	f := newTable(t, "id int")
	f.run("INSERT INTO $t VALUES (1), (2)")
	planned := must(f.sql("SELECT id FROM $t"))(t)
	f.run("DELETE FROM $t WHERE id = 1", "INSERT OVERWRITE $t VALUES (3)", "VACUUM $t")
	if ids, err := glint.Collect[int](t.Context(), planned); fmt.Sprint(ids) != "[1 2]" {
		t.Errorf("read %v, %v", ids, err)
	}
}
