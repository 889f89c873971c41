package ttywatch

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"
)

func TestAWatchTellsKeysFromOutput(t *testing.T) {
	t.Parallel()
	for name, byTimes := range map[string]bool{"by events": false, "by the file's times": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			keyboard, terminal, err := pty.Open()
			if err != nil {
				t.Fatal(err)
			}
			defer keyboard.Close()
			defer terminal.Close()
			watch := &Watch{paths: []string{terminal.Name()}}
			if !byTimes {
				watch = New(watch.paths)
			}
			defer watch.Close()
			after := func(what string, want Use, do func() error) {
				t.Helper()
				longAgo := time.Now().Add(-time.Hour)
				watch.looked = time.Now().Add(-time.Minute)
				if err := errors.Join(os.Chtimes(terminal.Name(), longAgo, longAgo), do()); err != nil {
					t.Fatal(err)
				}
				if got := watch.Take(); got != want {
					t.Errorf("after %s: got %+v, want %+v", what, got, want)
				}
			}
			after("output", Use{Written: true}, func() error {
				_, err := terminal.WriteString("hello")
				return err
			})
			after("a key", Use{Read: true}, func() error {
				_, typed := keyboard.WriteString("\n")
				_, read := terminal.Read(make([]byte, 1))
				return errors.Join(typed, read)
			})
			after("nothing", Use{}, func() error { return nil })
		})
	}
}
