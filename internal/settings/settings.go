// Package settings defines the named settings of an engine and its sessions, and checks their values.
package settings

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

// Settings holds a checked value for every setting. It is immutable: [Settings.With] returns a copy.
type Settings struct {
	// Threads and MemoryLimit are zero where the engine is to choose.
	Threads     int
	MemoryLimit int64
	Location    *time.Location
	// DynamicOverwrite narrows an INSERT OVERWRITE to the partitions that receive a row.
	DynamicOverwrite bool

	texts map[string]string
}

// Default returns the settings that hold when nothing is set.
func Default() Settings { return Settings{Location: time.UTC, texts: map[string]string{}} }

// Lookup returns the definition of a setting, ignoring case.
func Lookup(key string) (*Definition, error) {
	var keys []string
	for i, d := range Definitions {
		if strings.EqualFold(d.Key, key) {
			return &Definitions[i], nil
		}
		keys = append(keys, d.Key)
	}
	return nil, sqlerr.SQLConfNotFound.New("no setting named `%s`%s", key, sqlerr.Suggest(key, keys))
}

// With returns s with the setting changed to value.
func (s Settings) With(key, value string) (Settings, error) {
	d, err := Lookup(key)
	if err != nil {
		return s, err
	}
	changed := s
	if err := d.apply(&changed, value); err != nil {
		return s, sqlerr.InvalidConfValue.New("`%s` cannot be %q: %v", d.Key, value, err)
	}
	changed.texts = maps.Clone(s.texts)
	changed.texts[d.Key] = value
	return changed, nil
}

// WithAll applies [Settings.With] to each of values.
func (s Settings) WithAll(values map[string]string) (Settings, error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var err error
		if s, err = s.With(key, values[key]); err != nil {
			return s, err
		}
	}
	return s, nil
}

// Text returns the value of one of the [Definitions] as it was written, and whether it has been set at all.
func (s Settings) Text(key string) (value string, set bool) {
	if value, set = s.texts[key]; set {
		return value, true
	}
	i := slices.IndexFunc(Definitions, func(d Definition) bool { return d.Key == key })
	return Definitions[i].Default, false
}
