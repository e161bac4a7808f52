package files

import (
	"io/fs"
	"weak"
)

// Retiring is a file system that frees by itself the files which a table's newest version no longer has.
type Retiring interface {
	// Retire says that a file is wanted only by old versions.
	Retire(path string)
	// Pin returns something that keeps a file readable, even once retired, for as long as it is reachable.
	Pin(path string) fs.FileInfo
}

// Retire implements [Retiring]. It keeps the last KeepRetired bytes, and the rest only while they are pinned.
func (m *Memory) Retire(path string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	folder, found, err := m.existingFile(path)
	if err != nil || m.KeepRetired == 0 {
		return
	}
	folder.link(found.name, &node{retired: weak.Make(found.node)})
	m.retired, m.retiredBytes = append(m.retired, found.node), m.retiredBytes+len(found.data)
	for m.retiredBytes > m.KeepRetired {
		m.retiredBytes -= len(m.retired[0].data)
		m.retired[0], m.retired = nil, m.retired[1:]
	}
}

// Pin implements [Retiring].
func (m *Memory) Pin(path string) fs.FileInfo {
	m.mu.RLock()
	defer m.mu.RUnlock()
	_, found, _ := m.existing(path) // a file that is gone needs no pin
	return found
}

// child returns a folder's entry, or nil if there is none or it was retired and has been freed.
func (n *node) child(name string) *node {
	child := n.children[name]
	if child != nil && child.retired != (weak.Pointer[node]{}) {
		return child.retired.Value()
	}
	return child
}

// Retire implements [Retiring] for the file systems that do.
func (s Schemes) Retire(location string) {
	system, path, _ := s.Resolve(location)
	if r, ok := system.(Retiring); ok {
		r.Retire(path)
	}
}

// Pin implements [Retiring] for the file systems that do.
func (s Schemes) Pin(location string) fs.FileInfo {
	system, path, _ := s.Resolve(location)
	if r, ok := system.(Retiring); ok {
		return r.Pin(path)
	}
	return nil
}
