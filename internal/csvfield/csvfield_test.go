package csvfield

import (
	"testing"

	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestFieldsAreStricterThanCasts(t *testing.T) {
	for _, c := range []struct {
		t            types.Type
		fits, misfit string
	}{
		{types.Boolean, "TRUE", "yes"},
		{types.TinyInt, "-128", "128"},
		{types.Int, "+7", " 7"},
		{types.Double, "-Inf", "inf"},
		{types.Decimal(5, 1), "1,234.5", "12345"},
		{types.Date, "2031-01-31", "2031-02-31"},
	} {
		read, err := NewReader(c.t, DefaultFloatWords(), new(timeformat.Options))
		if v := vector.New(c.t, 1); err != nil || !read(v, 0, c.fits) || read(v, 0, c.misfit) {
			t.Errorf("%s must take %q and not %q: %v", c.t, c.fits, c.misfit, err)
		}
	}
}
