package external_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
)

// script returns an editor that runs a line of shell, with the file as $1.
func script(line string) external.Editor {
	return external.Editor(shellquote.Line("/bin/sh", "-c", line, "editor"))
}

func TestWhatAnEditorSavesReadsAsCleanText(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ name, before, line, want, failure string }{
		{"a line end", "make", `printf 'make test\n\n' >"$1"`, "make test", ""},
		{"none", "make", `printf 'make test' >"$1"`, "make test", ""},
		{"a BOM and CRLF", "make", `printf '\357\273\277a\r\n\tb\r\n' >"$1"`, "a\n\tb", ""},
		{"saved by renaming", "make", `echo ls >"$1.new" && mv "$1.new" "$1"`, "ls", ""},
		{"its own line ends", "a\n\n", ":", "a\n\n", ""},
		{"its own BOM and CRLF", "\ufeffa\r\nb \x1b", ":", "\ufeffa\r\nb \x1b", ""},
		{"its own last CR", "a\r", ":", "a\r", ""},
		{"cancelled", "make", "exit 1", "make", "exit status 1"},
		{"failed after saving", "make", `echo ls >"$1"; exit 1`, "ls", "exit status 1"},
		{"removed", "make", `rm "$1"`, "make", "no such file"},
		{"another encoding", "make", `printf '\377\376l\0s\0' >"$1"`, "make", "UTF-8"},
	} {
		have, err := script(tc.line).Edit(t.Context(), "command.sh", tc.before)
		if have != tc.want || (err == nil) != (tc.failure == "") || err != nil && !strings.Contains(err.Error(), tc.failure) {
			t.Errorf("%s: have %q, %v; want %q, %q", tc.name, have, err, tc.want, tc.failure)
		}
	}
}

func TestTheFileIsPrivateAndIsRemoved(t *testing.T) {
	t.Parallel()
	have, err := script(`: >"$1.swp"; { echo "$1"; ls -ld "$1" "${1%/*}"; } >"$1"`).Edit(t.Context(), "command.sh", "make")
	path, listing, _ := strings.Cut(have, "\n")
	if err != nil || !strings.Contains(listing, "-rw-------") || !strings.Contains(listing, "drwx------") {
		t.Fatalf("have %q, %v", have, err)
	}
	if _, err := os.Stat(filepath.Dir(path)); !os.IsNotExist(err) {
		t.Errorf("the folder of %s is left: %v", path, err)
	}
}

func TestTheEditorIsFoundAsOtherProgramsFindIt(t *testing.T) {
	t.Parallel()
	spaced := filepath.Join(t.TempDir(), "my editor")
	if err := os.Symlink("/bin/cat", spaced); err != nil {
		t.Fatal(err)
	}
	if _, err := external.Editor(spaced).Edit(t.Context(), "command.sh", ""); err != nil {
		t.Errorf("a path with a space: %v", err)
	}
	if _, err := external.Editor(spaced+"-missing").Edit(t.Context(), "command.sh", ""); err == nil || !strings.Contains(err.Error(), "set $VISUAL") {
		t.Errorf("a missing editor: %v", err)
	}
	for want, env := range map[external.Editor]map[string]string{
		"code -w": {"VISUAL": "code -w", "EDITOR": "ed"}, "ed": {"VISUAL": " ", "EDITOR": "ed"}, "vi": nil,
	} {
		if have := external.Preferred(func(name string) string { return env[name] }); have != want {
			t.Errorf("%v names %q, want %q", env, have, want)
		}
	}
}
