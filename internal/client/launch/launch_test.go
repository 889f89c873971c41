package launch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCheckNamesWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "agent")
	if err := os.WriteFile(file, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("TMUX", "")
	for want, c := range map[string]Command{
		"missing is not a folder":  {Dir: filepath.Join(dir, "missing"), Argv: []string{"agent"}},
		"agent is not a folder":    {Dir: file, Argv: []string{"agent"}},
		"other is not on the PATH": {Dir: dir, Argv: []string{"other"}},
		"131072 bytes is too long": {Dir: dir, Argv: []string{"agent", strings.Repeat("x", maxArgument+1)}},
		"cannot hold a NUL":        {Dir: dir, Argv: []string{"agent", "a\x00b"}},
	} {
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	good := Command{Dir: dir, Argv: []string{"agent", "--", "fix it"}}
	if err := good.Check(); err != nil {
		t.Error(err)
	}
	if _, err := good.InWindow(t.Context(), false); !errors.Is(err, ErrOutsideTmux) || !strings.HasSuffix(err.Error(), "agenttui run -- agent -- 'fix it'") {
		t.Errorf("outside tmux: %v", err)
	}
}

// In another folder, the same PATH would find that folder's own file.
func TestAProgramInTheCurrentFolderIsNotRun(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "agent"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("PATH", ".")
	if err := (Command{Dir: dir, Argv: []string{"agent"}}).Check(); err == nil {
		t.Error("it was accepted")
	}
}

func TestAHandoverKeepsEveryByte(t *testing.T) {
	t.Parallel()
	sent := handover{dir: "/a b\n", env: []string{"A=1\n2", "B="}, argv: []string{"agent", "", "\xff;", ""}}
	got, err := decode(sent.encode())
	if err != nil || got.dir != sent.dir || !slices.Equal(got.env, sent.env) || !slices.Equal(got.argv, sent.argv) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, text := range []string{"", "something that was copied", "/dir\x00A=1\x00"} {
		if got, err := decode(text); err == nil {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestTheWindowKnowsItsTerminalAndLoginBetter(t *testing.T) {
	t.Parallel()
	caller := []string{"PATH=/mine", "TMUX_PANE=%1", "COLUMNS=80", "SSH_AUTH_SOCK=/stale", "DISPLAY=:0"}
	window := []string{"PATH=/servers", "CLAUDE_CONFIG_DIR=/other", "TMUX_PANE=%2", "SSH_AUTH_SOCK=/fresh"}
	want := []string{"PATH=/mine", "SSH_AUTH_SOCK=/stale", "DISPLAY=:0", "TMUX_PANE=%2", "SSH_AUTH_SOCK=/fresh"} // the last of a name counts
	if got := environment(caller, window); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
