package parquet

import (
	"unsafe"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// arena hands out vectors and buffers that grow in an allocator's memory, and frees them together.
type arena struct {
	allocator vector.Allocator
	vectors   []*vector.Vector
}

// vector returns an empty vector of type t.
func (a *arena) vector(t types.Type) *vector.Vector {
	v := vector.NewIn(a.allocator, t, 0)
	a.vectors = append(a.vectors, v)
	return v
}

func (a *arena) release() {
	for _, v := range a.vectors {
		v.Release()
	}
	a.vectors = nil
}

// buffer is a slice of pointer-free values that is used again and again.
type buffer[T any] struct{ bytes *vector.Vector }

func newBuffer[T any](a *arena) buffer[T] { return buffer[T]{a.vector(types.TinyInt)} }

// resize returns the buffer with n values, of which those that it had are kept.
func (b buffer[T]) resize(n int) []T {
	var value T
	b.bytes.Resize(n * int(unsafe.Sizeof(value)))
	return b.values()
}

// fresh returns the buffer with n values of unspecified content.
func (b buffer[T]) fresh(n int) []T {
	b.bytes.Resize(0)
	return b.resize(n)
}

// extend adds n values of unspecified content and returns them.
func (b buffer[T]) extend(n int) []T {
	old := len(b.values())
	return b.resize(old + n)[old:]
}

func (b buffer[T]) append(values []T) { copy(b.extend(len(values)), values) }

func (b buffer[T]) values() []T {
	var value T
	raw := b.bytes.Raw()
	if len(raw) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), len(raw)/int(unsafe.Sizeof(value)))
}
