package bridge_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func TestANameIsOnTheRowAndItsRecordsThroughARestart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	project := filepath.Base(r.project)
	must(t, r.Names.Rename(model.SessionKey{ID: "bil"}, "fix login"))
	for _, outcome := range []model.Outcome{model.Approved, model.HandedBack} {
		_, err := r.Requests.Answer(t.Context(), r.ask(string(outcome), model.Content{Tool: "Bash", Command: string(outcome)}), model.Answer{Outcome: outcome}, user)
		must(t, err)
	}
	r.Close()
	r.start()
	if row := r.row(); row.Title != "fix login" || row.Project != project {
		t.Errorf("the row is %q of %q", row.Title, row.Project)
	}
	var titles []string
	for record, err := range r.Requests.History(t.Context(), model.HistoryFilter{}) {
		must(t, err)
		titles = append(titles, record.Title, record.Project)
	}
	if got, want := strings.Join(titles, ","), "fix login,"+project+",fix login,"+project; got != want {
		t.Errorf("the records have %s, want %s", got, want)
	}

	must(t, r.Names.Rename(billing, ""))
	if row := r.row(); row.Title != project || row.Project != "" {
		t.Errorf("the row is %q of %q", row.Title, row.Project)
	}
	if err := r.Names.Rename(model.SessionKey{ID: "nobody"}, "x"); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("naming no session gave %v", err)
	}
}

func TestAnInterruptSaysWhyItCannot(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	refused := func(why string) {
		t.Helper()
		if err := r.Steering.Interrupt(t.Context(), billing, user); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
	}
	refused("is not working")
	must(t, r.Reports.Report(r.self, report("n1", model.Event{Kind: model.EventPrompt})))
	refused("no telling which key interrupts shim")
	id := r.ask("n2", model.Content{Tool: "Bash", Command: "make", CanStop: true})
	refused("agenttui deny --stop " + string(id))
	_, err := r.Requests.Answer(t.Context(), id, model.Answer{Outcome: model.HandedBack}, user)
	must(t, err)
	refused("answer in its pane")
}

func TestAProcessThatIgnoresTheFirstSignalIsKilledOnceForTwoCallers(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `trap "" TERM; echo; read line`)
	_, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	must(t, errors.Join(inErr, outErr, cmd.Start()))
	_, err := out.Read(make([]byte, 1))
	stubborn := model.SessionKey{Agent: "shim", ID: "stubborn"}
	must(t, errors.Join(err, r.Reports.Launch(t.Context(), r.self, bridgeclient.Launch{Session: stubborn, Pinned: true, Program: "sh", Child: cmd.Process.Pid})))

	second := make(chan error)
	go func() { second <- r.Steering.End(t.Context(), stubborn, user) }()
	if first, second := r.Steering.End(t.Context(), stubborn, user), <-second; first != nil && second != nil {
		t.Fatalf("the calls returned %v and %v", first, second)
	}
	if err := cmd.Wait(); err == nil || err.Error() != "signal: killed" {
		t.Errorf("the process ended with %v", err)
	}
	if row, err := r.Rows.Locate(t.Context(), stubborn); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("its row is %+v, %v", row, err)
	}
	var records []model.Ending
	for record, err := range r.Requests.History(t.Context(), model.HistoryFilter{}) {
		must(t, err)
		records = append(records, record.Ending)
	}
	if len(records) != 1 || records[0].Outcome != model.Ended || records[0].Actor != user.Actor || records[0].Via != user.Via {
		t.Errorf("the history is %+v", records)
	}
}
