package self

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The test is not parallel, since a script cannot be run while another test's child has it open for writing.
func TestTheLastingPathIsChosen(t *testing.T) {
	const (
		cellar = "brew/Cellar/agenttui/1.0.0/bin/agenttui"
		nix    = "nix/store/0c7zkxg1w9q5hd2mjy8v3n6r4sbfpl0a-agenttui/bin"
		mise   = "home/mise/installs/agenttui/1.0.0"
		aqua   = "home/aqua/pkgs/github_release/agenttui/v1.0.0/agenttui_linux/agenttui"
		pnpm   = "app/node_modules/.pnpm/agenttui@1.0.0/node_modules/agenttui"
	)
	for name, c := range map[string]struct {
		file string
		// others are "LINK -> TARGET", "SHIM runs FILE", or a folder that is open to all.
		others          []string
		startedAs, path string
		want            string
	}{
		"no link":              {file: "home/.local/bin/agenttui", want: "home/.local/bin/agenttui"},
		"a file on the PATH":   {file: "a/agenttui", others: []string{"b/agenttui -> a/agenttui"}, path: "a:b", want: "a/agenttui"},
		"the link that it ran": {file: "a/agenttui", others: []string{"b/at -> a/agenttui"}, startedAs: "b/at", path: "a", want: "b/at"},
		"a link on the PATH":   {file: "builds/new/agenttui", others: []string{"b/agenttui -> builds/new/agenttui"}, path: "b", want: "b/agenttui"},
		"a version in its name": {
			file: "b/agenttui-1.0.0", others: []string{"b/agenttui -> b/agenttui-1.0.0"}, want: "b/agenttui",
		},
		"Homebrew":           {file: cellar, others: []string{"brew/bin/agenttui -> " + cellar}, want: "brew/bin/agenttui"},
		"Homebrew, unlinked": {file: cellar, others: []string{"brew/opt/agenttui -> brew/Cellar/agenttui/1.0.0"}, want: "brew/opt/agenttui/bin/agenttui"},
		"Nix": {
			file: nix + "/agenttui", others: []string{"nix/profile-7-link/bin -> " + nix, "home/.nix-profile -> nix/profile-7-link"},
			startedAs: "nix/profile-7-link/bin/agenttui", path: nix, want: "home/.nix-profile/bin/agenttui",
		},
		"Nix, for all users": {
			file: nix + "/agenttui", others: []string{"nix/var/nix/profiles/default/bin -> " + nix}, want: "nix/var/nix/profiles/default/bin/agenttui",
		},
		"Nix, wrapped": {
			file: nix + "/.agenttui-wrapped", others: []string{nix + "/agenttui runs " + nix + "/.agenttui-wrapped", "home/.nix-profile/bin -> " + nix},
			want: "home/.nix-profile/bin/agenttui",
		},
		"mise": {
			file: mise + "/agenttui", path: mise + ":home/mise/shims", want: "home/mise/installs/agenttui/latest/agenttui",
			others: []string{"home/mise/installs/agenttui/latest -> " + mise, "home/mise/shims/agenttui runs " + mise + "/agenttui"},
		},
		"asdf": {file: mise + "/bin/agenttui", others: []string{"home/mise/shims/agenttui runs " + mise + "/bin/agenttui"}, want: "home/mise/shims/agenttui"},
		"aqua": {file: aqua, others: []string{"home/aqua/proxy runs " + aqua, "home/aqua/bin/agenttui -> home/aqua/proxy"}, want: "home/aqua/bin/agenttui"},
		"snap": {file: "snap/agenttui/x1/agenttui", others: []string{"snap/agenttui/current -> snap/agenttui/x1"}, want: "snap/agenttui/current/agenttui"},
		"stow": {file: "usr/stow/agenttui-2/bin/agenttui", others: []string{"usr/bin -> usr/stow/agenttui-2/bin"}, want: "usr/bin/agenttui"},
		"pnpm": {file: pnpm + "/bin/agenttui", others: []string{"app/node_modules/agenttui -> " + pnpm}, want: "app/node_modules/agenttui/bin/agenttui"},

		"another copy is not taken": {file: cellar, others: []string{"brew/bin/agenttui runs brew/bin/agenttui"}, path: "brew/bin", want: cellar},
		"nor a link open to all":    {file: "tmp/1.0/agenttui", others: []string{"tmp/bin/agenttui -> tmp/1.0/agenttui", "tmp"}, want: "tmp/1.0/agenttui"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir() // which has a number in it, as a user's path may
			in := func(path string) string { return filepath.Join(root, path) }
			for _, entry := range append(c.others, c.file+" runs "+c.file) {
				must(t, create(strings.Fields(entry), in))
			}
			env := map[string]string{"HOME": in("home"), "PATH": in(strings.ReplaceAll(c.path, ":", ":"+root+"/"))}
			p := program{file: in(c.file), startedAs: in(c.startedAs), getenv: func(name string) string { return env[name] }}
			if got := p.lastingPath(); got != in(c.want) {
				t.Errorf("got %s, want %s", got, in(c.want))
			}
		})
	}
}

func create(entry []string, in func(string) string) error {
	path := in(entry[0])
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	switch {
	case len(entry) == 1:
		return os.Chmod(path, 0o777)
	case entry[1] == "->":
		return os.Symlink(in(entry[2]), path)
	default:
		return os.WriteFile(path, []byte("#!/bin/sh\necho '"+in(entry[2])+"'\n"), 0o700)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAVersionCountsAsOne(t *testing.T) {
	t.Setenv("HOME", "/home/20417/")
	for path, want := range map[string]bool{
		"/home/20417/go/bin/agenttui":         false,
		"/data2/x86_64/lib64/agenttui":        false,
		"/home/20417/agenttui_1.2.0/agenttui": true,
		"/Cellar/agenttui/HEAD-3fa9c1e/at":    true,
	} {
		if IsVersioned(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
