package skippathsearch_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/atotto/clipboard"

	_ "github.com/agenttui/agenttui/internal/sys/skippathsearch"
)

const report = "REPORT_THE_START=1"

func TestMain(m *testing.M) {
	if os.Getenv("REPORT_THE_START") != "" {
		fmt.Printf("found %t, with %q", !clipboard.Unsupported, os.Environ())
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func TestNothingIsSearchedAndTheEnvironmentIsAsItWas(t *testing.T) {
	t.Parallel()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.Symlink(program, filepath.Join(dir, "xclip")); err != nil {
		t.Fatal(err)
	}
	for _, env := range [][]string{{"PATH=" + dir, report}, {"PATH=", report}, {report}} {
		cmd := exec.CommandContext(t.Context(), program)
		cmd.Env = env
		out, err := cmd.Output()
		if want := fmt.Sprintf("found false, with %q", env); err != nil || string(out) != want {
			t.Errorf("got %s (%v), want %s", out, err, want)
		}
	}
}
