package digest

import (
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestEachRowGetsItsOwnVectorAndDecrypts(t *testing.T) {
	const rows = 40
	for _, mode := range []string{"GCM", "CBC"} {
		plain, keys, modes := vector.New(types.Binary, 0), vector.New(types.Binary, 0), vector.New(types.String, 0)
		for i := range rows {
			plain.AppendText(strings.Repeat("x", i))
			keys.AppendText(strings.Repeat("k", 16+8*(i%3)))
			modes.AppendText(mode)
		}
		c := &function.Call{Args: []function.Arg{{Type: types.Binary}, {Type: types.Binary}, {Type: types.String, Const: modes.Row(0)}}}
		encrypt, _ := bindEncrypt(c)
		decrypt, _ := bindDecrypt(c)
		if !encrypt.Volatile {
			t.Errorf("%s: one encryption could be shared by many rows", mode)
		}
		secret, err := encrypt.Instantiate(nil).Call(rows, plain, keys, modes)
		if err != nil {
			t.Fatal(err)
		}
		again, err := decrypt.Instantiate(nil).Call(rows, secret, keys, modes)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for i := range rows {
			iv := secret.Text(i)[:gcm.ivSize]
			if seen[iv] || again.Text(i) != plain.Text(i) {
				t.Errorf("%s: row %d repeats a vector (%v) or decrypts to %q", mode, i, seen[iv], again.Text(i))
			}
			seen[iv] = true
		}
	}
}
