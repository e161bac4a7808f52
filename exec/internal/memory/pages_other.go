//go:build !unix

package memory

// Without mmap, blocks come from the Go heap and the collector takes the idle ones.

func mapPages(size int) ([]byte, error) { return make([]byte, size), nil }

func releasePages([]byte) bool { return false }

func unmapPages([]byte) {}
