package memory

import "golang.org/x/sys/unix"

// preferHugePages spares random access to a large table most of its TLB misses.
func preferHugePages(block []byte) {
	if len(block) >= 4<<20 {
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // only advice
	}
}
