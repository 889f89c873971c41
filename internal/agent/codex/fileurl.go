package codex

import (
	"encoding/hex"
	"strings"
)

// pathOfURL returns the path in a file URL, and any other text as it is.
// It does without net/url, which a hook must not import.
func pathOfURL(text string) string {
	hostAndPath, isURL := strings.CutPrefix(text, "file://")
	_, escaped, hasPath := strings.Cut(hostAndPath, "/")
	if !isURL || !hasPath {
		return text
	}
	parts := strings.Split("/"+escaped, "%")
	for i, part := range parts[1:] {
		char, err := hex.DecodeString(part[:min(2, len(part))])
		if err != nil || len(char) == 0 {
			return text
		}
		parts[i+1] = string(char) + part[2:]
	}
	return strings.Join(parts, "")
}
