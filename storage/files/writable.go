package files

import (
	"context"
	"io"
)

// Writable is a file system that can be changed. What a call has done is durable once it returns.
// Folders come into being as files are put in them.
type Writable interface {
	FileSystem
	// Create starts a new file at a path that is not in use. The file is complete and durable once Close
	// succeeds; before that it may or may not show. If ctx ends first, Close only frees what is held.
	Create(ctx context.Context, path string) (io.WriteCloser, error)
	// Put sets a small file's content in one step.
	Put(ctx context.Context, path string, data []byte) error
	// PutIfAbsent is like Put, but fails with an error that matches [io/fs.ErrExist] if the file exists.
	// Of several callers, in any processes, exactly one succeeds.
	PutIfAbsent(ctx context.Context, path string, data []byte) error
	// Rename moves a file, replacing any at the target. It need not be one step.
	Rename(ctx context.Context, from, to string) error
	// Remove removes a file or an empty folder. One that does not exist is no error.
	Remove(ctx context.Context, path string) error
}
