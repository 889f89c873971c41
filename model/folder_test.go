package model_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestAToolsFolderIsNotTheSessions(t *testing.T) {
	t.Parallel()
	var (
		shop     = model.Facts{Cwd: "/src/shop", Project: "shop", Branch: "main"}
		below    = model.Facts{Cwd: "/src/shop/web", Project: "shop", Branch: "fix"}
		ledger   = model.Facts{Cwd: "/src/ledger", Project: "ledger", Branch: "dev"}
		worktree = model.Facts{Cwd: "/src/shop-fix", Project: "shop", Worktree: "shop-fix", Branch: "fix"}
	)
	in := func(facts model.Facts, kinds ...model.EventKind) (events []model.Event) {
		for _, kind := range kinds {
			events = append(events, model.Event{Kind: kind, Facts: facts})
		}
		return events
	}
	for name, test := range map[string]struct {
		events []model.Event
		want   model.Facts
	}{
		"a tool elsewhere":             {in(ledger, model.EventToolStart, model.EventToolEnd), shop},
		"a shell that stays there":     {in(ledger, model.EventToolEnd, model.EventDone, model.EventPrompt), shop},
		"a prompt in the pane":         {in(ledger, model.EventWaiting), shop},
		"an unknown event":             {in(ledger, model.EventInfo), shop},
		"a tool below sees the branch": {in(below, model.EventToolEnd), model.Facts{Cwd: shop.Cwd, Project: "shop", Branch: "fix"}},
		"a tool enters a worktree":     {in(worktree, model.EventToolEnd), worktree},
		"the session moves":            {in(ledger, model.EventPrompt), ledger},
		"it is resumed there":          {in(ledger, model.EventToolEnd, model.EventStart), ledger},
	} {
		s := newScene(t)
		s.send(model.Event{Kind: model.EventToolStart, Facts: shop}) // any event fills an empty folder
		for _, event := range test.events {
			s.send(event)
		}
		if got := s.Facts(billing); got != test.want {
			t.Errorf("%s: the facts are %+v, want %+v", name, got, test.want)
		}
	}
}

func TestARequestFillsAnEmptyFolderAndMovesNone(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, cwd := range []string{"/src/shop", "/src/ledger"} {
		event := bash("make -C "+cwd, model.PromptShown)
		event.Facts.Cwd = cwd
		s.put(model.RouteHook, event)
	}
	if row := s.wantState(model.StateApproval); row.Cwd != "/src/shop" || row.Requests[1].Cwd != "/src/ledger" {
		t.Errorf("the row is %+v", row)
	}
}

func TestAFolderThatOnlyARequestNamedGivesWay(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.EventKind{model.EventToolEnd, model.EventDone, model.EventPrompt} {
		s := newScene(t)
		request := bash("make clean", model.PromptShown)
		request.Facts = model.Facts{Cwd: "/src/ledger", Project: "ledger"}
		s.put(model.RouteHook, request)
		s.send(model.Event{Kind: kind, Facts: model.Facts{Cwd: "/src/shop", Project: "shop"}})
		s.send(model.Event{Kind: model.EventToolStart, Facts: request.Facts})
		if row, _ := s.Row(billing); row.Cwd != "/src/shop" {
			t.Errorf("after %s the row is in %s", kind, row.Cwd)
		}
	}
}
