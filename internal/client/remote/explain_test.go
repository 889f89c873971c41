package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agenttui/agenttui/internal/setup/config"
)

// The test is not parallel, since it sets the PATH.
func TestOnlyARefusedLoginWaitsForThePerson(t *testing.T) {
	for _, test := range []struct {
		stdout, stderr string
		status         int
		refused        bool
		want           string
	}{
		{"", "me@lab: Permission denied (publickey).", 255, true, "ssh-add"},
		{"", "me@hop: Permission denied (password).\r\nConnection closed by UNKNOWN port 65535", 255, true, "ssh-add"},
		{"", "Received disconnect from lab port 22:14: No supported authentication methods available", 255, true, "ssh-add"},
		{"", "Access denied", 255, true, "refused: Access denied"},
		{"", "tailnet policy does not permit you to SSH to this node", 255, true, "tailnet policy"},
		{"This account is currently not available.", "", 1, true, "refused: This account"},
		{"This service allows sftp connections only.", "", 1, true, "sftp"},
		{"", "Connection closed by lab port 22", 255, false, errClosed.Error()},
		{"", "kex_exchange_identification: closed\r\nConnection closed by lab port 22", 255, false, "ssh failed"},
		{"", "Connection closed by UNKNOWN port 65535", 255, false, "ssh failed"},
		{"", "ssh: connect to host lab port 22: Connection refused", 255, false, "ssh failed: connect"},
		{"Welcome", "agenttui: Command not found.", 1, false, "not installed there"},
		{"Welcome", "rc: foo: command not found\nout of memory", 1, false, "(exit status 1): out of memory"},
	} {
		bin := t.TempDir()
		script := fmt.Sprintf("#!/bin/sh\necho '%s'\necho '%s' >&2\nexit %d\n", test.stdout, test.stderr, test.status)
		must(t, os.WriteFile(filepath.Join(bin, "ssh"), []byte(script), 0o700))
		t.Setenv("PATH", bin)
		_, err := connect(t.Context(), config.Remote{Host: "lab"}, Role{})
		if _, refused := errors.AsType[*loginError](err); refused != test.refused || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%+v: got %v, and refused is %t", test, err, refused)
		}
	}
}

func TestAServerThatKeepsClosingTheLoginHasRefusedIt(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var attempts []int
		began := time.Now()
		link := NewLink(t.Context(), config.Remote{}, func(context.Context) (Role, error) {
			if attempts = append(attempts, int(time.Since(began).Seconds())); len(attempts) == 3 {
				return Role{}, errors.New("down")
			}
			return Role{}, errClosed
		})
		defer link.Close()
		dialUntil := func(end time.Duration) (err error) {
			for ; time.Since(began) < end; time.Sleep(7 * time.Millisecond) {
				_, err = link.Dial(t.Context())
			}
			return err
		}
		refused, ok := errors.AsType[*loginError](dialUntil(200 * time.Second))
		if !ok {
			t.Fatalf("it still tries, after attempts at %v s", attempts)
		}
		refused.Retry()
		_ = dialUntil(400 * time.Second)
		if want := []int{0, 1, 3, 7, 15, 31, 200}; !slices.Equal(attempts, want) {
			t.Errorf("attempts at %v s, want %v", attempts, want)
		}
	})
}
