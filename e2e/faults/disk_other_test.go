//go:build !linux

package faults

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

var disks = []disk{soundDisk}

func limitDisk(t *testing.T, _ *scene.Process, _ bool) {
	t.Fatal("only Linux can limit the files of a process that is running")
}
