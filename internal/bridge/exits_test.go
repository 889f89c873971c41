package bridge_test

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

func TestAnAgentThatDiesWhileItsRequestIsWithheldIsAnOrphan(t *testing.T) {
	t.Parallel()
	for name, bridgeIsDown := range map[string]bool{"the bridge sees it die": false, "no bridge runs": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, docs := newRig(t), model.SessionKey{Agent: "shim", ID: "docs"}
			agent := exec.CommandContext(t.Context(), "sleep", "600")
			must(t, agent.Start())
			caller := identity.CallerOf(agent.Process.Pid)
			must(t, r.Reports.Launch(t.Context(), caller, bridgeclient.Launch{Session: docs, Pinned: true, Program: "shim", Cwd: r.project}))
			r.SetJudgeWait(time.Hour)
			judging := make(chan struct{}, 1)
			r.BeforeAnalysis(func() { judging <- struct{}{}; <-t.Context().Done() })
			report := asking("n1", bash("make docs"))
			report.Event.Session, report.Route = docs, model.RouteMCP // which tells of no turns
			go r.Requests.Ask(caller, report)                         //nolint:errcheck // it waits for the verdict, which never comes
			<-judging

			if bridgeIsDown {
				// A withheld request is saved only along with another change to its session.
				must(t, r.Reports.Report(caller, bridgeclient.Report{Route: model.RouteMCP, Nonce: "n2", Event: model.Event{Kind: model.EventWorking, Session: docs, At: time.Now()}}))
				r.Close()
			}
			must(t, agent.Process.Kill())
			_ = agent.Wait()
			if bridgeIsDown {
				r.start()
			}
			r.watch()(func(u model.Update) bool {
				i := slices.IndexFunc(u.Sessions, func(row model.Session) bool { return row.Key() == docs })
				if slices.Contains(u.Removed, docs) || (u.Reset && i < 0) {
					t.Fatalf("it left as if it had finished, and the log has %+v", r.history(model.HistoryFilter{}))
				}
				return i >= 0 && u.Sessions[i].State == model.StateOrphan
			})
		})
	}
}
