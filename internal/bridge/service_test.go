package bridge_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/audience"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	billing = model.SessionKey{Agent: "shim", ID: "billing"}
	user    = model.Operator{Actor: model.ActorUser, Via: model.ViaDashboard}
)

// rig is a service with no HTTP around it, whose one session runs in this very process.
type rig struct {
	*bridge.Service
	*bridge.Advisor
	t       *testing.T
	home    home.Home
	project string
	self    identity.Caller
	// skipped is how far the service's clock is ahead.
	skipped atomic.Int64
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, home: home.At(t.TempDir()), project: t.TempDir(), self: identity.CallerOf(os.Getpid())}
	must(t, os.Mkdir(filepath.Join(r.project, ".git"), 0o700))
	must(t, os.WriteFile(filepath.Join(r.project, ".git", "HEAD"), []byte("ref: refs/heads/fix\n"), 0o600))
	endpoint, err := json.Marshal(bridgeclient.Endpoint{PID: os.Getpid(), Secret: "secret"})
	must(t, errors.Join(err, os.WriteFile(r.home.Endpoint(), endpoint, 0o600)))
	r.start()
	must(t, r.Reports.Launch(t.Context(), r.self, bridgeclient.Launch{Session: billing, Pinned: true, Program: "shim", Cwd: r.project}))
	return r
}

func (r *rig) start() {
	r.t.Helper()
	settings := config.Default()
	settings.NotifyDesktop = false
	service, err := bridge.New(r.t.Context(), bridge.Options{
		Home: r.home, Config: settings, Secret: "secret", Drops: &health.Drops{}, Log: slog.New(slog.DiscardHandler),
		Now:    func() time.Time { return time.Now().Add(time.Duration(r.skipped.Load())) },
		Getenv: func(name string) string { return map[string]string{"HOME": r.home.Dir}[name] },
	})
	must(r.t, err)
	service.SetJudgeWait(time.Minute)
	r.Service, r.Advisor = service, bridge.NewAdvisor(service)
	r.t.Cleanup(service.Close)
}

func report(nonce string, event model.Event) bridgeclient.Report {
	event.Session, event.At = billing, time.Now()
	return bridgeclient.Report{Event: event, Route: model.RouteHook, Nonce: nonce}
}

func asking(nonce string, content model.Content) bridgeclient.Report {
	return report(nonce, model.Event{Kind: model.EventAsk, Ask: &model.Ask{Content: content, Prompt: model.PromptShown}})
}

func (r *rig) ask(nonce string, content model.Content) model.RequestID {
	r.t.Helper()
	_, err := r.Requests.Ask(r.self, asking(nonce, content))
	must(r.t, err)
	open := r.row().Requests
	return open[len(open)-1].ID
}

func (r *rig) row() model.Session {
	r.t.Helper()
	row, err := r.Rows.Locate(r.t.Context(), billing)
	must(r.t, err)
	return row
}

func TestAnEndedRequestKeepsWhatWasShown(t *testing.T) {
	t.Parallel()
	for name, fetched := range map[string]bool{"a dashboard showed it": true, "a script answered it unseen": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			path := filepath.Join(r.project, ".env")
			must(t, os.WriteFile(path, []byte("PORT=1\n"), 0o600))
			id := r.ask("n1", model.Content{Tool: "Write", File: &model.FileChange{Path: path, Body: new("PORT=2\n")}})
			if fetched {
				_, err := r.Requests.Detail(id, true)
				must(t, errors.Join(err, os.WriteFile(path, []byte("changed since it was shown\n"), 0o600)))
				_, err = r.Requests.Detail(id, false) // as a script that only reads
				must(t, err)
			}
			record, err := r.Requests.Answer(t.Context(), id, model.Answer{Outcome: model.Approved}, user)
			must(t, errors.Join(err, os.WriteFile(path, []byte("PORT=2\n"), 0o600)))
			r.Close()
			r.start()

			detail, err := r.Requests.Detail(id, true)
			must(t, err)
			if !strings.Contains(detail.Diff, "-PORT=1\n+PORT=2") || len(detail.Warnings) != 1 {
				t.Errorf("the detail is %+v", detail)
			}
			if record.Branch != "fix" || record.Cwd != r.project {
				t.Errorf("the record is %+v", record)
			}
		})
	}
}

func TestAnEventThatComesByBothWaysCountsOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	onTime, late := report("n1", model.Event{Kind: model.EventDone}), report("n2", model.Event{Kind: model.EventDone})
	wantSeenToLast := func(again func()) {
		t.Helper()
		if state := r.row().State; state != model.StateDone {
			t.Fatalf("the row is %s", state)
		}
		must(t, r.Rows.Act(bridge.MarkSeen, billing, user))
		if again(); r.row().State != model.StateIdle {
			t.Errorf("the second copy made the row %s", r.row().State)
		}
	}

	must(t, r.Reports.Report(r.self, onTime))
	wantSeenToLast(func() { must(t, spool.Put(r.home, spool.Entry{Report: new(wire.Report(onTime))})) })
	must(t, spool.Put(r.home, spool.Entry{Report: new(wire.Report(late))}))
	wantSeenToLast(func() {
		if err := r.Reports.Report(r.self, late); !errors.Is(err, bridge.ErrTakenLate) {
			t.Errorf("the call returned %v", err)
		}
	})
}

func TestALateRequestLeavesAnotherSendersCopyAnswerable(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	guard, hook := asking("n1", model.Content{Tool: "Bash", Command: "make"}), asking("n2", model.Content{Tool: "Bash", Command: "make"})
	guard.Route, guard.Event.Call.Fingerprint, hook.Event.Call.Fingerprint = model.RouteGuard, "make", "make"
	_, err := r.Requests.Ask(r.self, guard)
	must(t, errors.Join(err, spool.Put(r.home, spool.Entry{Report: new(wire.Report(hook))})))
	if open := r.row().Requests; len(open) != 1 || !open[0].Answerable {
		t.Errorf("the open requests are %+v", open)
	}
}

func TestAPrefixMustBeUniqueAmongEndedRequestsToo(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	approve := func(id model.RequestID) error {
		_, err := r.Requests.Answer(t.Context(), id, model.Answer{Outcome: model.Approved}, user)
		return err
	}
	r.ask("n1", model.Content{Tool: "Bash", Command: "make"})
	must(t, approve("r"))
	if err := approve("r"); !errors.As(err, new(*model.EndedError)) {
		t.Errorf("the same prefix again gave %v", err)
	}
	second := r.ask("n2", model.Content{Tool: "Bash", Command: "make purge"})
	if err := approve("r"); !bridgeclient.HasCode(err, bridgeclient.CodeBadRequest) {
		t.Errorf("with another request open it gave %v", err)
	}
	must(t, approve(second))
}

func TestAMistakeInTheConfigReachesWatchersUntilItIsMended(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	watch, err := r.Rows.Watch(audience.Member{})
	must(t, err)
	defer watch.Close()
	awaitProblems := func(count int) {
		t.Helper()
		for {
			update, err := watch.Next(t.Context())
			if must(t, err); len(update.Problems) == count {
				return
			}
		}
	}
	r.Configure(config.Config{}, errors.New("line 2"))
	awaitProblems(1)
	r.ask("n1", model.Content{Tool: "Bash", Command: "make"}) // the empty settings would expire it at once
	r.Configure(config.Default(), nil)
	awaitProblems(0)
}
