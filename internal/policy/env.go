package policy

import (
	"iter"
	"path/filepath"
	"strings"
)

// Env is all that this package knows of the file system. A folder that is not
// known is empty.
type Env struct {
	// Cwd is the folder that relative paths start from.
	Cwd string
	// Root is the top of the session's project, with links followed.
	Root string
	// MainRoot is the top of the main checkout, if Root is one of its worktrees.
	MainRoot string
	// Home is what ~ and $HOME stand for.
	Home string
	// FollowLinks returns the clean path that an absolute one leads to. The path need not exist.
	FollowLinks func(path string) string
	// Exists reports whether there is anything at an absolute path.
	Exists func(path string) bool
	// List returns the names in a folder, in order. Without it, every folder is empty.
	List func(folder string) []string
	// Walk yields the path of all that lies below a folder, and whether it is a link. It follows none.
	// Without it, every folder is empty.
	Walk func(folder string) iter.Seq2[string, bool]
	// Own are the folders of agenttui's own files, with links followed.
	Own []string
}

// For returns the environment of a call that runs in the given folder. With no
// folder given, the call runs in Cwd.
func (e Env) For(folder string) Env {
	if folder != "" {
		e.Cwd = e.Absolute(folder)
	}
	return e
}

// Absolute returns a path from the root of the file system, or "" if the folder
// that it starts from is not known.
func (e Env) Absolute(path string) string {
	base := e.Cwd
	if path == "~" || strings.HasPrefix(path, "~/") {
		base, path = e.Home, "."+path[1:]
	}
	switch {
	case filepath.IsAbs(path):
		return path
	case base == "":
		return ""
	default:
		return base + "/" + path // not cleaned, since ".." after a link leads elsewhere
	}
}
