// Package tilde reads and writes paths in which ~ stands for the home folder.
package tilde

import (
	"os"
	"path/filepath"
	"strings"
)

// Absolute reads a path as a shell would: ~ is the home, and the rest is relative to this process's folder.
func Absolute(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Short writes the home as ~ in a path that is in it.
func Short(path string) string {
	home, _ := os.UserHomeDir()
	home = strings.TrimSuffix(home, "/")
	if rest, ok := strings.CutPrefix(path, home); ok && home != "" && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
