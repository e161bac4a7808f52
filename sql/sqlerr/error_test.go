package sqlerr_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/sqlerr"
)

func TestErrorsMatchTheirClassAndCause(t *testing.T) {
	err := sqlerr.FailedReadFile.New("reading %s: %w", "a.csv", io.EOF)
	if !errors.Is(err, sqlerr.FailedReadFile) || !errors.Is(err, io.EOF) || errors.Is(err, sqlerr.Internal) {
		t.Errorf("%v matches the wrong errors", err)
	}
}

func TestLocateCountsCharacters(t *testing.T) {
	text := "SELECT\r\n  'é', nope\r\nFROM t"
	err := sqlerr.Locate(sqlerr.UnresolvedColumn.At(sqlerr.Pos(strings.Index(text, "nope")+1), "no"), text)
	located, _ := errors.AsType[*sqlerr.Error](err)
	if err.Error() != "[UNRESOLVED_COLUMN] no (line 2, column 8)" || located.Excerpt != "  'é', nope\n       ^" {
		t.Errorf("%v\n%s", err, located.Excerpt)
	}
}

func TestSuggest(t *testing.T) {
	for name, want := range map[string]string{
		"CONTRY":   "; did you mean `country`?",
		"price":    "; did you mean `prize` or `unit_price`?",
		"elephant": "",
	} {
		if got := sqlerr.Suggest(name, []string{"unit_price", "country", "prize"}); got != want {
			t.Errorf("for %s got %q, want %q", name, got, want)
		}
	}
}
