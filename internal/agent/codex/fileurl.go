package codex

import (
	"encoding/hex"
	"strings"
)

// pathOfURL returns the path in a file URL, and any other text as it is.
// It does without net/url, which a hook must not import.
func pathOfURL(text string) string {
	scheme, rest, _ := strings.Cut(text, ":")
	if !strings.EqualFold(scheme, "file") || !strings.HasPrefix(rest, "/") {
		return text
	}
	_, escaped, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "/") // after any host
	parts := strings.Split("/"+escaped, "%")
	for i, part := range parts[1:] {
		char, err := hex.DecodeString(part[:min(2, len(part))])
		if err != nil || len(char) == 0 {
			parts[i+1] = "%" + part
		} else {
			parts[i+1] = string(char) + part[2:]
		}
	}
	return strings.Join(parts, "")
}
