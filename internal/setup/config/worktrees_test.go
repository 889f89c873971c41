package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWorktreesAreReadAsPeopleTypeThem(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for text, want := range map[string]Worktrees{
		"[worktrees]": {},
		"[worktrees]\nfolder = ''\nsetup = []\n[worktrees.setup_in]":  {},
		"[Worktrees]\nFolder = ' ~/trees/ '":                          {Folder: "/home/me/trees"},
		"worktrees.setup = ['~/bin/ready', '~', 'a b', '~x']":         {Setup: []string{"/home/me/bin/ready", "/home/me", "a b", "~x"}},
		"worktrees = { setup = '~/ready && make' }":                   {Setup: []string{"/bin/sh", "-c", "~/ready && make"}},
		"[worktrees.setup_in]\n'~/Shop/' = ['make']\n'/srv/a.b' = []": {SetupIn: map[string][]string{"/home/me/Shop": {"make"}, "/srv/a.b": nil}},
	} {
		got, err := parse("c.toml", []byte(text))
		if diff := cmp.Diff(want, got.Worktrees); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func TestAMistakeInWorktreesNamesItsLine(t *testing.T) {
	t.Parallel()
	const top, below = "[worktrees]\n", "[worktrees.setup_in]\n'/a' = ['make']\n"
	for text, want := range map[string]string{
		top + "folder = 'trees'":    `c.toml:2: worktrees.folder: want a path that starts with / or ~/, not "trees"`,
		top + "folder = 3":          `c.toml:2: worktrees.folder: want text in quotes`,
		top + "set_up = ['make']":   `c.toml:2: worktrees.set_up: unknown key; did you mean "setup"?`,
		top + "branches = 'a'":      `c.toml:2: worktrees.branches: unknown key; [worktrees] takes folder, setup, setup_in`,
		top + "bell = false":        `c.toml:2: worktrees.bell: this is a setting of its own; move it above [worktrees]`,
		top + "setup = ['', 'x']":   `c.toml:2: worktrees.setup: the first item must name a program`,
		top + "setup = [1]":         `c.toml:2: worktrees.setup: want text in quotes`,
		top + "setup_in = ['/a']":   `c.toml:2: worktrees.setup_in: want a [worktrees.setup_in] table`,
		below + "shop = ['make']":   `c.toml:3: worktrees.setup_in.shop: want a path that starts with /`,
		below + "'/b/*' = ['make']": `c.toml:3: worktrees.setup_in./b/*: takes no *`,
		below + "'/a/' = []":        `c.toml:3: worktrees.setup_in./a/: is set twice`,
		below + "'/b.c' = true":     `c.toml:3: worktrees.setup_in./b.c: want text in quotes`,
		"\nworktrees = '~/trees'":   `c.toml:2: worktrees: want one [worktrees] table`,
		"[worktree]\nfolder = '/a'": `c.toml:1: worktree: unknown key; did you mean "worktrees"?`,
	} {
		if _, err := parse("c.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestTheNearestFolderChoosesTheSetupCommand(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	if err := os.MkdirAll(filepath.Join(top, "src", "shop"), 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"s": "src/shop", "a-long-name-for-src": "src"} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Fatal(err)
		}
	}
	w := Worktrees{Setup: []string{"usual"}, SetupIn: map[string][]string{
		top + "/a-long-name-for-src": {"src"}, top + "/s": {"shop"}, top + "/src/notes": nil,
	}}
	for project, want := range map[string][]string{
		"src/shop": {"shop"}, "s": {"shop"}, "src/shop/vendor/x": {"shop"}, "src/shopping": {"src"}, "src/notes": nil, "other": {"usual"},
	} {
		if got := w.SetupFor(filepath.Join(top, project)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", project, got, want)
		}
	}
}
