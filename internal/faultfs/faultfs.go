// Package faultfs makes a file system fail on purpose, for tests.
package faultfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/glintsql/glint/storage/files"
)

// ErrInjected is the error of an operation that was made to fail.
var ErrInjected = errors.New("injected fault")

// Fault is a way to fail.
type Fault int

// The faults.
const (
	Fail      Fault = iota // one operation does nothing and fails
	LoseReply              // one operation takes effect and still fails
	Crash                  // the operation and all later ones do nothing and fail
)

// Faults lists them all.
var Faults = []Fault{Fail, LoseReply, Crash}

func (f Fault) String() string { return [...]string{"fail", "lose reply", "crash"}[f] }

// System is a [files.Writable] that counts its operations, the Write and Close of new files among them.
type System struct {
	inner files.Writable

	mu        sync.Mutex
	fault     Fault
	count, at int
}

// New wraps a file system. It works until it is armed.
func New(inner files.Writable) *System { return &System{inner: inner} }

// Arm makes the nth operation from now fail, counting from one. Zero makes none fail.
func (s *System) Arm(fault Fault, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault, s.count, s.at = fault, 0, n
}

// Fired reports whether the operation that Arm named has come.
func (s *System) Fired() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.at > 0 && s.count >= s.at
}

func (s *System) do(operation func() error) error {
	s.mu.Lock()
	s.count++
	fault, fails := s.fault, s.count == s.at || s.fault == Crash && s.at > 0 && s.count > s.at
	s.mu.Unlock()
	if !fails {
		return operation()
	}
	if fault == LoseReply {
		_ = operation()
	}
	return ErrInjected
}

// get runs an operation that changes nothing.
func get[T any](ctx context.Context, s *System, operation func(context.Context, string) (T, error), path string) (none T, err error) {
	if err := s.do(func() error { return nil }); err != nil {
		return none, err
	}
	return operation(ctx, path)
}

// Stat implements [files.FileSystem].
func (s *System) Stat(ctx context.Context, path string) (fs.FileInfo, error) {
	return get(ctx, s, s.inner.Stat, path)
}

// ReadDir implements [files.FileSystem].
func (s *System) ReadDir(ctx context.Context, path string) ([]fs.DirEntry, error) {
	return get(ctx, s, s.inner.ReadDir, path)
}

// Open implements [files.FileSystem].
func (s *System) Open(ctx context.Context, path string) (files.Handle, error) {
	return get(ctx, s, s.inner.Open, path)
}

// Create implements [files.Writable].
func (s *System) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	ctx, abandon := context.WithCancel(ctx)
	file, err := get(ctx, s, s.inner.Create, path)
	if err != nil {
		abandon()
		return nil, err
	}
	return &writer{s, file, abandon}, nil
}

type writer struct {
	system  *System
	file    io.WriteCloser
	abandon context.CancelFunc
}

func (w *writer) Write(p []byte) (n int, err error) {
	err = w.system.do(func() (err error) {
		n, err = w.file.Write(p)
		return err
	})
	return n, err
}

func (w *writer) Close() error {
	closed := false
	err := w.system.do(func() error {
		closed = true
		return w.file.Close()
	})
	if w.abandon(); !closed {
		_ = w.file.Close()
	}
	return err
}

// Put implements [files.Writable].
func (s *System) Put(ctx context.Context, path string, data []byte) error {
	return s.do(func() error { return s.inner.Put(ctx, path, data) })
}

// PutIfAbsent implements [files.Writable].
func (s *System) PutIfAbsent(ctx context.Context, path string, data []byte) error {
	return s.do(func() error { return s.inner.PutIfAbsent(ctx, path, data) })
}

// Rename implements [files.Writable].
func (s *System) Rename(ctx context.Context, from, to string) error {
	return s.do(func() error { return s.inner.Rename(ctx, from, to) })
}

// Remove implements [files.Writable].
func (s *System) Remove(ctx context.Context, path string) error {
	return s.do(func() error { return s.inner.Remove(ctx, path) })
}
