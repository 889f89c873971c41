package bridge

import (
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var errSenderGone = failure(bridgeclient.CodeForbidden, "the sender's process cannot be found")

type peerKey struct{}

type peerLookup func() (proc.Info, error)

// withPeer lets the requests on a unix connection ask who is at its other end.
func withPeer(ctx context.Context, conn net.Conn) context.Context {
	unix, ok := conn.(*net.UnixConn)
	if !ok {
		return ctx
	}
	return context.WithValue(ctx, peerKey{}, peerLookup(sync.OnceValues(func() (proc.Info, error) { return proc.Peer(unix) })))
}

func isTCP(r *http.Request) bool { return r.Context().Value(peerKey{}) == nil }

// peerOf returns the calling process as the kernel names it, never as a payload does.
func peerOf(r *http.Request) (proc.Info, error) {
	lookup, ok := r.Context().Value(peerKey{}).(peerLookup)
	if !ok {
		return proc.Info{}, failure(bridgeclient.CodeForbidden, "TCP takes reports on /agent-state, and never decisions; use the unix socket")
	}
	peer, err := lookup()
	if err != nil {
		return proc.Info{}, errSenderGone
	}
	return peer, nil
}

// checkAccess is the first check, made on every route.
func (b *bridge) checkAccess(r *http.Request) error {
	var err error
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(secret), []byte(b.secret)) != 1:
		err = failure(bridgeclient.CodeUnauthorized, "send `Authorization: Bearer SECRET`, with the secret now in endpoint.json")
	case isTCP(r) && len(r.Header.Values("Origin")) > 0:
		err = failure(bridgeclient.CodeForbidden, "a request with an Origin header comes from a browser, and is refused")
	case isTCP(r) && !isLoopback(r.Host):
		err = failure(bridgeclient.CodeForbidden, "the Host header must name the loopback address")
	default:
		return nil
	}
	b.update(func(time.Time) { b.refused++ })
	return err
}

func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// operator says who the caller counts as, and fails if it may change nothing.
func (b *bridge) operator(r *http.Request) (model.Operator, error) {
	operator := model.Operator{Actor: model.ActorScript, Via: model.ViaAPI}
	peer, err := peerOf(r)
	if err != nil {
		return operator, err
	}
	if via := model.Via(r.Header.Get(bridgeclient.HeaderVia)); via == model.ViaDashboard || via == model.ViaCommand {
		operator.Via = via
	}
	hasTerminal := peer.Terminal != 0 || r.Header.Get(bridgeclient.HeaderRelayed) != ""
	if hasTerminal && model.Actor(r.Header.Get(bridgeclient.HeaderActor)) == model.ActorUser {
		operator.Actor = model.ActorUser
	}
	if above, found := b.nearestAgent(proc.Ancestry(peer.PID)); found {
		return operator, failure(bridgeclient.CodeForbidden,
			"this process runs under an agent (%s, pid %d), so it may report and read but change nothing", above.program, above.process.PID)
	}
	// A walk that was cut short by the caller's exit proves nothing.
	if !proc.Alive(peer.Process) {
		return operator, errSenderGone
	}
	return operator, nil
}
