// Package tilde reads and writes paths in which ~ stands for the home folder.
package tilde

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Expand replaces a leading ~ as a shell would.
func Expand(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot tell what ~ stands for: %w", err)
	}
	return home + path[1:], nil
}

// Absolute expands a path, and takes it as relative to this process's folder. It leaves
// one that it cannot work out as it is, for whoever opens it to report.
func Absolute(path string) string {
	expanded, err := Expand(path)
	if err != nil {
		return path
	}
	if absolute, err := filepath.Abs(expanded); err == nil {
		return absolute
	}
	return path
}

// Short writes the home as ~ in a path that is in it.
func Short(path string) string {
	home, _ := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, filepath.Clean(home)); ok && filepath.IsAbs(home) && home != "/" && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
