package files

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"weak"
)

// Memory is a [Writable] on the Go heap. The zero value is empty and ready for use. A leading slash
// means nothing in its paths.
type Memory struct {
	// KeepRetired is how many bytes of retired files are kept for old versions. Zero keeps them all.
	KeepRetired int

	mu           sync.RWMutex
	retired      []*node // the oldest first
	retiredBytes int
	root         node
	changed      int64 // the last modification time, in nanoseconds
}

// node is a file, which never changes, or a folder.
type node struct {
	isFile   bool
	data     []byte
	modTime  time.Time
	children map[string]*node
	// retired, if set, makes the node only a stand-in for a file that may have been freed.
	retired weak.Pointer[node]
}

// nodeInfo is a node's [fs.FileInfo].
type nodeInfo struct {
	*node
	name string
}

func (n nodeInfo) Name() string       { return n.name }
func (n nodeInfo) Size() int64        { return int64(len(n.data)) }
func (n nodeInfo) ModTime() time.Time { return n.modTime }
func (n nodeInfo) IsDir() bool        { return !n.isFile }
func (nodeInfo) Sys() any             { return nil }

func (n nodeInfo) Mode() fs.FileMode {
	if n.isFile {
		return fileMode
	}
	return fs.ModeDir | folderMode
}

// find returns the folder that holds a path, the path's name in it, and its node if it has one.
func (m *Memory) find(name string, makeFolders bool) (folder *node, found nodeInfo, err error) {
	found.node = &m.root
	for element := range strings.FieldsFuncSeq(path.Clean("/"+filepath.ToSlash(name)), func(r rune) bool { return r == '/' }) {
		switch {
		case found.node == nil && makeFolders:
			found.node = new(node)
			folder.link(found.name, found.node)
		case found.node == nil:
			return nil, nodeInfo{}, nil
		case found.isFile:
			return nil, nodeInfo{}, &fs.PathError{Op: "find", Path: name, Err: syscall.ENOTDIR}
		}
		folder, found = found.node, nodeInfo{found.child(element), element}
	}
	return folder, found, nil
}

func (n *node) link(name string, child *node) {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[name] = child
}

func (m *Memory) existing(name string) (folder *node, found nodeInfo, err error) {
	if folder, found, err = m.find(name, false); err == nil && found.node == nil {
		err = &fs.PathError{Op: "find", Path: name, Err: fs.ErrNotExist}
	}
	return folder, found, err
}

func (m *Memory) existingFile(name string) (folder *node, found nodeInfo, err error) {
	if folder, found, err = m.existing(name); err == nil && !found.isFile {
		err = &fs.PathError{Op: "open", Path: name, Err: syscall.EISDIR}
	}
	return folder, found, err
}

// Stat implements [FileSystem].
func (m *Memory) Stat(_ context.Context, path string) (fs.FileInfo, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	_, found, err := m.existing(path)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// ReadDir implements [FileSystem].
func (m *Memory) ReadDir(_ context.Context, path string) ([]fs.DirEntry, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	_, found, err := m.existing(path)
	if err != nil {
		return nil, err
	}
	if found.isFile {
		return nil, &fs.PathError{Op: "readdir", Path: path, Err: syscall.ENOTDIR}
	}
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(found.children)) {
		if child := found.child(name); child != nil {
			entries = append(entries, fs.FileInfoToDirEntry(nodeInfo{child, name}))
		}
	}
	return entries, nil
}

// Open implements [FileSystem].
func (m *Memory) Open(_ context.Context, path string) (Handle, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	_, found, err := m.existingFile(path)
	if err != nil {
		return nil, err
	}
	return bytesHandle{bytes.NewReader(found.data)}, nil
}

type bytesHandle struct{ *bytes.Reader }

func (bytesHandle) Close() error { return nil }

// Create implements [Writable].
func (m *Memory) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	return &memoryWriter{ctx: ctx, system: m, path: path}, nil
}

type memoryWriter struct {
	bytes.Buffer
	ctx    context.Context
	system *Memory
	path   string
}

func (w *memoryWriter) Close() error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	return w.system.PutIfAbsent(w.ctx, w.path, w.Bytes())
}

// Put implements [Writable].
func (m *Memory) Put(_ context.Context, path string, data []byte) error {
	return m.put(path, bytes.Clone(data), true)
}

// PutIfAbsent implements [Writable].
func (m *Memory) PutIfAbsent(_ context.Context, path string, data []byte) error {
	return m.put(path, bytes.Clone(data), false)
}

func (m *Memory) put(path string, data []byte, replace bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	// No two files share a time, so that caches tell them apart under a coarse clock.
	m.changed = max(time.Now().UnixNano(), m.changed+1)
	return m.place(path, &node{isFile: true, data: data, modTime: time.Unix(0, m.changed)}, replace)
}

func (m *Memory) place(path string, file *node, replace bool) error {
	folder, found, err := m.find(path, true)
	if err != nil {
		return err
	}
	if found.node != nil && (!replace || !found.isFile) {
		return &fs.PathError{Op: "put", Path: path, Err: fs.ErrExist}
	}
	folder.link(found.name, file)
	return nil
}

// Rename implements [Writable], in one step.
func (m *Memory) Rename(_ context.Context, from, to string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	folder, found, err := m.existingFile(from)
	if err != nil {
		return err
	}
	delete(folder.children, found.name)
	if err = m.place(to, found.node, true); err != nil {
		folder.link(found.name, found.node)
	}
	return err
}

// Remove implements [Writable].
func (m *Memory) Remove(_ context.Context, path string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	folder, found, err := m.find(path, false)
	if folder == nil || found.node == nil {
		return err
	}
	for name := range found.children {
		if found.child(name) != nil {
			return &fs.PathError{Op: "remove", Path: path, Err: syscall.ENOTEMPTY}
		}
	}
	delete(folder.children, found.name)
	return nil
}
