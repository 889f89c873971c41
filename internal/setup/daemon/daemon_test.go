package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

// Ensure starts its own program as the bridge, which here is the test binary.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "bridge" {
		os.Exit(m.Run())
	}
	flags := flag.NewFlagSet("bridge", flag.ExitOnError)
	dir, config, stage := flags.String("home", "", ""), flags.String("config", "", ""), flags.String("stage", "", "")
	_ = flags.Parse(os.Args[2:])
	folder := home.Home{Dir: *dir, Config: *config}
	if Enter(Stage(*stage), folder, func(ready func()) error { return serve(folder, ready) }) != nil {
		os.Exit(1)
	}
}

// serve is the least that a bridge does. Its config file says how it should fail.
func serve(folder home.Home, ready func()) error {
	if failure, err := os.ReadFile(folder.Config); string(failure) == "crash" {
		os.Exit(2)
	} else if err == nil {
		return errors.New(string(failure))
	}
	lock, err := folder.Lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	fmt.Fprintf(os.Stderr, "serving with the pane %q\n", os.Getenv("TMUX_PANE"))

	socket := folder.Dir + "/bridge.sock"
	_ = os.Remove(socket)
	listener, err := new(net.ListenConfig).Listen(context.Background(), "unix", socket)
	if err != nil {
		return err
	}
	endpoint, _ := json.Marshal(bridgeclient.Endpoint{Socket: socket, PID: os.Getpid()})
	if err := os.WriteFile(folder.Endpoint(), endpoint, 0o600); err != nil {
		return err
	}
	ready()
	time.AfterFunc(time.Minute, func() { os.Exit(1) }) // in case the test is killed
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(bridgeclient.Info{PID: os.Getpid()})
		if r.URL.Path == "/v1/stop" {
			time.AfterFunc(50*time.Millisecond, func() { os.Exit(0) }) // a real bridge takes a moment too
		}
	}))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T) home.Home {
	t.Helper()
	dir, err := os.MkdirTemp("", "daemon") //nolint:usetesting // a test's own folder can be too long for a socket
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return home.At(dir)
}

// bridgeOf returns the folder's bridge, which is killed when the test ends.
func bridgeOf(t *testing.T, folder home.Home) proc.Info {
	t.Helper()
	endpoint, err := bridgeclient.ReadEndpoint(folder.Dir)
	must(t, err)
	bridge, err := proc.Read(endpoint.PID)
	must(t, err)
	t.Cleanup(func() {
		if proc.Alive(bridge.Process) {
			_ = syscall.Kill(bridge.PID, syscall.SIGKILL)
		}
	})
	return bridge
}

func wantLog(t *testing.T, folder home.Home, bridges int) {
	t.Helper()
	if log, err := os.ReadFile(folder.Log()); string(log) != strings.Repeat("serving with the pane \"\"\n", bridges) {
		t.Errorf("want %d bridges with no pane, and the log has %q, %v", bridges, log, err)
	}
}

func TestRacingStartersShareOneBridge(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	failures := make([]error, 6)
	var starters sync.WaitGroup
	for i := range failures {
		starters.Go(func() { failures[i] = Ensure(t.Context(), folder) })
	}
	starters.Wait()
	bridgeOf(t, folder)
	must(t, errors.Join(failures...))
	wantLog(t, folder, 1)
}

func TestTheBridgeKeepsNothingOfItsStarter(t *testing.T) {
	t.Setenv("TMUX_PANE", "%3")
	folder := newFolder(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	inherited, err := unix.FcntlInt(writer.Fd(), unix.F_DUPFD, 50) // a copy that children inherit
	must(t, errors.Join(err, writer.Close()))
	must(t, errors.Join(Ensure(t.Context(), folder), unix.Close(inherited)))

	bridge := bridgeOf(t, folder)
	for ancestor := range proc.Ancestry(bridge.PID) {
		if ancestor.PID == os.Getpid() {
			t.Error("the bridge runs below its starter")
		}
	}
	if session, err := unix.Getsid(bridge.PID); err != nil || session != bridge.PID {
		t.Errorf("the bridge is in session %d, %v", session, err)
	}
	must(t, reader.SetReadDeadline(time.Now().Add(30*time.Second)))
	if _, err := io.ReadAll(reader); err != nil {
		t.Error("the bridge keeps its starter's pipe open:", err)
	}
	wantLog(t, folder, 1)
}

func TestAFailedStartSaysWhy(t *testing.T) {
	t.Parallel()
	for failure, want := range map[string]string{"line 3 is wrong": "start the bridge: line 3 is wrong", "crash": "bridge.log"} {
		folder := newFolder(t)
		must(t, os.WriteFile(folder.Config, []byte(failure), 0o600))
		if err := Ensure(t.Context(), folder); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAStoppedProcessIsReportedAndNotReplaced(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	must(t, Ensure(t.Context(), folder))
	bridge := bridgeOf(t, folder)
	must(t, syscall.Kill(bridge.PID, syscall.SIGSTOP))
	for !bridge.Stopped {
		bridge = bridgeOf(t, folder)
	}
	if err := Ensure(t.Context(), folder); err == nil || !strings.Contains(err.Error(), "does not answer") {
		t.Errorf("got %v", err)
	}
	wantLog(t, folder, 1)
}

func TestALockThatNeverOpensIsNotCalledAMissingBridge(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	lock, err := folder.Lock()
	must(t, err)
	defer lock.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := Ensure(ctx, folder); err == nil || errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "does not answer") {
		t.Errorf("got %v", err)
	}
}

func TestStopWaitsForTheExitAndANewBridgeCanStart(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	must(t, Ensure(t.Context(), folder))
	first := bridgeOf(t, folder)
	must(t, Stop(t.Context(), bridgeclient.New(folder.Dir)))
	if proc.Alive(first.Process) {
		t.Error("Stop returned before the bridge had gone")
	}
	must(t, Ensure(t.Context(), folder))
	bridgeOf(t, folder)
	wantLog(t, folder, 2)
}
