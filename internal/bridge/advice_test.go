package bridge_test

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestAdviceGoesByTheJournalAndTheOpenRequests(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	project, err := filepath.EvalSymlinks(r.project)
	must(t, err)
	answer := func(command string, outcome model.Outcome) model.RequestID {
		id := r.ask(command, bash(command))
		_, err := r.Requests.Answer(t.Context(), id, model.Answer{Outcome: outcome}, user)
		must(t, err)
		return id
	}
	ended := answer("go test ./a", model.Approved)
	answer("go test ./b", model.Approved)
	open := r.ask("open", bash("go test ./c"))

	for _, id := range []model.RequestID{open, ended} {
		offer, err := r.OfferRules(t.Context(), id)
		if must(t, err); !slices.Equal(offer.Forms[offer.Usual], []model.Rule{allowTests}) || offer.Barred != "" || filepath.Base(offer.Project) != filepath.Base(project) {
			t.Errorf("the offer is %+v", offer)
		}
	}
	suggestions, err := r.SuggestRules(t.Context(), 5)
	if must(t, err); len(suggestions) != 1 || suggestions[0].Command != "go test" || suggestions[0].Saves != 2 || suggestions[0].In == "" {
		t.Errorf("the suggestions are %+v", suggestions)
	}

	answer("go test ./slow", model.Denied)
	if suggestions, err = r.SuggestRules(t.Context(), 5); err != nil || len(suggestions) != 0 {
		t.Errorf("after a denial the suggestions are %+v, %v", suggestions, err)
	}
	preview, err := r.PreviewRules(t.Context(), model.RuleChange{Add: []model.Rule{allowTests}})
	want := model.RulePreview{
		Waiting: []model.Example{{Summary: "Bash: go test ./c", Count: 1}}, Past: 3, Asked: 3, Against: 1,
		Examples: []model.Example{
			{Summary: "Bash: go test ./slow", Count: 1, Against: true}, {Summary: "Bash: go test ./b", Count: 1}, {Summary: "Bash: go test ./a", Count: 1},
		},
	}
	if must(t, err); !reflect.DeepEqual(preview, want) {
		t.Errorf("the preview is %+v", preview)
	}
	if decided := r.add(allowTests); len(decided) != 1 || decided[0].Request != open {
		t.Errorf("saving it decided %+v", decided)
	}
}

func TestAdviceRefusesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	if _, err := r.PreviewRules(t.Context(), model.RuleChange{Add: []model.Rule{{Action: model.RuleAllow}}}); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("a rule that matches nothing gave %v", err)
	}
	if _, err := r.OfferRules(t.Context(), "unknown"); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("an unknown request gave %v", err)
	}
}

func TestASecondPreviewAnalysesNoRecordAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var looks atomic.Int32
	r.BeforeAnalysis(func() { looks.Add(1) })
	for _, command := range []string{"go test ./a", "go test ./b", "go test ./c"} {
		_, err := r.Requests.Answer(t.Context(), r.ask(command, bash(command)), model.Answer{Outcome: model.Approved}, user)
		must(t, err)
	}
	preview := func() int32 {
		looks.Store(0)
		preview, err := r.PreviewRules(t.Context(), model.RuleChange{Add: []model.Rule{allowTests}})
		if must(t, err); preview.Past != 3 {
			t.Errorf("the preview is %+v", preview)
		}
		return looks.Load()
	}
	if first, second := preview(), preview(); first-second != 3 {
		t.Errorf("the disk was looked at %d times, and then %d", first, second)
	}
}
