package jdbc_test

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/jdbc"
)

// server is a real database with a schema of the test's own, and an engine that knows it as "host".
// In the statements that its methods take, $schema and $url stand for those.
type server struct {
	*testing.T
	url      string
	postgres bool
	db       *sql.DB
	engine   *glint.Engine
	expand   func(string) string
}

// eachServer runs a test on the servers whose JDBC URLs are in the environment. See .ci/services.
func eachServer(t *testing.T, test func(s *server)) {
	t.Helper()
	for _, name := range []string{"POSTGRES", "MYSQL"} {
		t.Run(name, func(t *testing.T) {
			s := &server{T: t, url: os.Getenv("GLINT_TEST_" + name), postgres: name == "POSTGRES"}
			if s.url == "" {
				t.Skipf("GLINT_TEST_%s is not set", name)
			}
			var err error
			if s.db, err = jdbc.OpenDB(s.url); err != nil {
				t.Fatal(err)
			}
			defer s.db.Close()
			s.expand = strings.NewReplacer("$schema", "glint_"+strings.ToLower(rand.Text()), "$url", s.url).Replace
			s.remote("CREATE SCHEMA $schema")
			defer s.remote("DROP SCHEMA $schema" + s.either(" CASCADE", ""))
			s.open(glint.Config{})
			test(s)
		})
	}
}

func (s *server) open(config glint.Config) {
	config.Threads, config.Databases = 4, map[string]*sql.DB{"host": s.db}
	engine, err := glint.Open(config)
	if err != nil {
		s.Fatal(err)
	}
	s.engine = engine
	s.Cleanup(func() { engine.Close() })
}

func (s *server) either(postgres, mysql string) string {
	if s.postgres {
		return postgres
	}
	return mysql
}

// remote runs statements on the server itself.
func (s *server) remote(statements ...string) {
	s.Helper()
	for _, statement := range statements {
		if _, err := s.db.ExecContext(s.Context(), s.expand(statement)); err != nil {
			s.Fatalf("%s: %v", statement, err)
		}
	}
}

// view makes a temporary view of the remote table of the same name.
func (s *server) view(name, options string) {
	s.Helper()
	s.check("CREATE OR REPLACE TEMPORARY VIEW "+name+" USING jdbc OPTIONS (url '$url', dbtable '$schema."+name+"'"+options+")", "")
}

// run returns a statement's rows as CSV without the header.
func (s *server) run(statement string) (string, error) {
	df, err := s.engine.SQL(s.Context(), s.expand(statement))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = df.Print(s.Context(), &out, glint.CSV)
	_, rows, _ := strings.Cut(out.String(), "\n")
	return strings.TrimSuffix(rows, "\n"), err
}

func (s *server) check(statement, want string) {
	s.Helper()
	if got, err := s.run(statement); got != want || err != nil {
		s.Errorf("%s\n got %s, %v\nwant %s", statement, got, err, want)
	}
}

func (s *server) refuses(statement string, class sqlerr.Class, mention string) {
	s.Helper()
	if _, err := s.run(statement); !errors.Is(err, class) || !strings.Contains(err.Error(), mention) {
		s.Errorf("%s\n got %v\nwant %s about %s", statement, err, class, mention)
	}
}
