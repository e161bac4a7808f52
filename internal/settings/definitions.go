package settings

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/ast"
)

// The keys that code refers to.
const (
	MemoryKey   = "glint.memory"
	ThreadsKey  = "glint.threads"
	TimeZoneKey = ast.TimeZoneKey
)

// MaxThreads is the most threads that can be asked for.
const MaxThreads = 1024

// Definition describes a setting.
type Definition struct {
	Key, Default, Doc string
	// Static marks a setting that is fixed once the engine is open.
	Static bool

	apply func(s *Settings, value string) error
}

// Definitions lists every setting, in order of key.
var Definitions = []Definition{
	{
		Key: MemoryKey, Default: "0", Static: true, apply: setMemory,
		Doc: "The memory that all queries share, such as 512MB, in powers of 1024. 0 leaves it to the engine.",
	},
	{
		Key: ThreadsKey, Default: "0", apply: setThreads,
		Doc: "The most threads that a query runs on. 0 means all that the engine has.",
	},
	fixed("spark.sql.ansi.enabled", "true", "overflow and bad casts are always errors"),
	fixed("spark.sql.caseSensitive", "false", "names always match in any case"),
	{
		Key: TimeZoneKey, Default: "UTC", apply: setTimeZone,
		Doc: "The zone in which timestamps are read and shown: a name such as Europe/Paris, or an offset such as +05:45.",
	},
	{
		Key: "spark.sql.shuffle.partitions", Default: "200", apply: checkPositive,
		Doc: "Spark's hint for the width of a shuffle. It changes no answer, and Glint sizes its own partitions.",
	},
	{
		Key: "spark.sql.sources.partitionOverwriteMode", Default: "STATIC", apply: setOverwriteMode,
		Doc: "Whether INSERT OVERWRITE replaces all partitions that its PARTITION clause allows (STATIC) or only those that get a row (DYNAMIC).",
	},
}

// fixed defines a setting of Spark's that has only one value in Glint.
func fixed(key, only, reason string) Definition {
	return Definition{
		Key: key, Default: only, Doc: fmt.Sprintf("Only %s is supported: %s.", only, reason),
		apply: func(_ *Settings, value string) error {
			if !strings.EqualFold(value, only) {
				return fmt.Errorf("only %s is supported; %s", only, reason)
			}
			return nil
		},
	}
}

func setThreads(s *Settings, value string) (err error) {
	if s.Threads, err = strconv.Atoi(value); err != nil || s.Threads < 0 || s.Threads > MaxThreads {
		return fmt.Errorf("expected a whole number from 0 to %d", MaxThreads)
	}
	return nil
}

func setTimeZone(s *Settings, value string) (err error) {
	if s.Location, err = datetime.LoadZone(value); err != nil {
		return errors.New("expected a zone such as Europe/Paris, or an offset such as +05:45")
	}
	return nil
}

func setOverwriteMode(s *Settings, value string) error {
	if s.DynamicOverwrite = strings.EqualFold(value, "dynamic"); !s.DynamicOverwrite && !strings.EqualFold(value, "static") {
		return errors.New("expected STATIC or DYNAMIC")
	}
	return nil
}

func checkPositive(_ *Settings, value string) error {
	if n, err := strconv.Atoi(value); err != nil || n <= 0 {
		return errors.New("expected a positive whole number")
	}
	return nil
}

// unitShifts has the power of two that each unit of size stands for.
var unitShifts = map[string]int{
	"": 0, "b": 0, "k": 10, "kb": 10, "kib": 10, "m": 20, "mb": 20, "mib": 20,
	"g": 30, "gb": 30, "gib": 30, "t": 40, "tb": 40, "tib": 40,
}

func setMemory(s *Settings, value string) error {
	digits := strings.TrimRightFunc(value, unicode.IsLetter)
	shift, known := unitShifts[strings.ToLower(value[len(digits):])]
	count, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	bytes := math.Ceil(math.Ldexp(count, shift))
	if !known || err != nil || math.IsNaN(count) || count < 0 || bytes >= math.MaxInt64 {
		return errors.New("expected a size such as 512MB or 1.5GB")
	}
	s.MemoryLimit = int64(bytes)
	return nil
}
