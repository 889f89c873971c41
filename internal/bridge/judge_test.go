package bridge_test

import (
	"database/sql"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

func TestAVerdictIsNotAppliedOnceItsRuleIsOver(t *testing.T) {
	t.Parallel()
	rule := model.Rule{Action: model.RuleAllow, Tool: "Edit", Until: time.Now().Add(time.Hour).Truncate(time.Second)}
	for name, end := range map[string]func(*rig) error{
		"its time passes": func(r *rig) error {
			r.skipped.Store(int64(time.Hour))
			return nil
		},
		"it is revoked": func(r *rig) error {
			_, err := r.Rules.Change(r.t.Context(), model.RuleChange{Remove: []model.RuleID{rule.ID()}})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.add(rule)
			var looks atomic.Int32
			r.BeforeAnalysis(func() {
				if looks.Add(1) == 2 { // the verdict is in, and this look is for the diff
					if err := end(r); err != nil {
						t.Error(err)
					}
				}
			})
			r.put(asking("n1", model.Content{Tool: "Write", File: &model.FileChange{Path: filepath.Join(r.project, "a.md"), Body: new("new\n")}}))
			r.Close() // so that a decision that is being synced is in the log
			r.start()
			for _, record := range r.history(model.HistoryFilter{}) {
				if record.Outcome.IsDecision() {
					t.Errorf("the log has %+v", record)
				}
			}
			if looks.Load() < 3 {
				t.Error("the request was not judged again")
			}
		})
	}
}

func TestWithNoRulesAPromptInThePaneWaitsForNoAnalysis(t *testing.T) {
	t.Parallel()
	for _, prompt := range []model.Prompt{model.PromptHidden, model.PromptOnly} {
		t.Run(string(prompt), func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.SetJudgeWait(time.Hour)
			disk := make(chan struct{})
			r.BeforeAnalysis(func() { <-disk })
			await := r.watch()
			report := asking("n1", bash("git push --force"))
			if report.Event.Ask.Prompt = prompt; prompt == model.PromptHidden {
				r.wantEnding(r.put(report), model.HandedBack, model.ActorBridge)
			} else {
				must(t, r.Reports.Report(r.self, report))
			}
			if state := r.row().State; state != model.StateWaiting {
				t.Errorf("the row is %s", state)
			}
			close(disk)
			await(func(u model.Update) bool {
				if hasRequest(u) {
					return u.Sessions[0].Requests[0].Warnings.Any()
				}
				return len(u.Sessions) > 0 && u.Sessions[0].Last != nil && u.Sessions[0].Last.Warnings.Any()
			})
		})
	}
}

func TestARequestShowsWhileItsRulesDecisionIsSlowToSync(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.add(allowTests)
	r.SetSyncWait(time.Millisecond)
	await := r.watch()
	// With the database's write lock taken, the journal waits as it would for a slow disk.
	db, err := sql.Open("sqlite", "file:"+r.home.Journal()+"?_pragma=busy_timeout(30000)")
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "BEGIN IMMEDIATE")
	must(t, err)

	waiter := r.put(asking("n1", bash("go test")))
	await(hasRequest)
	must(t, db.Close())
	r.wantEnding(waiter, model.Approved, model.ActorRule)
}
