package analyzer

import (
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Nearly every step of analysis can fail, and the first failure ends it. So, like Go's own parser,
// the analyzer unwinds with a private panic that its entry points turn back into an error.
type failure struct{ err error }

// fail ends the analysis with a new error.
func fail(class sqlerr.Class, pos sqlerr.Pos, format string, args ...any) {
	panic(failure{class.At(pos, format, args...)})
}

// check ends the analysis if err is not nil. The error points at pos unless it has a place already.
func check(err error, pos sqlerr.Pos) {
	if err != nil {
		panic(failure{sqlerr.WithPos(err, pos)})
	}
}

// catch, when deferred, stores the error that ended the analysis. Other panics go on.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// attempt runs a step whose failure the caller deals with.
func attempt[T any](step func() T) (result T, err error) {
	defer catch(&err)
	return step(), nil
}

// quote spells a dotted name for a message.
func quote(parts ...string) string { return "`" + strings.Join(parts, "`.`") + "`" }
