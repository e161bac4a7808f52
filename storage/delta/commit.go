package delta

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// transaction is a change to a table, from the version that it was worked out on.
type transaction struct {
	log  *Log
	base *snapshot // nil for a new table

	operation  string
	parameters map[string]string
	redefined  *definition // nil to keep the base's
	added      []*addFile
	removed    []*dataFile
	// rearranges says that the added files have just the rows of the removed ones.
	rearranges bool
	// dependsOn reports whether the change would differ had the base had, or lacked, a file's rows. It is nil if none matter.
	dependsOn func(*dataFile) bool

	// mayBeLogged is set once the log may name the added files, which must then be kept.
	mayBeLogged bool
}

func everyFile(*dataFile) bool { return true }

// commit appends the change to the log.
func (tx *transaction) commit(ctx context.Context) error {
	version, notBefore := int64(0), int64(0)
	if tx.base != nil {
		version, notBefore = tx.base.version+1, tx.base.time+1
		if err := tx.checkSameTable(ctx); err != nil {
			return err
		}
	}
	// Each round that is lost is another writer's success, so the table as a whole makes progress.
	for {
		data, err := encodeActions(tx.actions(max(time.Now().UnixMilli(), notBefore)))
		if err != nil {
			return files.WriteError(tx.log.commitPath(version), err)
		}
		if won, err := tx.claim(ctx, version, data); err != nil {
			return err
		} else if won {
			tx.retireRemoved()
			tx.log.checkpointIfDue(ctx, tx.definition(), version)
			return nil
		}
		if tx.base == nil {
			return errExists(tx.log.folder)
		}
		if version, notBefore, err = tx.catchUp(ctx, version); err != nil {
			return err
		}
	}
}

func (tx *transaction) retireRemoved() {
	if system, ok := tx.log.system.(files.Retiring); ok {
		for _, f := range tx.removed {
			system.Retire(f.location)
		}
	}
}

func errExists(folder string) error {
	return sqlerr.TableOrViewAlreadyExists.New("there is already a Delta table at %s", folder)
}

func (tx *transaction) definition() *definition {
	if tx.redefined != nil {
		return tx.redefined
	}
	return tx.base.definition
}

func (tx *transaction) checkSameTable(ctx context.Context) error {
	now, err := tx.log.markOf(ctx, tx.base.head.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && now != tx.base.head {
		return sqlerr.DeltaMetadataChanged.New("the table at %s was dropped or replaced during the statement", tx.log.folder)
	}
	return err
}

// claim tries to create a version's entry, and reports whether it did.
func (tx *transaction) claim(ctx context.Context, version int64, data []byte) (won bool, err error) {
	path := tx.log.commitPath(version)
	if err := ctx.Err(); err != nil {
		return false, sqlerr.Canceled.New("writing %s: %w", path, err)
	}
	tx.mayBeLogged = true
	if err = tx.log.system.PutIfAbsent(ctx, path, data); err == nil {
		return true, nil
	}
	// The entry may be there all the same, and "it exists" may answer a request that was sent twice.
	// If it is not there, it may yet arrive.
	stored, readErr := files.ReadAll(context.WithoutCancel(ctx), tx.log.system, path)
	if readErr != nil {
		return false, sqlerr.CommitStateUnknown.New("cannot write %s: %w; look at the table's history to see if the change was made", path, err)
	}
	tx.mayBeLogged = bytes.Equal(stored, data)
	return tx.mayBeLogged, nil
}

// catchUp checks the commits from a version on, the first of which exists. It returns the next free version and time.
func (tx *transaction) catchUp(ctx context.Context, first int64) (version, notBefore int64, err error) {
	removes := make(map[string]bool, len(tx.removed))
	for _, f := range tx.removed {
		removes[f.location] = true
	}
	for version = first; ; version++ {
		actions, err := tx.log.readCommit(ctx, version)
		if errors.Is(err, fs.ErrNotExist) && version > first {
			return version, notBefore, nil
		} else if err != nil {
			return 0, 0, err
		}
		for _, a := range actions {
			if a.CommitInfo != nil {
				notBefore = a.CommitInfo.Timestamp + 1
			}
			if class, what := tx.conflict(a, removes); class != "" {
				return 0, 0, class.New("another writer %s in version %d of the table at %s; nothing was changed, so run the statement again",
					what, version, tx.log.folder)
			}
		}
	}
}

// conflict returns the class and description of the conflict, if any, with another writer's action.
func (tx *transaction) conflict(a action, removes map[string]bool) (sqlerr.Class, string) {
	switch {
	case a.Protocol != nil:
		return sqlerr.DeltaProtocolChanged, "changed the protocol"
	case a.MetaData != nil:
		return sqlerr.DeltaMetadataChanged, "changed the columns or properties"
	case a.Remove != nil:
		location, _ := tx.log.locate(a.Remove.Path)
		if removes[location] {
			return sqlerr.DeltaConcurrentDeleteDelete, "removed a file that this statement removes"
		}
		// A file that the base lacks may have rows that were moved there since.
		if f := tx.base.byPath[location]; a.Remove.DataChange && tx.dependsOn != nil && (f == nil || tx.dependsOn(f)) {
			return sqlerr.DeltaConcurrentDeleteRead, "removed rows that this statement may have read"
		}
	case a.Add != nil && a.Add.DataChange && tx.dependsOn != nil:
		if f, err := tx.base.newDataFile(a.Add, a.Add.Path); err != nil || tx.dependsOn(f) {
			return sqlerr.DeltaConcurrentAppend, "added rows that this statement would have read or replaced"
		}
	}
	return "", ""
}

func (tx *transaction) actions(now int64) []action {
	info := &commitInfo{
		TxnID: newUUID(), Timestamp: now, Operation: tx.operation, Engine: "Glint",
		BlindAppend: new(tx.dependsOn == nil && tx.removed == nil && tx.redefined == nil),
		Parameters:  textValues(tx.parameters),
		Metrics:     textValues(map[string]string{"numAddedFiles": fmt.Sprint(len(tx.added)), "numRemovedFiles": fmt.Sprint(len(tx.removed))}),
	}
	actions, old := []action{{CommitInfo: info}}, &protocol{MinReaderVersion: 1, MinWriterVersion: 2}
	if tx.base != nil {
		info.ReadVersion, old = &tx.base.version, tx.base.protocol
	}
	if tx.redefined != nil {
		if next := old.supporting(tx.redefined); next != old || tx.base == nil {
			actions = append(actions, action{Protocol: next})
		}
		actions = append(actions, action{MetaData: tx.redefined.logged})
	}
	actions = slices.Grow(actions, len(tx.removed)+len(tx.added))
	for _, f := range tx.removed {
		actions = append(actions, action{Remove: &removeFile{
			Path: f.Path, DeletionTimestamp: now, DataChange: !tx.rearranges, Extended: true, PartitionValues: f.PartitionValues, Size: f.Size,
		}})
	}
	for _, add := range tx.added {
		add.DataChange = !tx.rearranges
		actions = append(actions, action{Add: add})
	}
	return actions
}

func textValues(values map[string]string) map[string]json.RawMessage {
	encoded := make(map[string]json.RawMessage, len(values))
	for key, value := range values {
		encoded[key] = json.RawMessage(jsonText(value))
	}
	return encoded
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it cannot fail
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
