package makerule

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Action returns the action that opens the dialog on the request or the record that a browser has selected.
// Its key must stand alone, or a sentence that begins with it would be one enter from a rule.
func Action(b *browser.Browser) screen.Action {
	action := screen.Action{Binding: Binding, Needs: keyguard.NoRepeat, Off: "No request is selected to make a rule from"}
	if b.Selection.Marking() {
		action.Off = b.WhyNotOne()
		return action
	}
	row, request := b.Selected(), b.Selection.Request()
	if row == nil || request == nil && row.Record == nil || row.IsSteering() {
		return action
	}
	id, summary := row.Ref().Record, row.Summary
	if request != nil {
		id, summary = request.ID, request.Summary
	}
	action.Off = b.Env.Store.Rules.WhyFixed(row.Machine)
	action.Target = &screen.Target{Row: row.Ref(), Request: id}
	action.Run = func() tea.Cmd { return openOnRequest(b.Env, row, b.Selection.Fold(), id, summary) }
	return action
}

// offered is the bridge's forms for a request. scattered says that no one project has all of its folded line.
type offered struct {
	model.RuleOffer
	scattered bool
}

// openOnRequest opens the dialog, and asks for its forms. fold is nil unless the request stands for a folded line.
func openOnRequest(env *screen.Env, row *rowset.Row, fold *rowset.Fold, id model.RequestID, summary string) tea.Cmd {
	m, name := open(env, row.Machine, "Make a rule"), page.NameOf(row, "").Title
	var others []model.RequestID
	if fold != nil {
		name, others = page.Count(fold.Requests(), "identical request"), inOtherFolders(fold, row, id)
	}
	m.subject = name + " · " + summary
	client := env.Store.Machine(row.Machine).Client
	return loop.Call(env.Loop, func(ctx context.Context) (offered, error) {
		offer, err := client.OfferRules(ctx, id)
		if err != nil || fold == nil {
			return offered{RuleOffer: offer}, err
		}
		return offered{offer, offer.Project == "" || anyOutside(ctx, client, offer.Project, others)}, nil
	}, func(offer offered, err error) tea.Cmd {
		if err != nil {
			m.failure = "Cannot make a rule from this request: " + err.Error()
			return nil
		}
		if m.draft = fromOffer(offer, row.Key()); offer.scattered {
			m.subject = name + ", not all in one project · " + summary
		}
		return nil
	})
}

// inOtherFolders returns one of a fold's requests for each folder but that of the given one.
func inOtherFolders(fold *rowset.Fold, own *rowset.Row, id model.RequestID) (others []model.RequestID) {
	type folders struct{ session, request string }
	seen := map[folders]bool{{own.Cwd, own.Request(id).Cwd}: true}
	for _, row := range fold.Rows() {
		for _, request := range row.Requests {
			if at := (folders{row.Cwd, request.Cwd}); !seen[at] {
				seen[at], others = true, append(others, request.ID)
			}
		}
	}
	return others
}

// anyOutside asks the bridge, since only it can tell a worktree or a subfolder from another project.
// A request that it cannot place widens nothing.
func anyOutside(ctx context.Context, client *bridgeclient.Client, project string, requests []model.RequestID) bool {
	return slices.ContainsFunc(requests, func(id model.RequestID) bool {
		offer, err := client.OfferRules(ctx, id)
		return err == nil && offer.Project != project
	})
}
