package sparkhash

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

func xxInt32(x int32, seed int64) int64 {
	return xxBytes(binary.LittleEndian.AppendUint32(make([]byte, 0, 4), uint32(x)), seed)
}

func xxInt64(x, seed int64) int64 {
	return xxBytes(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(x)), seed)
}

func xxBytes(b []byte, seed int64) int64 {
	var digest xxhash.Digest
	digest.ResetWithSeed(uint64(seed))
	_, _ = digest.Write(b) // it never fails
	return int64(digest.Sum64())
}
