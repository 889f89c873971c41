// Package remote reaches the bridge of another machine through the user's ssh.
//
// A [Link] runs `agenttui relay` there. The relay prints a greeting, the link
// answers with its [Role], and from then on the two carry any number of HTTP
// connections over ssh's standard streams, multiplexed by yamux.
package remote

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/agenttui/agenttui/model"
)

const (
	// protocol changes only when two releases can no longer work together.
	protocol = 1
	// greetingFormat gives the protocol and the release. It never changes.
	greetingFormat = "agenttui-relay %d %s\n"
	// maxLoginOutput is how much a login shell may print before the greeting.
	maxLoginOutput = 1 << 20

	// A silent link is noticed within the sum of these.
	pingInterval = 3 * time.Second
	pingTimeout  = 8 * time.Second
)

var errEndlessLogin = errors.New("its login shell prints without end")

// Role is what the bridge on the link's own machine allows its caller. The
// other machine cannot see that process, so the relay enforces this role.
type Role struct {
	Actor model.Actor `json:"actor"`
	// ReadOnly, when not empty, says why the caller may change nothing.
	ReadOnly string `json:"read_only,omitempty"`
}

type greeting struct {
	protocol int
	release  string
}

// write begins a fresh line, since a login shell may have left one open.
func (g greeting) write(w io.Writer) error {
	_, err := fmt.Fprintf(w, "\n"+greetingFormat, g.protocol, g.release)
	return err
}

// readGreeting skips whatever the login shell prints first, and leaves the end of that in printed.
func readGreeting(r *bufio.Reader, printed *lastBytes) (greeting, error) {
	for skipped := 0; skipped < maxLoginOutput; {
		line, err := r.ReadSlice('\n')
		_, _ = printed.Write(line) // it cannot fail
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return greeting{}, err
		}
		var g greeting
		if _, mismatch := fmt.Sscanf(string(line), greetingFormat, &g.protocol, &g.release); mismatch == nil {
			return g, nil
		}
		skipped += len(line)
	}
	return greeting{}, errEndlessLogin
}

// duplex joins two one-way streams.
type duplex struct {
	io.Reader
	io.Writer
	close func() error
}

func (d duplex) Close() error { return d.close() }

func muxConfig() *yamux.Config {
	config := yamux.DefaultConfig()
	config.KeepAliveInterval, config.ConnectionWriteTimeout = pingInterval, pingTimeout
	config.LogOutput = io.Discard // it would land on the dashboard
	return config
}
