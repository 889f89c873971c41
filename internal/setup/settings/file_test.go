package settings_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/internal/setup/settings"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	got, readErr := os.ReadFile(path)
	info, statErr := os.Lstat(path)
	must(t, readErr, statErr)
	if string(got) != content || info.Mode() != mode {
		t.Errorf("%s has %q with mode %v, want %q with %v", path, got, info.Mode(), content, mode)
	}
}

func TestApplyWritesThroughLinksAndKeepsTheMode(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfiles", "claude.json"), filepath.Join(dir, "agent", "settings.json")
	must(t,
		os.MkdirAll(filepath.Join(dir, "dotfiles", "agent"), 0o700),
		os.WriteFile(target, []byte("old"), 0o600), os.Chmod(target, 0o664),
		os.Symlink("dotfiles/agent", filepath.Join(dir, "agent")), os.Symlink("../claude.json", link))
	reader, err := os.Open(link)
	must(t, err)
	defer reader.Close()

	must(t, settings.Change{Path: link, Before: []byte("old"), After: []byte("new")}.Apply())

	wantFile(t, target, "new", 0o664)
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link was replaced: %v", err)
	}
	seen := make([]byte, 3)
	if _, err := reader.Read(seen); err != nil || string(seen) != "old" {
		t.Errorf("an agent in mid-read saw %q (%v), so the file was written in place", seen, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(target)); len(entries) != 2 {
		t.Errorf("a draft was left behind: %v", entries)
	}
}

func TestApplyMakesAndRemovesAPrivateFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	must(t, settings.Change{Path: path, After: []byte{}}.Apply())
	wantFile(t, path, "", 0o600)
	must(t, settings.Change{Path: path, Before: []byte{}}.Apply())
	if content, err := settings.Read(path); content != nil || err != nil {
		t.Errorf("after its removal the file reads as %q, %v", content, err)
	}
}

func TestApplyKeepsWhatTheAgentSavedMeanwhile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "settings.json")
	must(t, os.WriteFile(path, []byte("saved"), 0o600))
	for _, after := range [][]byte{[]byte("ours"), nil} {
		if err := (settings.Change{Path: path, Before: []byte("old"), After: after}).Apply(); err == nil || !strings.Contains(err.Error(), "changed while") {
			t.Errorf("got %v, want a refusal", err)
		}
		wantFile(t, path, "saved", 0o600)
	}
}

func TestReadRefusesAPipe(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "settings.json")
	must(t, syscall.Mkfifo(path, 0o600))
	if _, err := settings.Read(path); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got %v", err)
	}
}
