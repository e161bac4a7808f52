package settings_test

import (
	"errors"
	"testing"

	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/sql/sqlerr"
)

func TestMemorySizes(t *testing.T) {
	for text, want := range map[string]int64{"512MB": 512 << 20, "1.5g": 3 << 29, "2 KiB": 2048, "1000": 1000} {
		if s, err := settings.Default().With(settings.MemoryKey, text); s.MemoryLimit != want {
			t.Errorf("%q is %d, %v; want %d", text, s.MemoryLimit, err, want)
		}
	}
	for _, text := range []string{"", "MB", "-1GB", "5 apples", "NaN", "NaN MB", "9999999999TB"} {
		if _, err := settings.Default().With(settings.MemoryKey, text); !errors.Is(err, sqlerr.InvalidConfValue) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestEveryDefaultIsValid(t *testing.T) {
	original := settings.Default()
	for _, d := range settings.Definitions {
		if _, err := original.With(d.Key, d.Default); err != nil {
			t.Error(err)
		}
		if _, set := original.Text(d.Key); set {
			t.Errorf("setting %s changed the original", d.Key)
		}
	}
}
