package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/tilde"
)

func absoluteFolder(text string) (string, error) {
	folder, err := tilde.Expand(text)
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
		if argv[i], err = tilde.Expand(arg); err != nil {
			return err
		}
	}
	return nil
}
