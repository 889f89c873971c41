package proc

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// startShell returns once a shell, under an awkward name, is waiting on its input.
func startShell(t *testing.T) (*exec.Cmd, Info) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "a) b (c")
	if err := os.Symlink("/bin/sh", program); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, "-c", "echo; read line")
	cmd.Env = []string{"GREETING=a=b"}
	_, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	_, outErr = out.Read(make([]byte, 1))
	info, err := Read(cmd.Process.Pid)
	if err := errors.Join(outErr, err); err != nil {
		t.Fatal(err)
	}
	return cmd, info
}

func TestRead(t *testing.T) {
	t.Parallel()
	_, child := startShell(t)
	self, _ := Read(os.Getpid())
	if child.Parent != self.PID || child.UID != os.Getuid() || child.Start < self.Start {
		t.Errorf("the child of %+v is %+v", self, child)
	}
	if !Descends(child.PID, self.Process) || Descends(self.PID, child.Process) {
		t.Error("descent is the wrong way round")
	}
	if got := Getenv(child.PID)("GREETING"); got != "a=b" {
		t.Errorf("GREETING is %q", got)
	}
	if Alive(model.Process{PID: child.PID, Start: child.Start + 1}) {
		t.Error("a process with the same pid and another start counts as alive")
	}
}

func TestOnExitDoesNotWaitForTheParentToReap(t *testing.T) {
	t.Parallel()
	cmd, child := startShell(t)
	stop := OnExit(child.Process, func() { t.Error("a stopped watch fired") })
	stop()
	exited := make(chan struct{})
	OnExit(child.Process, func() { close(exited) })
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-exited
	if _, err := Read(child.PID); !errors.Is(err, ErrGone) {
		t.Errorf("reading a zombie returned %v", err)
	}
}

func TestPeer(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "peer")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	address := &net.UnixAddr{Name: filepath.Join(dir, "s"), Net: "unix"}
	listener, listenErr := net.ListenUnix("unix", address)
	conn, dialErr := net.DialUnix("unix", nil, address)
	if err := errors.Join(listenErr, dialErr); err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	defer conn.Close()
	if peer, err := PeerPID(conn); err != nil || peer != os.Getpid() {
		t.Errorf("the peer is %+v, %v", peer, err)
	}
}

func TestWithoutInterpreter(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"claude -p hi":                          "claude -p hi",
		"/usr/bin/node --no-warnings cli.js -p": "cli.js -p",
		"python3.12 -u agent.py":                "agent.py",
		"/bin/sh /bin/claude":                   "/bin/claude",
		"sh -c claude":                          "sh -c claude",
		"bash -lc claude":                       "bash -lc claude",
		"vim claude":                            "vim claude",
	} {
		if got := withoutInterpreter(strings.Fields(line)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q gives %q", line, got)
		}
	}
}
