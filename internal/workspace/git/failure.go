package git

import (
	"errors"
	"strings"
)

// exitError is a failure that git reported itself.
type exitError struct {
	status int
	reason string
}

func (e *exitError) Error() string { return "git failed: " + e.reason }

// isNo reports whether git ran well, and its answer was that there is no such thing.
func isNo(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.status == 1
}

// lastBytes keeps the end of git's error output, where it says why it gave up.
type lastBytes []byte

func (l *lastBytes) Write(data []byte) (int, error) {
	all := append(*l, data...) //nolint:gocritic // its end is assigned next
	*l = all[max(0, len(all)-maxStderrBytes):]
	return len(data), nil
}

// reason picks the line that names the cause from among git's warnings and hints.
func (l *lastBytes) reason() string {
	var last string
	for line := range strings.Lines(strings.TrimSpace(string(*l))) {
		last = strings.TrimSpace(line)
		for _, prefix := range []string{"error: ", "fatal: "} {
			if cause, ok := strings.CutPrefix(last, prefix); ok {
				return cause
			}
		}
	}
	return last
}
