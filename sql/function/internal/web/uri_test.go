package web

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestThePartsOfAURLSpellItAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("s: // / ? # @ : [ ] [::1] % %41 a 1 . - é")
	spell := func(before string, p part, after string) string {
		if !p.present {
			return ""
		}
		return before + p.text + after
	}
	for range 50000 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		u, ok := parseURI(text)
		if !ok || !u.authority.present {
			continue
		}
		again := spell("", u.scheme, ":") + spell("//", u.authority, "") + u.path.text + spell("?", u.query, "") + spell("#", u.fragment, "")
		if server := spell("", u.part("USERINFO"), "@") + u.part("HOST").text; again != text || !strings.HasPrefix(u.authority.text, server) {
			t.Fatalf("%q was split into the parts of %q, with the server %q", text, again, server)
		}
	}
}
