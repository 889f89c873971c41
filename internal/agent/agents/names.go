package agents

import (
	"path/filepath"
	"slices"
	"strings"
)

// packagingWords are what packagers add to a program's name, as in Nix's
// .claude-wrapped or a release's opencode-linux-x64. Any other word makes it
// another program, as in claude-squad or codex-linux-sandbox.
var packagingWords = []string{
	"wrapped", "unwrapped", "real", "orig", "original", "native", "bin", "exe", "js", "mjs", "code", "cli", "ai",
	"stable", "latest", "preview", "nightly", "beta", "alpha",
	"linux", "darwin", "macos", "apple", "unknown", "gnu", "musl", "baseline", "x86", "x64", "amd64", "arm64", "aarch64",
}

// shortNameLength is where Linux cuts its own name for a process. macOS keeps one byte more.
const shortNameLength = 15

// withoutPackaging returns a program's name without what a packager added to it.
func withoutPackaging(program string) string {
	name := filepath.Base(program)
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.@", r) })
	if len(words) == 0 {
		return name
	}
	mayBeCut := program == name && (len(name) == shortNameLength || len(name) == shortNameLength+1)
	for i, word := range words[1:] {
		isCut := mayBeCut && i == len(words)-2
		isVersion := strings.Trim(word, "v0123456789") == ""
		if !isVersion && !slices.ContainsFunc(packagingWords, func(known string) bool { return known == word || isCut && strings.HasPrefix(known, word) }) {
			return name
		}
	}
	return words[0]
}
