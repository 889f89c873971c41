package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"

	"github.com/hashicorp/yamux"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

// Relay is the far end of a [Link]. The secret never leaves its machine.
type Relay struct {
	// Home is the bridge's folder.
	Home string
	// Ensure returns once a bridge serves that folder.
	Ensure func(context.Context) error
}

// Serve passes one link's calls to the bridge, until the link ends or goes silent.
func (r Relay) Serve(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	if err := (greeting{protocol, version.String()}).write(out); err != nil {
		return fmt.Errorf("greet the other machine: %w", err)
	}
	buffered := bufio.NewReader(in)
	var role Role
	line, err := buffered.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, &role)
	}
	if err != nil {
		return fmt.Errorf("read the other machine's greeting: %w", err)
	}
	session, err := yamux.Server(duplex{buffered, out, in.Close}, muxConfig())
	if err != nil {
		return fmt.Errorf("open the link: %w", err)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server := &http.Server{
		Handler:           r.handler(role),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: pingTimeout,
	}
	// Serve's own return can wait on a read of stdin that nothing interrupts.
	go server.Serve(session) //nolint:errcheck // it fails only when the session closes
	<-session.CloseChan()
	return nil
}

func (r Relay) handler(role Role) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if role.ReadOnly != "" && !onlyReads(request) {
			refuse(w, http.StatusForbidden, bridgeclient.CodeForbidden, role.ReadOnly)
			return
		}
		endpoint, err := r.endpoint(request.Context())
		if err != nil {
			refuse(w, http.StatusInternalServerError, bridgeclient.CodeInternal, err.Error())
			return
		}
		// With keep-alives off, the bridge could hang up on a body that it has no
		// use for, and the failed write would hide its reply.
		transport := &http.Transport{
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, "unix", endpoint.Socket)
			},
			DisableCompression: true,
		}
		defer transport.CloseIdleConnections()
		proxyTo(transport, endpoint.Secret, role).ServeHTTP(w, request)
	}
}

func (r Relay) endpoint(ctx context.Context) (bridgeclient.Endpoint, error) {
	if err := r.Ensure(ctx); err != nil {
		return bridgeclient.Endpoint{}, err
	}
	return bridgeclient.ReadEndpoint(r.Home)
}

func onlyReads(request *http.Request) bool {
	if request.URL.Query().Get("page") != "" { // a watch that announces a phone page
		return false
	}
	return request.Method == http.MethodGet || request.URL.Path == "/v1/history"
}

func refuse(w http.ResponseWriter, status int, code bridgeclient.Code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: code, Message: message}) // the caller has gone
}

// proxyTo answers a failure with a bare 502, which a client reads as unreachable:
// the call may or may not have had its effect.
func proxyTo(bridge http.RoundTripper, secret string, role Role) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		Transport: bridge,
		Rewrite: func(call *httputil.ProxyRequest) {
			call.Out.URL.Scheme, call.Out.URL.Host = "http", "bridge"
			call.Out.Header.Set("Authorization", "Bearer "+secret)
			call.Out.Header.Set(bridgeclient.HeaderRelayed, "1")
			role.limit(call.Out)
		},
		ModifyResponse: role.addReadOnly,
		ErrorLog:       log.New(io.Discard, "", 0),
	}
}

// limit removes from a call anything that it claims beyond the role.
func (r Role) limit(call *http.Request) {
	// A paired device is the user's, whether or not the process that serves it has a terminal.
	fromDevice := model.Via(call.Header.Get(bridgeclient.HeaderVia)) == model.ViaWeb && call.Header.Get(bridgeclient.HeaderDevice) != ""
	if r.Actor != model.ActorUser && !fromDevice {
		call.Header.Set(bridgeclient.HeaderActor, string(model.ActorScript))
	}
	if r.ReadOnly != "" {
		// A request that hides the agent's permission prompt must not be held for a watcher that cannot answer.
		query := call.URL.Query()
		query.Del("dashboard")
		call.URL.RawQuery = query.Encode()
	}
}

// addReadOnly marks the bridge's Info as read-only for a read-only caller, which
// the bridge on this machine cannot tell by itself.
func (r Role) addReadOnly(response *http.Response) error {
	if r.ReadOnly == "" || response.Request.URL.Path != "/v1/info" || response.StatusCode != http.StatusOK {
		return nil
	}
	defer response.Body.Close()
	var info bridgeclient.Info
	if err := json.NewDecoder(response.Body).Decode(&info); err != nil {
		return err
	}
	info.ReadOnly = r.ReadOnly
	body, err := json.Marshal(info)
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Header.Del("Content-Length")
	return err
}
