package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// expandHome replaces a leading ~ as a shell would.
func expandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot tell what ~ stands for: %w", err)
	}
	return home + path[1:], nil
}

func absoluteFolder(text string) (string, error) {
	folder, err := expandHome(text)
	if err == nil && !filepath.IsAbs(folder) {
		err = fmt.Errorf("want a path that starts with / or ~/, not %q", text)
	}
	return filepath.Clean(folder), err
}

// coveringFolder reads a folder that stands for all that is below it too.
func coveringFolder(text string) (string, error) {
	folder, err := absoluteFolder(text)
	if err == nil && strings.Contains(text, "*") {
		err = errors.New("takes no *; a folder already covers all that is below it")
	}
	return folder, err
}

// expandHomeIn expands each argument of a list, which no shell will do.
func expandHomeIn(argv []string) (err error) {
	for i, arg := range argv {
		if argv[i], err = expandHome(arg); err != nil {
			return err
		}
	}
	return nil
}
