package faultfs_test

import (
	"fmt"
	"testing"

	"github.com/glintsql/glint/internal/faultfs"
	"github.com/glintsql/glint/storage/files"
)

func TestFaultsAtTheSecondOperation(t *testing.T) {
	for fault, want := range map[faultfs.Fault]string{
		faultfs.Fail: "failed [b], made [a c]", faultfs.LoseReply: "failed [b], made [a b c]", faultfs.Crash: "failed [b c], made [a]",
	} {
		inner := new(files.Memory)
		system := faultfs.New(inner)
		system.Arm(fault, 2)
		var failed, made []string
		for _, name := range []string{"a", "b", "c"} {
			if system.Put(t.Context(), name, nil) != nil {
				failed = append(failed, name)
			}
			if _, err := inner.Stat(t.Context(), name); err == nil {
				made = append(made, name)
			}
		}
		if got := fmt.Sprintf("failed %v, made %v", failed, made); got != want || !system.Fired() {
			t.Errorf("%v: %s; want %s", fault, got, want)
		}
	}
}
