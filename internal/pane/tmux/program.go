package tmux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/unixsocket"
)

// ErrNoProgram is returned when no tmux that can be run is able to talk to the server.
var ErrNoProgram = errors.New("no tmux program can talk to the server")

const (
	// OnPath names the tmux on the PATH.
	OnPath = "tmux"
	// firstProbeTimeout leaves time to try a second program, since a client that is
	// too old can wait for ever.
	firstProbeTimeout = time.Second
)

// choice is the program that talks to a server, for as long as neither file changes.
type choice struct {
	name, path      string
	program, socket fs.FileInfo
}

var (
	choicesMu sync.Mutex
	choices   = map[Server]choice{}
)

// Program returns a tmux that can talk to the server, as an older client often
// cannot. That is [OnPath], or else the path of the server's own program.
func (s Server) Program(ctx context.Context) (string, error) {
	socket, err := os.Stat(string(s))
	if err != nil || socket.Mode().Type() != fs.ModeSocket {
		return "", ErrNoServer
	}
	choicesMu.Lock()
	last, known := choices[s]
	choicesMu.Unlock()
	if known && unchanged(last.socket, string(s)) && unchanged(last.program, last.path) {
		return last.name, nil
	}
	name, err := s.findProgram(ctx)
	if err != nil {
		return "", err
	}
	path, _ := exec.LookPath(name) // one that has just gone is not remembered
	if program, err := os.Stat(path); err == nil {
		choicesMu.Lock()
		defer choicesMu.Unlock()
		choices[s] = choice{name, path, program, socket}
	}
	return name, nil
}

// unchanged compares times too, because a new file can reuse an old one's number.
func unchanged(before fs.FileInfo, path string) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(before, now) && before.ModTime().Equal(now.ModTime())
}

func (s Server) findProgram(ctx context.Context) (string, error) {
	own, err := s.ownProgram()
	if err != nil {
		return "", err
	}
	onPath, err := exec.LookPath(OnPath)
	fault := "there is none on the PATH"
	if err == nil {
		if info, err := os.Stat(own); err == nil && unchanged(info, onPath) {
			return OnPath, nil
		}
		limit := callTimeout
		if own != "" {
			limit = firstProbeTimeout
		}
		if err = s.probe(ctx, onPath, limit); err == nil || own == "" && isUnanswered(err) {
			return OnPath, err
		}
		fault = fmt.Sprintf("%s fails (%v)", onPath, err)
	}
	if own == "" {
		return "", fmt.Errorf("%w: %s, and the server's own cannot be used", ErrNoProgram, fault)
	}
	if err = s.probe(ctx, own, callTimeout); err == nil || isUnanswered(err) {
		return own, err
	}
	return "", fmt.Errorf("%w: %s, and the server's own fails (%w)", ErrNoProgram, fault, err)
}

// isUnanswered reports whether an error is the server's, and says nothing of the program.
func isUnanswered(err error) bool { return errors.Is(err, ErrTimeout) || errors.Is(err, ErrNoServer) }

// probe asks for some output, which is what a client of the wrong version loses.
func (s Server) probe(ctx context.Context, program string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out, err := s.runWith(ctx, program, call{commands: []command{{"display-message", "-p", "#{pid}"}}})
	if err != nil {
		return err
	}
	if _, err := strconv.Atoi(strings.TrimSpace(out)); err != nil {
		return errors.New("it prints no answer")
	}
	return nil
}

// ownProgram returns the program of the process that listens on the socket, if
// that is a tmux of this user's, and otherwise nothing.
func (s Server) ownProgram() (string, error) {
	listener, err := unixsocket.Dial(string(s))
	if errors.Is(err, syscall.ECONNREFUSED) {
		return "", ErrNoServer
	}
	if err != nil {
		return "", nil //nolint:nilerr // tmux itself will say what is wrong
	}
	defer listener.Close()
	pid, _ := proc.PeerPID(listener) // on failure it is 0, which is no process
	if server, err := proc.Read(pid); err == nil && server.UID == os.Getuid() && strings.Contains(server.Name, "tmux") {
		return proc.Program(pid), nil
	}
	return "", nil
}
