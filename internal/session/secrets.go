package session

import (
	"errors"
	"regexp"

	"github.com/glintsql/glint/sql/sqlerr"
)

// mayHoldPassword is loose, because it has to serve for statements that do not parse.
var mayHoldPassword = regexp.MustCompile(`(?is)\bjdbc\b|\b(options|with|tblproperties)\s*\(.*passw|://[^/\s]*:[^/\s]*@`)

// withoutSecrets keeps an error from quoting a statement that may hold a password. Its place is still given.
func withoutSecrets(err error, statement string) error {
	e, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || e.Pos == 0 || !mayHoldPassword.MatchString(statement) {
		return err
	}
	if e.Class == sqlerr.ParseSyntaxError {
		const message = "syntax error; the text is not shown, because the statement may hold a password"
		return &sqlerr.Error{Class: e.Class, Message: message, Pos: e.Pos, Line: e.Line, Column: e.Column}
	}
	hidden := *e
	hidden.Excerpt = ""
	return &hidden
}
