package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/yamux"
	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// relayTo returns a client that claims to be the user, whose calls go through a
// relay to bridge.
func relayTo(t *testing.T, role Role, ensure error, bridge http.HandlerFunc) *bridgeclient.Client {
	t.Helper()
	home, err := os.MkdirTemp("/tmp", "at")
	must(t, err)
	endpoint := bridgeclient.Endpoint{Socket: filepath.Join(home, "s"), Secret: "hush"}
	data, _ := json.Marshal(endpoint)
	must(t, os.WriteFile(bridgeclient.EndpointPath(home), data, 0o600))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: endpoint.Socket})
	must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: bridge}}
	server.Start()

	near, far := net.Pipe()
	var relay sync.WaitGroup
	relay.Go(func() {
		if err := (Relay{Home: home, Ensure: func(context.Context) error { return ensure }}).Serve(t.Context(), far, far); err != nil {
			t.Error(err)
		}
	})
	_, err = readGreeting(bufio.NewReader(near), new(lastBytes))
	must(t, errors.Join(err, json.NewEncoder(near).Encode(role)))
	session, err := yamux.Client(near, muxConfig())
	must(t, err)
	t.Cleanup(func() {
		session.Close()
		relay.Wait()
		server.Close()
		os.RemoveAll(home)
	})
	return bridgeclient.NewWithDialer(func(context.Context) (net.Conn, error) { return session.Open() }).
		As(model.Operator{Actor: model.ActorUser, Via: model.ViaCommand})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheRelayAddsTheSecretAndHoldsACallerToItsActor(t *testing.T) {
	t.Parallel()
	for actor, want := range map[model.Actor]string{model.ActorUser: "user", model.ActorScript: "script", "": "script"} {
		headers := make(chan http.Header, 1)
		client := relayTo(t, Role{Actor: actor}, nil, func(_ http.ResponseWriter, r *http.Request) { headers <- r.Header })
		must(t, client.Quarantine(t.Context(), model.SessionKey{ID: "s"}))
		got := <-headers
		if got.Get("Authorization") != "Bearer hush" || got.Get(bridgeclient.HeaderRelayed) == "" || got.Get(bridgeclient.HeaderActor) != want {
			t.Errorf("as %q, the bridge got %v", actor, got)
		}
	}
}

func TestADeviceIsTheUserThoughItsPageIsServedWithNoTerminal(t *testing.T) {
	t.Parallel()
	for device, want := range map[string]string{"Pixel": "user", "": "script"} {
		headers := make(chan http.Header, 1)
		client := relayTo(t, Role{Actor: model.ActorScript}, nil, func(_ http.ResponseWriter, r *http.Request) { headers <- r.Header }).
			As(model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: device})
		must(t, client.Quarantine(t.Context(), model.SessionKey{ID: "s"}))
		if got := <-headers; got.Get(bridgeclient.HeaderActor) != want || got.Get(bridgeclient.HeaderDevice) != device {
			t.Errorf("from %q, the bridge got %v", device, got)
		}
	}
}

func TestAReadOnlyCallerChangesNothingAndHoldsNoPrompt(t *testing.T) {
	t.Parallel()
	calls := make(chan string, 10)
	client := relayTo(t, Role{Actor: model.ActorScript, ReadOnly: "below an agent"}, nil, func(w http.ResponseWriter, r *http.Request) {
		calls <- r.URL.RequestURI()
		_, _ = io.WriteString(w, "null")
	})
	ctx, key := t.Context(), model.SessionKey{ID: "s"}
	_, errAnswer := client.Answer(ctx, "r", model.Answer{Outcome: model.Approved})
	var errPage error
	for _, errPage = range client.Watch(ctx, bridgeclient.WatchOptions{Page: "https://desk.example"}) {
		break
	}
	for _, err := range []error{errAnswer, errPage, client.Purge(ctx, key), client.Reply(ctx, key, "hi"), client.Visit(ctx, key), client.Stop(ctx)} {
		if !bridgeclient.HasCode(err, bridgeclient.CodeForbidden) || err.Error() != "below an agent" {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	if info, err := client.Info(ctx); info.ReadOnly != "below an agent" {
		t.Errorf("info: %+v, %v", info, err)
	}
	_, err := client.History(ctx, model.HistoryFilter{})
	must(t, err)
	for _, err := range client.Watch(ctx, bridgeclient.WatchOptions{Dashboard: true}) {
		if err == nil {
			t.Error("a bridge with no WebSocket gave an update")
		}
		break
	}
	if got := []string{<-calls, <-calls, <-calls}; !slices.Equal(got, []string{"/v1/info", "/v1/history", "/v1/watch"}) {
		t.Errorf("the bridge got %q", got)
	}
}

func TestACallLostOnTheFarSideIsUnconfirmedRatherThanRefused(t *testing.T) {
	t.Parallel()
	client := relayTo(t, Role{}, nil, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if _, err := client.Answer(t.Context(), "r", model.Answer{}); !errors.Is(err, bridgeclient.ErrUnreachable) {
		t.Error(err)
	}
}

func TestAReplyThatComesBeforeTheBodyIsReadIsNotLost(t *testing.T) {
	t.Parallel()
	client := relayTo(t, Role{}, nil, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	for range 200 {
		must(t, client.Reply(t.Context(), model.SessionKey{ID: "s"}, strings.Repeat("x", 60<<10)))
	}
}

func TestABridgeThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	client := relayTo(t, Role{}, errors.New("config.toml:3: bad"), http.NotFound)
	if _, err := client.Snapshot(t.Context()); err == nil || err.Error() != "config.toml:3: bad" {
		t.Error(err)
	}
}

func TestALinkBacksOffHoweverOftenItIsDialled(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var attempts []int
		began, down := time.Now(), errors.New("down")
		link := NewLink(t.Context(), config.Remote{}, func(context.Context) (Role, error) {
			attempts = append(attempts, int(time.Since(began).Seconds()))
			return Role{}, down
		})
		for time.Since(began) < 100*time.Second {
			if _, err := link.Dial(t.Context()); !errors.Is(err, down) {
				t.Fatal(err)
			}
			time.Sleep(7 * time.Millisecond)
		}
		link.Close()
		if want := []int{0, 1, 3, 7, 15, 31, 61, 91}; !slices.Equal(attempts, want) {
			t.Errorf("attempts at %v s, want %v", attempts, want)
		}
	})
}

// TestASilentLinkIsDroppedWithin15Seconds runs alone. yamux keeps its timers in a
// pool, and none may pass between the fake clock and the real one.
func TestASilentLinkIsDroppedWithin15Seconds(t *testing.T) {
	emptyPools := func() {
		runtime.GC()
		runtime.GC()
	}
	emptyPools()
	defer emptyPools()
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go io.Copy(io.Discard, far) //nolint:errcheck // it ends with the session
		session, err := yamux.Client(near, muxConfig())
		must(t, err)
		time.Sleep(15 * time.Second)
		if !session.IsClosed() {
			t.Error("the link is still thought to be up")
		}
		session.Close()
	})
}

func TestThePanesNameStaysOneWordInTheRemoteShell(t *testing.T) {
	dir := t.TempDir()
	for name, body := range map[string]string{"ssh": `shift 5; exec /bin/sh -c "$1"`, "tmux": `printf '%s|' "$@"`} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body), 0o700))
	}
	t.Setenv("PATH", dir+":/bin")
	const socket = `/tmp/it's $(echo) "a" ; b`
	argv, err := AttachCommand("devbox", model.Session{Pane: &model.Pane{ID: "%3", Socket: socket}})
	must(t, err)
	out, err := exec.CommandContext(t.Context(), argv[0], argv[1:]...).CombinedOutput()
	if want := "-S|" + socket + "|attach-session|-t|%3|"; string(out) != want {
		t.Errorf("tmux got %q, %v; want %q", out, err, want)
	}
	if _, err := AttachCommand("devbox", model.Session{}); err == nil {
		t.Error("a session with no pane has a command")
	}
}

func FuzzGreetingIsFoundAfterAnyChatter(f *testing.F) {
	for _, chatter := range []string{"", "Welcome\r\n", "no line end", "\x1b]0;x\a\xff\x00", strings.Repeat("x", 9000)} {
		f.Add(chatter)
	}
	f.Fuzz(func(t *testing.T, chatter string) {
		if strings.Contains(chatter, "agenttui-relay") || len(chatter) >= maxLoginOutput-1 {
			return
		}
		stream, sent := bytes.NewBufferString(chatter), greeting{7, "v1.2.3+dirty"}
		must(t, sent.write(stream))
		stream.WriteString("\x00frames")
		reader := bufio.NewReader(stream)
		got, err := readGreeting(reader, new(lastBytes))
		if rest, _ := io.ReadAll(reader); got != sent || string(rest) != "\x00frames" {
			t.Errorf("read %+v, %v, and left %q", got, err, rest)
		}
	})
}
