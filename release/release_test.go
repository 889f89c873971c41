package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"testing"
	"testing/fstest"
	"time"
)

func TestAReleaseIsNamedForItsSource(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ stamped, modified, asked, want string }{
		{"v1.2.0", "false", "", "v1.2.0"},
		{"v1.2.0+dirty", "true", "", "v1.2.0+dirty"},
		{"v1.2.0+dirty", "true", "v1.3.0", "v1.3.0+dirty"},
		{"(devel)", "", "v1.3.0", "v1.3.0"},
		{"(devel)", "", "", ""},
		{"v1.2.0", "false", "../v1", ""},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: c.stamped}, Settings: []debug.BuildSetting{{Key: "vcs.modified", Value: c.modified}}}
		if id, err := identify(info, c.asked); id.version != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, id.version, err)
		}
	}
}

func TestAnArchiveUnpacksWithTarAndIsTheSameAnywhere(t *testing.T) {
	t.Parallel()
	pack := func(mode os.FileMode, written time.Time) []byte {
		data, err := archive(fstest.MapFS{
			"agenttui":       {Data: []byte("#!/bin/sh\necho ran"), Mode: mode, ModTime: written},
			"man/agenttui.1": {Data: []byte(".TH"), Mode: mode, ModTime: written},
		}, "agenttui_v1", time.Unix(1e9, 0))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	data := pack(0o600, time.Now())
	if !bytes.Equal(data, pack(0o777, time.Time{})) {
		t.Error("the archive depends on the files' modes or times")
	}

	dir := t.TempDir()
	unpack := exec.CommandContext(t.Context(), "sh", "-c", "tar -xzf - && agenttui_v1/agenttui")
	unpack.Dir, unpack.Stdin = dir, bytes.NewReader(data)
	if out, err := unpack.CombinedOutput(); err != nil || string(out) != "ran\n" {
		t.Fatalf("%v: %s", err, out)
	}
	if page, err := os.ReadFile(filepath.Join(dir, "agenttui_v1/man/agenttui.1")); string(page) != ".TH" {
		t.Errorf("the man page is %q, %v", page, err)
	}
}
