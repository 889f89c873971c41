package recent_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/recent"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// rig is a real journal, and a count of the requests that have been analysed.
type rig struct {
	tb       testing.TB
	journal  *journal.Journal
	project  string
	records  int
	analysed int
}

func newRig(tb testing.TB) *rig {
	tb.Helper()
	j, err := journal.Open(filepath.Join(tb.TempDir(), "journal.db"), journal.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { j.Close() })
	return &rig{tb: tb, journal: j, project: tb.TempDir()}
}

func (r *rig) end(command string, outcome model.Outcome, actor model.Actor) {
	r.endAs(command, model.Ending{Outcome: outcome, Actor: actor})
}

// endAs stores no content for an empty command.
func (r *rig) endAs(command string, ending model.Ending) {
	r.records++
	id := model.RequestID(fmt.Sprintf("r%06d", r.records))
	content := model.Content{Tool: "Bash", Command: command}
	if command != "" {
		r.journal.StageDetail(model.Detail{ID: id, Content: content})
	}
	r.journal.StageRecord(model.Record{
		Time: time.Now(), Agent: "claude", Session: "first", Request: id, Summary: content.Summary(), Cwd: r.project,
		Ending: ending,
	})
	if r.records%500 == 0 {
		<-r.journal.Written()
	}
}

func (r *rig) read(requests *recent.Requests) []advice.Past {
	r.tb.Helper()
	past, err := requests.Read(r.tb.Context(), recent.Source{Journal: r.journal, Env: func(cwd string) policy.Env {
		r.analysed++
		return review.Env(home.Home{}, cwd)
	}})
	if err != nil {
		r.tb.Fatal(err)
	}
	return past
}

func TestEachRecordIsAnalysedOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var requests recent.Requests
	if past := r.read(&requests); len(past) != 0 {
		t.Fatalf("an empty journal has %+v", past)
	}
	r.end("make a", model.Denied, model.ActorUser)
	r.end("echo "+strings.Repeat("long ", 4000), model.Approved, model.ActorUser)
	r.end("", model.Expired, model.ActorBridge)
	r.end("make blocked", model.Blocked, model.ActorAgent)
	r.end("make interrupted", model.Interrupted, model.ActorUser)
	r.read(&requests)
	r.read(&requests)
	r.end("make b", model.Denied, model.ActorReaper)
	r.end("make c", model.Approved, model.ActorRule)

	var got []string
	for _, p := range r.read(&requests) {
		got = append(got, fmt.Sprintf("%s %q %t %q", p.Call.Commands[0].Args, p.Outcome, p.ByRule, p.Call.Barred))
	}
	if want := []string{`[a] "denied" false ""`, `[b] "" false ""`, `[c] "" true ""`}; !slices.Equal(got, want) || r.analysed != 4 {
		t.Errorf("got %q after %d were analysed, want %q after 4", got, r.analysed, want)
	}
}

func TestAnEditIsNoApprovalOfWhatItReplaced(t *testing.T) {
	t.Parallel()
	r, env := newRig(t), review.Env(home.Home{}, "")
	for range 3 {
		r.endAs("make all", model.Ending{Outcome: model.Approved, Actor: model.ActorUser, EditedCommand: "make docs"})
		r.end("make test", model.Approved, model.ActorUser)
	}
	past := r.read(&recent.Requests{})
	if got := advice.Suggest(nil, env, past, 9); len(got) != 1 || got[0].Command != "make test" {
		t.Errorf("suggested %+v, want only make test", got)
	}
	for _, action := range []model.RuleAction{model.RuleAllow, model.RuleDeny} {
		change, err := advice.NewChange(nil, env, model.RuleChange{Add: []model.Rule{{Action: action, Command: "make all"}}})
		if err != nil {
			t.Fatal(err)
		}
		if got := change.Preview(nil, past, time.Now()); got.Past != 3 || got.Against != 0 {
			t.Errorf("%s: %+v, want three that nobody approved or denied", action, got)
		}
	}
}

func (r *rig) fill(count int) {
	for i := range count {
		r.end(fmt.Sprintf("go test ./p%d 2>&1 | tail -5", i), model.Approved, model.ActorUser)
	}
}

func TestOnlyTheNewestRecordsAreRead(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.end("make old", model.Approved, model.ActorUser)
	r.end("make kept", model.Approved, model.ActorUser)
	for range recent.Limit - 1 {
		r.end("", model.Expired, model.ActorBridge)
	}
	if past := r.read(&recent.Requests{}); len(past) != 1 || past[0].Summary != "Bash: make kept" {
		t.Errorf("got %+v", past)
	}
}

func BenchmarkPreview(b *testing.B) {
	r := newRig(b)
	r.fill(recent.Limit)
	change, err := advice.NewChange(nil, review.Env(home.Home{}, ""), model.RuleChange{Add: []model.Rule{{Action: model.RuleAllow, Command: "go test"}}})
	if err != nil {
		b.Fatal(err)
	}
	var kept recent.Requests
	r.read(&kept)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			change.Preview(nil, r.read(&recent.Requests{}), time.Now())
		}
	})
	b.Run("again", func(b *testing.B) {
		for b.Loop() {
			change.Preview(nil, r.read(&kept), time.Now())
		}
	})
	b.Run("after a new record", func(b *testing.B) {
		for b.Loop() {
			r.fill(1)
			change.Preview(nil, r.read(&kept), time.Now())
		}
	})
}
