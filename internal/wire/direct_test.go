package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve runs a handler behind net/http, as a bridge does, and returns its folder and each connection as it is accepted.
func serve(t *testing.T, handler http.HandlerFunc) (string, <-chan net.Conn) {
	t.Helper()
	home, err := os.MkdirTemp("", "wire")
	must(t, err)
	endpoint := Endpoint{Socket: filepath.Join(home, "bridge.sock"), Secret: "sesame"}
	text, err := json.Marshal(endpoint)
	must(t, errors.Join(err, os.WriteFile(EndpointPath(home), text, 0o600)))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", endpoint.Socket)
	must(t, err)
	accepted := make(chan net.Conn, 10)
	server := &http.Server{Handler: handler, ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
		accepted <- conn
		return ctx
	}}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		server.Close()
		os.RemoveAll(home)
	})
	return home, accepted
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s %s %s", r.URL.Path, r.Header.Get("Authorization"), body)
}

func wantEcho(t *testing.T, d *Direct, body string) {
	t.Helper()
	reply, err := d.Post(t.Context(), "/v1/echo", bytes.NewBufferString(body))
	must(t, err)
	defer reply.Close()
	if got, err := io.ReadAll(reply); string(got) != "/v1/echo Bearer sesame "+body || reply.Empty || err != nil {
		t.Errorf("got %d bytes, %.60q, and %v", len(got), got, err)
	}
}

func TestTheFirstCallUsesTheEarlyConnection(t *testing.T) {
	t.Parallel()
	home, accepted := serve(t, echo)
	d := Connect(home)
	<-accepted
	d.opened = d.opened.Add(1000 * maxUnused) // however slow this machine is
	if wantEcho(t, d, "first"); len(accepted) != 0 {
		t.Error("the call made a connection of its own")
	}
	wantEcho(t, d, strings.Repeat("far more than a buffer\r\n\r\n", 100_000))
}

func TestAConnectionThatTheBridgeMayHaveDroppedIsNotUsed(t *testing.T) {
	t.Parallel()
	home, accepted := serve(t, echo)
	d := Connect(home)
	(<-accepted).Close()
	d.opened = d.opened.Add(-2 * maxUnused)
	wantEcho(t, d, "late")
}

func TestARefusalIsHeardBeforeTheWholeCallIsOut(t *testing.T) {
	t.Parallel()
	home, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"too_large","message":"too large"}`, http.StatusRequestEntityTooLarge)
	})
	d := Connect(home)
	if _, err := d.Post(t.Context(), "/", bytes.NewBuffer(make([]byte, 8<<20))); fmt.Sprint(err) != "too large" || d.IsTransient(err) {
		t.Errorf("got %v", err)
	}
}

func TestAnOldSecretIsWorthAnotherTry(t *testing.T) {
	t.Parallel()
	home, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"unauthorized","message":"wrong secret"}`, http.StatusUnauthorized)
	})
	d := Connect(home)
	if _, err := d.Post(t.Context(), "/", new(bytes.Buffer)); fmt.Sprint(err) != "wrong secret" || !d.IsTransient(err) {
		t.Errorf("got %v", err)
	}
}

func TestACallWithNoAnswerSaysWhy(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	silent, _ := serve(t, func(http.ResponseWriter, *http.Request) { giveUp(); <-t.Context().Done() })
	cutOff, _ := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for home, cause := range map[string]error{t.TempDir(): fs.ErrNotExist, silent: context.Canceled, cutOff: io.EOF} {
		calling := t.Context()
		if home == silent {
			calling = ctx
		}
		if _, err := Connect(home).Post(calling, "/", new(bytes.Buffer)); !errors.Is(err, ErrUnreachable) || !errors.Is(err, cause) {
			t.Errorf("got %v, want %v", err, cause)
		}
	}
}
