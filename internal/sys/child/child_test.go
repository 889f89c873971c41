package child

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

func script(t *testing.T, text string, args ...string) Program {
	t.Helper()
	return Program{Argv: append([]string{"/bin/sh", "-c", text, "sh"}, args...), Dir: t.TempDir()}
}

func TestAProgramGetsItsArgumentsFolderAndEnvironmentButNoTerminal(t *testing.T) {
	t.Parallel()
	p := script(t, `echo "$1|$EXTRA"; touch here; cat; (: </dev/tty) 2>/dev/null || echo no terminal >&2`, "a; $b")
	p.Env = []string{"EXTRA=more"}
	tail, err := p.Run(t.Context(), nil)
	if want := "a; $b|more\nno terminal"; tail != want || err != nil {
		t.Errorf("got %q, %v; want %q", tail, err, want)
	}
	if _, err := os.Stat(filepath.Join(p.Dir, "here")); err != nil {
		t.Error(err)
	}
}

func TestAFailureKeepsTheEndOfAFloodInPlainText(t *testing.T) {
	t.Parallel()
	var last string
	tail, err := script(t, `seq 100000; printf '10%%\r\033[31m99%%\033[0m\r\n\n'; exit 3`).Run(t.Context(), func(line string) { last = line })
	if err == nil || err.Error() != "/bin/sh: exit status 3" {
		t.Errorf("the error is %v", err)
	}
	first, _, _ := strings.Cut(tail, "\n")
	if len(tail) > tailBytes || len(first) != len("99999") || !strings.HasSuffix(tail, "\n100000\n99%") || last != "99%" {
		t.Errorf("kept %d bytes from %q to %q, and last reported %q", len(tail), first, lastLine(tail), last)
	}
}

func TestCancellingEndsChildrenThatIgnoreTheSignal(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan struct{})
	_, err := script(t, `sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`).Run(ctx, func(line string) {
		pid, _ := strconv.Atoi(line)
		child, err := proc.Read(pid)
		if err != nil {
			t.Errorf("%q is no process: %v", line, err)
		}
		proc.OnExit(child.Process, func() { close(ended) })
		cancel()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	<-ended
}

func TestAChildThatIsLeftRunningCanStillPrint(t *testing.T) {
	t.Parallel()
	p := script(t, `mkfifo go said; (read -r _ <go; echo late && word=alive; echo "$word" >said) & echo started`)
	if tail, err := p.Run(t.Context(), nil); tail != "started" || err != nil {
		t.Fatalf("got %q, %v", tail, err)
	}
	if err := os.WriteFile(filepath.Join(p.Dir, "go"), []byte("\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if said, err := os.ReadFile(filepath.Join(p.Dir, "said")); string(said) != "alive\n" {
		t.Errorf("the child said %q, %v", said, err)
	}
}

func TestAProgramThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for want, p := range map[string]Program{
		"no-such-program is not on the PATH":       {Argv: []string{"no-such-program"}, Dir: dir},
		"./absent: no such file or directory":      {Argv: []string{"./absent"}, Dir: dir},
		"the folder " + dir + "/gone is not there": {Argv: []string{"/bin/sh"}, Dir: dir + "/gone"},
	} {
		if _, err := p.Run(t.Context(), nil); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
