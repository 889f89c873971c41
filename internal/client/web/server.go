// Package web serves the page from which a phone answers agents. It is a client of each bridge, as the dashboard is.
//
// Over plain HTTP it gives only fixed files. All else goes over one WebSocket for each
// open tab, which starts with the device's token: the tab says where it is and what was
// tapped, and gets each screen as HTML. A browser may send a POST twice, but never a message.
package web

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/web/devices"
	"github.com/agenttui/agenttui/internal/client/web/pairing"
	"github.com/agenttui/agenttui/model"
)

const (
	httpTimeout = 10 * time.Second
	// maxHeaderBytes has room for the cookies of other servers on this host, which a browser sends us too.
	maxHeaderBytes = 64 << 10
	maxSockets     = 64

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

//go:embed static
var static embed.FS

// Machine is one computer's bridge. The local one has no Name.
type Machine struct {
	Name   string
	Client *bridgeclient.Client
	// Revive, if set, starts a bridge that has gone.
	Revive func(context.Context) error
}

// announce keeps the bridge running, and told of the page, until ctx ends.
func (m Machine) announce(ctx context.Context, pageURL string) {
	watch := m.Client.Watch(ctx, bridgeclient.WatchOptions{Page: pageURL, Revive: m.Revive})
	watch(func(model.Update, error) bool { return true }) // each tab hears of rows and failures for itself
}

// Server is the page. All of its fields are required.
type Server struct {
	Address Address
	// Machines has the local one first.
	Machines []Machine
	Devices  devices.Folder
	Desk     *pairing.Desk
}

// Serve answers on the listener until ctx ends.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	var watches sync.WaitGroup
	defer watches.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for _, machine := range s.Machines {
		watches.Go(func() { machine.announce(ctx, s.Address.URL()) })
	}
	server := &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, MaxHeaderBytes: maxHeaderBytes,
	}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s Server) handler() http.Handler {
	files, _ := fs.Sub(static, "static") // the name is valid
	sockets := make(chan struct{}, maxSockets)
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /socket", func(w http.ResponseWriter, r *http.Request) {
		select {
		case sockets <- struct{}{}:
			defer func() { <-sockets }()
			s.serveSocket(w, r)
		default:
			http.Error(w, "Too many tabs are open.", http.StatusTooManyRequests)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache") // the script must be this release's
		switch origin := r.Header.Get("Origin"); {
		case !s.Address.hasHost(r.Host):
			http.Error(w, "This is not the page's address. If it is your tunnel's, name it with `agenttui web --url`.", http.StatusForbidden)
		case (origin != "" || r.URL.Path == "/socket") && !s.Address.hasOrigin(origin):
			http.Error(w, "Only the page itself may ask for this.", http.StatusForbidden)
		case r.ContentLength != 0:
			http.Error(w, "The page takes no body.", http.StatusRequestEntityTooLarge)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}
