package conversation

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/thread"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// asked is an open request, as the last row of a conversation. It is drawn from the request
// itself, since the transcript may lag, and a call in it that only looks the same is not what would be approved.
type asked struct {
	request model.Request
	// detail is nil until it has been read, and stays so if it cannot be.
	detail *model.Detail
	entry  thread.Entry
	// ifCalled shows the request only where its call is, since it may be another subagent's.
	ifCalled bool
}

// end puts the request after some entries, and takes out the call that it stands for.
func (a *asked) end(entries []*thread.Entry) []*thread.Entry {
	at := -1
	if a.ifCalled || a.request.Subagent == "" {
		at = a.call(entries)
	}
	switch {
	case at > 0 && a.request.Kind == model.KindPlan && entries[at-1].Kind == model.ItemPlan:
		entries = slices.Delete(entries, at-1, at+1)
	case at >= 0:
		entries = slices.Delete(entries, at, at+1)
	case a.ifCalled:
		return entries
	}
	return append(entries, &a.entry)
}

// call returns the index of the request's call in the last turn, or -1. The summary of
// a plan does not read like its call, but an agent has only one plan open at a time.
func (a *asked) call(entries []*thread.Entry) int {
	for i, entry := range slices.Backward(entries) {
		switch call := entry.Tool; {
		case entry.Kind == model.ItemPrompt:
			return -1
		case call == nil || call.Result != "":
		case reads(entry.Item, a.request.Summary), a.request.Kind == model.KindPlan && call.Name == a.request.Tool:
			return i
		}
	}
	return -1
}

// reads reports whether an item is a call that a request with this summary could be about.
func reads(item model.Item, summary string) bool {
	if item.Kind == model.ItemPlan {
		return model.Content{Tool: "Plan", Kind: model.KindPlan, Text: item.Text}.Summary() == summary
	}
	return item.Tool != nil && (item.Text == summary || item.Tool.Subject == summary)
}

// lines leaves half of the view to what led to the request, until it is unfolded.
func (a *asked) lines(layout items.Layout, height int) []string {
	if a.entry.Open {
		return layout.Waiting(a.request, a.detail, scroll.Far)
	}
	return layout.Waiting(a.request, a.detail, max(height/2-1, 1))
}

// text is what copying the request gives.
func (a *asked) text() string {
	if a.detail == nil {
		return ""
	}
	return cmp.Or(a.detail.Content.Command, a.detail.Content.Text, a.detail.Content.Subject)
}

// waiting follows which of a session's requests the conversation ends with.
type waiting struct {
	// chosen is the request that the screen was opened on. Once that has ended, the row's first is shown.
	chosen model.RequestID
	shown  *asked
}

// sync calls show whenever there is another request to show, or none, or more of it.
func (w *waiting) sync(env *screen.Env, row *rowset.Row, inSubagent bool, show func(*asked)) tea.Cmd {
	var request *model.Request
	if row != nil {
		request = cmp.Or(row.Request(w.chosen), row.FirstRequest())
	}
	switch {
	case request == nil || inSubagent && request.Subagent == "":
		if w.shown != nil {
			w.shown = nil
			show(nil)
		}
		return nil
	case w.shown != nil && w.shown.request == *request:
		return nil
	}
	next := &asked{request: *request, ifCalled: inSubagent}
	next.entry.Item = model.Item{Kind: model.ItemNote, Text: request.Summary, At: request.Opened.Add(-env.Store.Skew(row.Machine))}
	w.shown = next
	show(next)
	client, id := env.Store.Machine(row.Machine).Client, request.ID
	return loop.Call(env.Loop, func(ctx context.Context) (model.Detail, error) { return client.Detail(ctx, id) },
		func(detail model.Detail, err error) tea.Cmd {
			if err == nil && w.shown == next {
				detail.Content, detail.Payload = detail.Content.Readable(), nil
				next.detail = &detail
				show(next)
			}
			return nil
		})
}
