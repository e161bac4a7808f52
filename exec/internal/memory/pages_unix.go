//go:build unix

package memory

import "golang.org/x/sys/unix"

func mapPages(size int) ([]byte, error) {
	block, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		preferHugePages(block)
	}
	return block, err
}

// releasePages gives the block's pages back, and reports whether the block can be used again.
func releasePages(block []byte) bool {
	_ = unix.Madvise(block, unix.MADV_DONTNEED) // only advice: the block is good either way
	return true
}

func unmapPages(block []byte) {
	_ = unix.Munmap(block) // fails only for a slice that Mmap did not return
}
