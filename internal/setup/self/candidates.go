package self

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const name = "agenttui"

// program is a running agenttui. Its methods list the paths that might lead to it.
type program struct {
	// file has no link in it.
	file      string
	startedAs string
	getenv    func(string) string
}

// startingLink returns the link that the program was started by, if it was.
func (p program) startingLink() (string, bool) {
	path, err := exec.LookPath(p.startedAs)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return path, err == nil && path != p.file
}

func (p program) onPath() []string {
	var paths []string
	for _, dir := range filepath.SplitList(p.getenv("PATH")) {
		if filepath.IsAbs(dir) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// offPath lists where package managers keep their links and shims, for a
// program that an editor or ssh started with a short PATH.
func (p program) offPath() []string {
	home := p.getenv("HOME")
	paths := p.nearby()
	for _, prefix := range []string{
		home + "/.local", home + "/.nix-profile", home + "/.local/state/nix/profile", home + "/.guix-profile",
		"/etc/profiles/per-user/" + p.getenv("USER"), "/run/current-system/sw", "/usr/local",
	} {
		paths = append(paths, filepath.Join("/", prefix, "bin", name))
	}
	return paths
}

// nearby lists the file's path with a stretch left out, or replaced by a name
// that lasts. So Cellar/agenttui/1.0/bin/agenttui gives bin/agenttui, and
// snap/agenttui/12/agenttui gives snap/agenttui/current/agenttui.
func (p program) nearby() []string {
	var paths []string
	for dir := filepath.Dir(p.file); dir != "/" && !isOpenToAll(dir); dir = filepath.Dir(dir) {
		below := strings.Split(strings.TrimPrefix(p.file, dir+"/"), "/")
		for _, lasting := range []string{"", "current", "latest", name, "opt/" + name} {
			for from := 1; from < len(below); from++ {
				paths = append(paths, filepath.Join(slices.Concat([]string{dir, lasting}, below[from:])...))
			}
		}
		for _, links := range []string{"bin", "shims", ".bin", "var/nix/profiles/default/bin", ""} {
			paths = append(paths, filepath.Join(dir, links, name))
		}
		if dir == filepath.Clean(p.getenv("HOME")) {
			break // a look into /home can set off an automounter
		}
	}
	return paths
}

// isOpenToAll reports whether another user could put a link in the folder, as in /tmp.
func isOpenToAll(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode().Perm()&0o002 != 0
}
