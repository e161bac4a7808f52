package session

import (
	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (st *statement) set(key, value string) error {
	d, err := settings.Lookup(key)
	if err != nil {
		return err
	}
	if d.Static {
		return sqlerr.CannotModifyConfig.New("`%s` can only be set when the engine is opened", d.Key)
	}
	st.settings, err = st.settings.With(key, value)
	return err
}

func (st *statement) reset(c *ast.Reset) error {
	if c.Key == "" {
		st.settings = st.engine.Settings
		return nil
	}
	d, err := settings.Lookup(c.Key)
	if err != nil {
		return err
	}
	initial, _ := st.engine.Settings.Text(d.Key)
	return st.set(d.Key, initial)
}

// showSettings lists one setting, those that have been set, or all of them with their meanings.
func (st *statement) showSettings(c *ast.ShowSettings) (result, error) {
	definitions := settings.Definitions
	if c.Key != "" {
		d, err := settings.Lookup(c.Key)
		if err != nil {
			return nil, err
		}
		definitions = []settings.Definition{*d}
	}
	var keys, values, meanings []string
	for _, d := range definitions {
		if value, set := st.settings.Text(d.Key); set || c.All || c.Key != "" {
			keys, values, meanings = append(keys, d.Key), append(values, value), append(meanings, d.Doc)
		}
	}
	r := result{textColumn("key", keys...), textColumn("value", values...)}
	if c.All {
		r = append(r, textColumn("meaning", meanings...))
	}
	return r, nil
}
