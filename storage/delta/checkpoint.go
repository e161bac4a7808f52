package delta

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/parquet"
)

const (
	checkpointSuffix          = "checkpoint.parquet"
	lastCheckpointName        = "_last_checkpoint"
	defaultCheckpointInterval = 10
	checkpointBatchRows       = 1024
)

// checkpoint is a version's whole state as Parquet, with an action in each row. The rows pass through
// JSON on their way in and out, so that actions have one encoding.
type checkpoint struct {
	version int64
	paths   []string
}

// checkpointRow is the type of the rows that Glint writes. A tombstone has only what VACUUM needs.
var checkpointRow = func() types.Type {
	of := func(t types.Type, names ...string) (fields []types.Field) {
		for _, name := range names {
			fields = append(fields, types.Field{Name: name, Type: t})
		}
		return fields
	}
	group := func(name string, fields ...[]types.Field) []types.Field {
		return of(types.Struct(slices.Concat(fields...)...), name)
	}
	text, texts, pairs, long, flag := types.String, types.Array(types.String), types.Map(types.String, types.String), types.BigInt, types.Boolean
	return types.Struct(slices.Concat(
		group("txn", of(text, "appId"), of(long, "version", "lastUpdated")),
		group("add", of(text, "path"), of(pairs, "partitionValues"), of(long, "size", "modificationTime"), of(flag, "dataChange"),
			of(text, "stats"), of(pairs, "tags")),
		group("remove", of(text, "path"), of(long, "deletionTimestamp"), of(flag, "dataChange")),
		group("metaData", of(text, "id", "name", "description"), group("format", of(text, "provider"), of(pairs, "options")),
			of(text, "schemaString"), of(texts, "partitionColumns"), of(pairs, "configuration"), of(long, "createdTime")),
		group("protocol", of(types.Int, "minReaderVersion", "minWriterVersion"), of(texts, "readerFeatures", "writerFeatures")),
		group("domainMetadata", of(text, "domain", "configuration"), of(flag, "removed")),
	)...)
}()

// checkpointHint is the content of _last_checkpoint.
type checkpointHint struct {
	Version int64 `json:"version"`
	Size    int64 `json:"size"`
}

// lastCheckpoint returns the version that _last_checkpoint names, or -1. The checkpoints are found by
// listing the log, so this only shows up a log that has lost its end.
func (l *Log) lastCheckpoint(ctx context.Context) int64 {
	hint := checkpointHint{Version: -1}
	data, err := files.ReadAll(ctx, l.system, files.Join(l.folder, logFolder, lastCheckpointName))
	if err != nil || json.Unmarshal(data, &hint) != nil || hint.Version == latest {
		return -1
	}
	return hint.Version
}

func (l *Log) readCheckpoint(ctx context.Context, c checkpoint, apply func(action) error) error {
	for _, path := range c.paths {
		if err := l.readCheckpointPart(ctx, path, apply); err != nil {
			return logError(path, err)
		}
	}
	return nil
}

func (l *Log) readCheckpointPart(ctx context.Context, path string, apply func(action) error) error {
	table, err := l.openCheckpointPart(ctx, path)
	if err != nil {
		return err
	}
	rowType := types.Struct(table.Schema()...)
	encoder, err := jsonvalue.NewEncoder(rowType, jsonvalue.Style{OmitNullFields: true}, &timeformat.Options{Location: time.UTC})
	if err != nil {
		return err
	}
	var rows vector.Vector
	var line []byte
	return scan(ctx, table, func(batch *vector.Batch) error {
		rows.Reset(rowType, batch.Rows)
		for i, column := range batch.Columns {
			rows.BorrowField(i, column.Flat())
		}
		for i := range batch.Rows {
			var a action
			line = encoder.Append(line[:0], &rows, i)
			if err := json.Unmarshal(line, &a); err != nil {
				return err
			}
			if a.Add != nil && a.Add.ParsedStats != nil {
				if a.Add.Stats == "" {
					a.Add.Stats = string(a.Add.ParsedStats)
				}
				a.Add.ParsedStats = nil
			}
			if err := apply(a); err != nil {
				return err
			}
		}
		return nil
	})
}

// openCheckpointPart leaves out the columns that nothing uses. Some writers garble a tombstone's partition values.
func (l *Log) openCheckpointPart(ctx context.Context, path string) (*parquet.Table, error) {
	info, err := l.system.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	file := []files.File{{Path: path, Size: info.Size(), ModTime: info.ModTime(), System: l.system}}
	whole, err := parquet.Open(ctx, file, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	schema := slices.Clone(whole.Schema())
	for i, column := range schema {
		if column.Type.Kind() == types.StructKind {
			schema[i].Type = types.Struct(slices.DeleteFunc(column.Type.Fields(), func(f types.Field) bool {
				return f.Name == "partitionValues_parsed" || column.Name == "remove" && f.Name == "partitionValues"
			})...)
		}
	}
	return parquet.Open(ctx, file, nil, schema, nil)
}

// scan reads all of a table on this goroutine.
func scan(ctx context.Context, table catalog.Table, visit func(*vector.Batch) error) (err error) {
	splits, err := table.Splits(ctx, nil)
	if err != nil {
		return err
	}
	batch := &vector.Batch{Columns: make([]*vector.Vector, len(table.Schema()))}
	options := catalog.ReadOptions{BatchRows: checkpointBatchRows}
	for i := range batch.Columns {
		options.Columns = append(options.Columns, i)
	}
	reader := table.NewReader(options)
	defer func() { err = errors.Join(err, reader.Close()) }()
	for _, split := range splits {
		for err = reader.Open(ctx, split); err == nil; {
			if batch.Rows, err = reader.Next(ctx); batch.Rows == 0 {
				break
			}
			for i := 0; i < len(batch.Columns) && err == nil; i++ {
				batch.Columns[i], err = reader.Column(i, nil)
			}
			if err == nil {
				err = visit(batch)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkpointIfDue follows a commit. That has succeeded whatever happens here, and a checkpoint only saves readers time.
func (l *Log) checkpointIfDue(ctx context.Context, d *definition, version int64) {
	interval := int64(max(d.number(checkpointIntervalProperty, defaultCheckpointInterval), 1))
	// A table that asks for statistics in another form is left to the writers that have it.
	otherForm := d.enabled("delta.checkpoint.writeStatsAsStruct") || d.logged.Configuration["delta.checkpoint.writeStatsAsJson"] == "false"
	if version == 0 || version%interval != 0 || otherForm {
		return
	}
	if s, err := l.load(ctx, version); err == nil {
		_ = l.writeCheckpoint(ctx, s)
	}
}

func (l *Log) writeCheckpoint(ctx context.Context, s *snapshot) error {
	actions := s.checkpointActions()
	data, err := encodeCheckpoint(actions)
	if err != nil {
		return err
	}
	if err := l.system.Put(ctx, l.entryPath(s.version, checkpointSuffix), data); err != nil {
		return err
	}
	hint := jsonText(checkpointHint{s.version, int64(len(actions))})
	return l.system.Put(ctx, files.Join(l.folder, logFolder, lastCheckpointName), []byte(hint))
}

func (s *snapshot) checkpointActions() []action {
	logged := *s.logged
	logged.Format.Options, logged.Configuration = notNil(logged.Format.Options), notNil(logged.Configuration)
	actions := []action{{Protocol: s.protocol}, {MetaData: &logged}}
	for _, id := range slices.Sorted(maps.Keys(s.apps)) {
		actions = append(actions, action{Txn: s.apps[id]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.domains)) {
		if domain := s.domains[name]; !domain.Removed {
			actions = append(actions, action{Domain: domain})
		}
	}
	for _, f := range s.files {
		add := *f.addFile
		add.DataChange, add.PartitionValues = false, notNil(add.PartitionValues)
		actions = append(actions, action{Add: &add})
	}
	retention, known := s.retention()
	expiry := time.Now().Add(-retention).UnixMilli()
	for _, location := range slices.Sorted(maps.Keys(s.tombstones)) {
		if remove := *s.tombstones[location]; !known || remove.DeletionTimestamp >= expiry {
			remove.DataChange = false
			actions = append(actions, action{Remove: &remove})
		}
	}
	return actions
}

func notNil[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

func encodeCheckpoint(actions []action) ([]byte, error) {
	decoder, err := jsonvalue.NewDecoder(checkpointRow, jsonvalue.Syntax{}, &timeformat.Options{Location: time.UTC})
	if err != nil {
		return nil, err
	}
	encoding, err := newEncoding(checkpointRow.Fields())
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	encoder, err := encoding.NewEncoder(&file, nil)
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(actions, checkpointBatchRows) {
		rows := vector.New(checkpointRow, len(chunk))
		for i, a := range chunk {
			if !decoder.Decode(rows, i, jsonText(a)) {
				return nil, sqlerr.Internal.New("an action does not fit a checkpoint: %w", decoder.Err())
			}
		}
		if err := encoder.Write(&vector.Batch{Rows: len(chunk), Columns: rows.Fields()}); err != nil {
			return nil, err
		}
	}
	err = encoder.Close()
	return file.Bytes(), err
}
