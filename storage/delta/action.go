package delta

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// action is one line of a commit, or one row of a checkpoint. At most one field is set.
type action struct {
	CommitInfo *commitInfo     `json:"commitInfo,omitempty"`
	Protocol   *protocol       `json:"protocol,omitempty"`
	MetaData   *metaData       `json:"metaData,omitempty"`
	Add        *addFile        `json:"add,omitempty"`
	Remove     *removeFile     `json:"remove,omitempty"`
	Txn        *appTransaction `json:"txn,omitempty"`
	Domain     *domainMetadata `json:"domainMetadata,omitempty"`
	Sidecar    *struct{}       `json:"sidecar,omitempty"`
}

// commitInfo is free-form, so nothing in it can make a log unreadable. These are the customary fields.
type commitInfo struct {
	// TxnID comes first, so that the first bytes of a commit tell it from every other.
	TxnID       string                     `json:"txnId,omitempty"`
	Timestamp   int64                      `json:"timestamp,omitempty"`
	InCommit    int64                      `json:"inCommitTimestamp,omitempty"`
	Operation   string                     `json:"operation,omitempty"`
	Parameters  map[string]json.RawMessage `json:"operationParameters"`
	Metrics     map[string]json.RawMessage `json:"operationMetrics,omitempty"`
	ReadVersion *int64                     `json:"readVersion,omitempty"`
	BlindAppend *bool                      `json:"isBlindAppend,omitempty"`
	Engine      string                     `json:"engineInfo,omitempty"`
}

// UnmarshalJSON keeps the fields that have their customary types.
func (c *commitInfo) UnmarshalJSON(data []byte) error {
	type plain commitInfo
	err := json.Unmarshal(data, (*plain)(c))
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}

type metaData struct {
	ID               string            `json:"id"`
	Name             string            `json:"name,omitempty"`
	Description      string            `json:"description,omitempty"`
	Format           fileFormat        `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	CreatedTime      int64             `json:"createdTime,omitempty"`
	Configuration    map[string]string `json:"configuration"`
}

type fileFormat struct {
	Provider string            `json:"provider"`
	Options  map[string]string `json:"options"`
}

type addFile struct {
	Path             string             `json:"path"` // a URI
	PartitionValues  map[string]*string `json:"partitionValues"`
	Size             int64              `json:"size"`
	ModificationTime int64              `json:"modificationTime"`
	DataChange       bool               `json:"dataChange"`
	Stats            string             `json:"stats,omitempty"`
	ParsedStats      json.RawMessage    `json:"stats_parsed,omitempty"` // only in checkpoints
	Tags             map[string]string  `json:"tags,omitempty"`
	DeletionVector   *deletionVector    `json:"deletionVector,omitempty"`
}

type removeFile struct {
	Path              string             `json:"path"`
	DeletionTimestamp int64              `json:"deletionTimestamp"`
	DataChange        bool               `json:"dataChange"`
	Extended          bool               `json:"extendedFileMetadata"`
	PartitionValues   map[string]*string `json:"partitionValues"`
	Size              int64              `json:"size"`
	DeletionVector    *deletionVector    `json:"deletionVector,omitempty"`
}

// deletionVector holds what tells one vector from another. A file that has one is never read.
type deletionVector struct {
	StorageType string `json:"storageType"`
	Location    string `json:"pathOrInlineDv"`
	Offset      int64  `json:"offset"`
}

type appTransaction struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty"`
}

type domainMetadata struct {
	Domain        string `json:"domain"`
	Configuration string `json:"configuration"`
	Removed       bool   `json:"removed"`
}

// decodeActions parses a commit. Actions and fields that it does not know are skipped, as the protocol asks.
func decodeActions(data []byte) ([]action, error) {
	var actions []action
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var a action
		switch err := decoder.Decode(&a); {
		case errors.Is(err, io.EOF) && actions == nil:
			return nil, errors.New("it is empty")
		case errors.Is(err, io.EOF):
			return actions, nil
		case err != nil:
			return nil, fmt.Errorf("action %d: %w", len(actions)+1, err)
		}
		actions = append(actions, a)
	}
}

func encodeActions(actions []action) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	for _, a := range actions {
		if err := encoder.Encode(a); err != nil {
			return nil, err
		}
	}
	return buffer.Bytes(), nil
}
