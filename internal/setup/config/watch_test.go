package config

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWatchYieldsEachNewMeaningAndEachNewMistake(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	path := filepath.Join(t.TempDir(), "config.toml")
	next, stop := iter.Pull2(Watch(ctx, path))
	defer stop()
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Error(err)
		}
	}
	want := func(theme, mistake string) {
		t.Helper()
		got, err, ok := next()
		if !ok || got.Theme != theme || (err == nil) != (mistake == "") || err != nil && !strings.Contains(err.Error(), mistake) {
			t.Fatalf("got theme %q and error %v, want %q and %q", got.Theme, err, theme, mistake)
		}
	}

	want("auto", "")
	save("theme = 'dark'")
	want("dark", "")
	save("theme = 'dark' # only a comment is new")
	time.AfterFunc(200*time.Millisecond, func() { save("theme = 'blue'") })
	want("", "config.toml:1: theme: ")
	save("\ntheme = 'blue'")
	want("", "config.toml:2: theme: ")
	save("theme = 'dark'")
	want("dark", "")

	cancel()
	if got, err, ok := next(); ok {
		t.Errorf("after the end: %+v, %v", got, err)
	}
}
