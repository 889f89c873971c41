package scene

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Hosting is a program to run on the pipes of a host.
type Hosting struct {
	Argv []string
	Env  []string
	// Leak leaves a child of the host holding both pipes open.
	Leak bool
	// AsAgent names the host `claude`, as the parent of an MCP server is.
	AsAgent bool
}

// Host is a process that stands for an editor, an SDK or an MCP client. The
// scenario speaks for it through Conn.
type Host struct {
	*Process
	// Child is the program that it started.
	Child *Process
	Conn  *net.UnixConn

	mu       sync.Mutex
	received bytes.Buffer
	ended    chan struct{}
}

// Host starts a host, detached, in a project's folder.
func (s *Scene) Host(project string, hosting Hosting) *Host {
	s.tb.Helper()
	listener := s.listen(fmt.Sprintf("host%d.sock", s.next()))
	defer listener.Close()
	program := Build(s.tb, "./e2e/host")
	if hosting.AsAgent {
		program = s.namedClaude(program)
	}
	argv := slices.Concat([]string{program, fmt.Sprint("-leak=", hosting.Leak), listener.Addr().String()}, hosting.Argv)
	h := &Host{Process: s.Launch(Spec{Argv: argv, Dir: s.Project(project), Env: hosting.Env})}

	s.check(listener.SetDeadline(time.Now().Add(Patience)))
	var err error
	h.Conn, err = listener.AcceptUnix()
	s.check(err)
	s.tb.Cleanup(func() { h.Conn.Close() })
	pid, err := strconv.Atoi(h.printed(0))
	s.check(err)
	h.Child = s.Process(pid)
	return h
}

// namedClaude returns a new path to a program, under the agent's name.
func (s *Scene) namedClaude(program string) string {
	s.tb.Helper()
	path := filepath.Join(s.folder(fmt.Sprint("bin", s.next())), "claude")
	s.check(os.Symlink(program, path))
	return path
}

func (h *Host) printed(index int) string {
	h.scene.tb.Helper()
	var lines []string
	h.scene.Eventually(func() error {
		output := h.Output()
		lines = strings.Split(output.Stdout, "\n")
		return Unless(len(lines) > index+1, "want line %d from the host, have %+v", index+1, output)
	})
	return lines[index]
}

// Listen collects what the program writes, from now on.
func (h *Host) Listen() *Host {
	h.ended = make(chan struct{})
	go func() {
		defer close(h.ended)
		_, _ = io.Copy((*collector)(h), h.Conn) // the host may be killed
	}()
	return h
}

type collector Host

func (c *collector) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.received.Write(p)
}

// Received returns what [Host.Listen] has collected.
func (h *Host) Received() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.received.String()
}

// WantReceived waits until the program has written this text.
func (h *Host) WantReceived(text string) {
	h.scene.tb.Helper()
	h.scene.Eventually(func() error {
		received := h.Received()
		return Unless(strings.Contains(received, text), "want %.200q, have received:\n%.4000s", text, received)
	})
}

// Send writes to the program's input.
func (h *Host) Send(text string) {
	h.scene.tb.Helper()
	_, err := io.WriteString(h.Conn, text)
	h.scene.check(err)
}

// CloseInput ends the program's input in the ordinary way.
func (h *Host) CloseInput() {
	h.scene.tb.Helper()
	h.scene.check(h.Conn.CloseWrite())
}

// WantEnd waits for the program to end, and for the last of its output. how is
// as in "exit status 0" or "signal: killed".
func (h *Host) WantEnd(how string) {
	h.scene.tb.Helper()
	if have := h.printed(1); have != how {
		h.scene.tb.Fatalf("the program ended with %q, want %q\n%s", have, how, h.Output().Stderr)
	}
	if h.ended != nil {
		<-h.ended
	}
}
