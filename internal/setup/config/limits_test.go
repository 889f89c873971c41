package config

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
)

func TestOnlyAFileOfOrdinarySizeIsRead(t *testing.T) {
	t.Parallel()
	comment := func(size int) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o600) }
	}
	for _, test := range []struct {
		create func(path string) error
		want   string
	}{
		{comment(tomlfile.MaxBytes), ""},
		{comment(tomlfile.MaxBytes + 1), "file too large: the limit is 1 MiB"},
		{func(path string) error { return syscall.Mkfifo(path, 0o600) }, "not a regular file"},
		{func(path string) error { return os.Symlink(os.DevNull, path) }, ""},
	} {
		path := filepath.Join(t.TempDir(), "c.toml")
		if err := test.create(path); err != nil {
			t.Fatal(err)
		}
		_, loaded := Load(path)
		for _, watched := range Watch(t.Context(), path) {
			for _, err := range []error{loaded, watched} {
				if (err == nil) != (test.want == "") || err != nil && !strings.HasSuffix(err.Error(), test.want) {
					t.Errorf("got %v, want %q", err, test.want)
				}
			}
			break
		}
	}
}

func TestTheMessageStaysShort(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		strings.Repeat("[[mute]]\nfolder = 'here'\n", 500): "c.toml:40: mute.folder: want a path that starts with / or ~/, not \"here\"\nc.toml: and 480 more",
		strings.Repeat("x", 10_000):                        "xxx...: ",
		"theme = '" + strings.Repeat("x", 10_000) + "'":    "c.toml:1: theme: want one of",
	} {
		if _, err := parse("c.toml", []byte(text)); err == nil || len(err.Error()) > 2000 || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.3000v, want %q", err, want)
		}
	}
}
