package warehouse

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// formatVersion goes up whenever an older Glint would misread what a newer one writes.
const formatVersion = 1

// minRun is the fewest changes between two that hold the whole catalog.
const minRun = 32

// change is one file of the journal. A nil value removes its key.
type change struct {
	Format int `json:"format"`
	// ID tells a writer's own file from another's.
	ID string `json:"id"`
	// Whole says that nothing earlier needs to be read.
	Whole     bool                 `json:"whole,omitempty"`
	Databases map[string]*database `json:"databases,omitempty"`
	Tables    map[string]*record   `json:"tables,omitempty"` // by "database.table"
}

// state is the catalog after some changes. Its values never change.
type state struct {
	databases map[string]*database
	tables    map[string]*record
	// next is the number of the next change, and run counts those since a whole one.
	next, run int
}

func (s *state) apply(c *change) {
	if s.next, s.run = s.next+1, s.run+1; c.Whole {
		s.databases, s.tables, s.run = map[string]*database{}, map[string]*record{}, 0
	}
	merge(s.databases, c.Databases)
	merge(s.tables, c.Tables)
}

func merge[V any](into, changes map[string]*V) {
	for key, value := range changes {
		if into[key] = value; value == nil {
			delete(into, key)
		}
	}
}

// completed returns c as it is written. A whole change comes only after as many others as it has
// tables, so the journal grows in proportion to the commands.
func (s *state) completed(c change) *change {
	c.Format, c.ID = formatVersion, rand.Text()
	if c.Whole = s.next == 0 || s.run >= max(minRun, len(s.tables)); c.Whole {
		databases, tables := maps.Clone(s.databases), maps.Clone(s.tables)
		merge(databases, c.Databases)
		merge(tables, c.Tables)
		c.Databases, c.Tables = databases, tables
	}
	return &c
}

// journal is a folder of numbered changes. Each is made by create-if-absent, so of two writers that
// start from one state only one wins. None is ever removed, or a slow writer could win a past number.
type journal struct {
	system files.Writable
	folder string

	mu    sync.Mutex // guards state, and is never held during I/O
	state state
}

func (j *journal) path(number int) string {
	return files.Join(j.folder, fmt.Sprintf("%010d.json", number))
}

var changeName = regexp.MustCompile(`^\d{10}\.json$`)

// view calls use with the latest state, which it must not keep.
func (j *journal) view(ctx context.Context, use func(*state) error) error {
	if err := j.catchUp(ctx); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.state.databases == nil {
		j.state.databases = map[string]*database{catalog.DefaultDatabase: {Comment: "default database"}}
		j.state.tables = map[string]*record{}
	}
	return use(&j.state)
}

func (j *journal) catchUp(ctx context.Context) error {
	for {
		j.mu.Lock()
		next := j.state.next
		j.mu.Unlock()
		first, changes, err := j.readFrom(ctx, next)
		if err != nil || changes == nil {
			return err
		}
		j.mu.Lock()
		if j.state.next == next {
			j.state.next = first
			for _, c := range changes {
				j.state.apply(c)
			}
		}
		j.mu.Unlock()
	}
}

// readFrom returns the change with a number, if there is one. In place of the very first it returns
// all from the last whole one on.
func (j *journal) readFrom(ctx context.Context, number int) (first int, changes []*change, err error) {
	if number > 0 {
		c, err := j.read(ctx, number)
		if c == nil {
			return 0, nil, err
		}
		return number, []*change{c}, nil
	}
	if first, err = j.count(ctx); first == 0 {
		return 0, nil, err
	}
	for first > 0 {
		first--
		c, err := j.read(ctx, first)
		if c == nil {
			return 0, nil, cmp.Or(err, j.damaged(first, "it is missing"))
		}
		if changes = append(changes, c); c.Whole {
			slices.Reverse(changes)
			return first, changes, nil
		}
	}
	return 0, nil, j.damaged(0, "it is not the start of a catalog")
}

// count returns one more than the highest number of a change.
func (j *journal) count(ctx context.Context) (n int, _ error) {
	entries, err := j.system.ReadDir(ctx, j.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, files.ReadError(j.folder, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); changeName.MatchString(name) {
			number, _ := strconv.Atoi(name[:10])
			n = max(n, number+1)
		}
	}
	return n, nil
}

// read returns nil if there is no such change.
func (j *journal) read(ctx context.Context, number int) (*change, error) {
	data, err := files.ReadAll(ctx, j.system, j.path(number))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, files.ReadError(j.path(number), err)
	}
	var c change
	err = json.Unmarshal(data, &c) // which goes on past a field of another type
	switch {
	case c.Format > formatVersion:
		return nil, sqlerr.UnreadableWarehouse.New("the warehouse %s has format version %d, but this Glint reads up to version %d; use a newer one",
			files.Dir(j.folder), c.Format, formatVersion)
	case err != nil:
		return nil, j.damaged(number, err.Error())
	case c.Format < 1:
		return nil, j.damaged(number, "it has no format version")
	}
	return &c, nil
}

func (j *journal) damaged(number int, reason string) error {
	return sqlerr.UnreadableWarehouse.New("cannot read the catalog's file %s: %s", j.path(number), reason)
}

// update commits the change that decide makes from the latest state. It asks again whenever another writer wins.
func (j *journal) update(ctx context.Context, decide func(*state) (change, error)) error {
	for ctx.Err() == nil {
		var c *change
		var path string
		err := j.view(ctx, func(s *state) error {
			decided, err := decide(s)
			c, path = s.completed(decided), j.path(s.next)
			return err
		})
		if err != nil {
			return err
		}
		data, err := json.MarshalIndent(c, "", " ")
		if err != nil {
			return sqlerr.Internal.New("%w", err)
		}
		if err = j.system.PutIfAbsent(ctx, path, append(data, '\n')); err == nil {
			return nil
		}
		// The file may have been made and only the reply lost.
		there, readErr := files.ReadAll(context.WithoutCancel(ctx), j.system, path)
		if readErr != nil {
			return files.WriteError(path, err)
		}
		if bytes.HasPrefix(there, data) {
			return nil
		}
	}
	return ctx.Err()
}
