package agents

import (
	"fmt"
	"regexp"

	"github.com/agenttui/agenttui/internal/setup/self"
)

// Binary returns the path of this program for hooks to run.
func Binary() (string, error) {
	path, err := self.Path()
	if err == nil && isTemporary(path) {
		return "", fmt.Errorf("this copy of agenttui was built by `go run`, and Go will delete it (%s); run `go install ./cmd/agenttui`, then `agenttui install`", path)
	}
	return path, err
}

// isTemporary reports whether a binary lies in Go's work folder or build cache.
func isTemporary(path string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{2}/[0-9a-f]{64}-d)/[^/]+$`).MatchString(path)
}
