package server

import (
	"net"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

const (
	// workingFiles are what the calls under way need, to read processes, the journal and the spool.
	workingFiles = 10
	acceptPause  = 5 * time.Millisecond
)

// fileLimitListener leaves connections waiting while the bridge is near its limit
// on open files. One that it took then could be neither identified nor served.
type fileLimitListener struct {
	net.Listener
	drops *health.Drops
	done  <-chan struct{}
}

func (l *fileLimitListener) Accept() (net.Conn, error) {
	for counted := false; !proc.CanOpen(workingFiles); counted = true {
		if !counted {
			l.drops.Count(health.OpenFiles, "calls had to wait, as the bridge is at its limit on open files")
		}
		select {
		case <-time.After(acceptPause):
		case <-l.done:
			return nil, net.ErrClosed
		}
	}
	conn, err := l.Listener.Accept()
	if proc.IsOutOfFiles(err) {
		l.drops.Count(health.OpenFiles, err.Error())
	}
	return conn, err
}
