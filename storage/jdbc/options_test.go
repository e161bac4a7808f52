package jdbc_test

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

// rudeServer returns the address of a server that hangs up on everyone.
func rudeServer(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestBadOptionsShowNoPassword(t *testing.T) {
	host := rudeServer(t)
	s := &server{T: t, expand: strings.NewReplacer("$host", host, "$url", "url 'jdbc:postgresql://"+host+"/d', password 'hunter2'").Replace}
	s.open(glint.Config{})
	for _, c := range []struct {
		options string
		class   sqlerr.Class
		mention string
	}{
		{"$url, dbtable 't'", sqlerr.FailedJDBC, "cannot connect to PostgreSQL"},
		{"url 'jdbc:mysql://me:hunter2@$host/d', dbtable 't'", sqlerr.FailedJDBC, "cannot connect to MySQL"},
		{"url 'jdbc:postgresql://$host/d?password=hunter2&sslmode=x', dbtable 't'", sqlerr.FailedJDBC, "sslmode"},
		{"url 'jdbc:postgresql://$host/d?password=a&hunter2', dbtable 't'", sqlerr.InvalidOptions, "takes no parameters but"},
		{"url 'jdbc:postgresql://me:hunter2/x@$host/d', dbtable 't'", sqlerr.InvalidOptions, "percent-encoded"},
		{"url 'jdbc:mysql://$host/d?allowAllFiles=true', dbtable 't'", sqlerr.InvalidOptions, "allowAllFiles"},
		{"url 'jdbc:oracle:thin:me/hunter2@$host', dbtable 't'", sqlerr.UnsupportedFeature, "jdbc:oracle"},
		{"connection 'jdbc:mysql://me:hunter2@$host/d', dbtable 't'", sqlerr.InvalidOptions, `["host"]`},
		{"$url, connection 'host', dbtable 't'", sqlerr.InvalidOptions, "cannot go with"},
		{"$url, dbtable 't', query 'SELECT 1'", sqlerr.InvalidOptions, "one of the options"},
		{"$url, dbtabel 't'", sqlerr.InvalidOptions, "dbtable"},
		{"$url, dbtable 't', batchsize 0", sqlerr.InvalidOptions, "batchsize"},
		{"$url, dbtable 't', driver 'com.mysql.jdbc.Driver'", sqlerr.InvalidOptions, "org.postgresql.Driver"},
		{"$url, dbtable 't', customSchema 'x int'", sqlerr.UnsupportedFeature, "customSchema"},
		{"$url, password 'hunter2'", sqlerr.DuplicateKey, "password"},
		{"password hunter2", sqlerr.ParseSyntaxError, "line 1"},
		{"password 'hunter2", sqlerr.ParseSyntaxError, "line 1"},
	} {
		_, err := s.run("CREATE TEMPORARY VIEW v USING jdbc OPTIONS (" + c.options + ")")
		e, _ := errors.AsType[*sqlerr.Error](err)
		if e == nil || e.Class != c.class || !strings.Contains(e.Error(), c.mention) || strings.Contains(fmt.Sprintf("%#v", e), "hunter2") {
			t.Errorf("%s: got %#v, want %s about %s", c.options, err, c.class, c.mention)
		}
	}
}

func (s *server) password() string {
	u, err := url.Parse(strings.TrimPrefix(s.url, "jdbc:"))
	if err != nil || !u.Query().Has("password") {
		s.Fatal("the URL needs the parameter password")
	}
	return u.Query().Get("password")
}

// hides checks that neither a statement's result nor its error shows the password.
func (s *server) hides(statement string, class sqlerr.Class) {
	s.Helper()
	out, err := s.run(statement)
	if sqlerr.ClassOf(err) != class || strings.Contains(fmt.Sprintf("%s %#v", out, err), s.password()) {
		s.Errorf("%s gives %s %#v", statement, out, err)
	}
}

func TestPlansShowNoPassword(t *testing.T) {
	eachServer(t, func(s *server) {
		s.remote("CREATE TABLE $schema.t (x int)")
		from := " FROM jdbc.`$schema.t` WITH (url '$url', password '" + s.password() + "')"
		s.hides("EXPLAIN EXTENDED SELECT *"+from, "")
		s.hides("EXPLAIN ANALYZE SELECT *"+from, "")
		s.hides("SELECT (SELECT max(x)"+from+")", "")
		s.hides("SELECT *"+from+" WHERE nope", sqlerr.UnresolvedColumn)
		s.hides("SELECT 1 / count(*)"+from, sqlerr.DivideByZero)
		s.refuses("SELECT * FROM jdbc.t WITH (url '$url', password 'wrong')", sqlerr.FailedJDBC, "cannot connect")
	})
}
