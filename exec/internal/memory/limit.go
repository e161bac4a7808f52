package memory

import (
	"os"
	"strconv"
	"strings"

	machine "github.com/pbnjay/memory"
)

// fallbackTotal stands in for the memory of a system that does not tell.
const fallbackTotal = 8 << 30

// DefaultLimit returns half of the memory that the machine, or the process's container, allows.
func DefaultLimit() int64 {
	total := int64(machine.TotalMemory())
	if total == 0 {
		total = fallbackTotal
	}
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path) // absent outside a container, and "max" in one with no limit
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			total = min(total, limit)
		}
	}
	return total / 2
}
