package answer

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/batch"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// onSeveral returns the action that confirms one outcome for the requests of the marked or folded rows.
func (a answerer) onSeveral(binding keymap.Binding, outcome model.Outcome) screen.Action {
	asks := func(row *rowset.Row) bool { return len(row.Requests) > 0 }
	return a.OnSeveral(binding, asks, "No marked row has an open request", func() {
		setup := batch.Setup{
			Verb: "Deny", Past: "Denied", Noun: "request", Confirm: binding, Items: a.items(), Confirmed: a.SeveralDone,
			WhyNot: a.whyNotDenyItem, Send: func(item *batch.Item, done func(error) tea.Cmd) tea.Cmd { return a.sendItem(item, outcome, done) },
		}
		if outcome == model.Approved {
			setup.Verb, setup.Past, setup.WhyNot, setup.WhyNotRead = "Approve", "Approved", a.whyNotApproveItem, whyNotApproveRead
		}
		a.Env.Stack.Open(batch.New(a.Env, setup))
	})
}

// items returns one item for each request of the rows, and one for each row that has none.
func (a answerer) items() (items []batch.Item) {
	for row := range a.Selection.SeveralRows() {
		if len(row.Requests) == 0 {
			items = append(items, batch.Item{Row: row})
		}
		for i := range row.Requests {
			items = append(items, batch.Item{Row: row, Request: &row.Requests[i]})
		}
	}
	return items
}

func (a answerer) whyNotDenyItem(item *batch.Item, now *rowset.Row) string {
	if item.Request == nil {
		return "it has no open request"
	}
	was, request := item.Request, now.Request(item.Request.ID)
	switch progress := a.Env.Store.Answers.Progress(now.Machine, was.ID); {
	case request == nil || progress == store.Ended:
		return "it has ended"
	case progress != store.Open:
		return "an answer is already on its way"
	case a.Selection.Marks.CameLater(now, was.ID):
		return "it came after you marked the row"
	case !request.Answerable && !request.Orphaned:
		return whyBlocked(request)
	case request.Summary != was.Summary || request.Cwd != was.Cwd || was.Digest != "" && request.Digest != was.Digest:
		return "it has changed"
	default:
		return ""
	}
}

func (a answerer) whyNotApproveItem(item *batch.Item, now *rowset.Row) string {
	if why := a.whyNotDenyItem(item, now); why != "" {
		return why
	}
	switch request := now.Request(item.Request.ID); {
	case request.Warnings.Any():
		return "⚠ " + request.Warnings.List()[0]
	case !request.Answerable:
		return whyBlocked(request)
	case !rowset.IsToolCall(request.Kind):
		return whyAlone(request.Kind)
	case request.Digest == "":
		return "the bridge has not checked it for warnings"
	default:
		return ""
	}
}

// whyNotApproveRead checks the whole request, which may say more than its row did.
func whyNotApproveRead(detail *model.Detail) string {
	switch {
	case len(detail.Warnings) > 0:
		return "⚠ " + detail.Warnings[0]
	case !rowset.IsToolCall(detail.Content.Kind):
		return whyAlone(detail.Content.Kind)
	default:
		return ""
	}
}

func whyAlone(kind model.Kind) string {
	switch kind {
	case model.KindQuestion:
		return "a question needs its own answer"
	case model.KindPlan:
		return "a plan is reviewed on its own"
	default:
		return "an unknown request is approved on its own"
	}
}

func (a answerer) sendItem(item *batch.Item, outcome model.Outcome, done func(error) tea.Cmd) tea.Cmd {
	id := item.Request.ID
	client, follow := a.Env.Store.Machine(item.Row.Machine).Client, a.Env.Store.Answers.FollowQuietly(item.Row, *item.Request)
	return loop.Call(a.Env.Loop, func(ctx context.Context) (model.Record, error) {
		return client.Answer(ctx, id, model.Answer{Outcome: outcome})
	}, func(record model.Record, err error) tea.Cmd {
		followed := follow(record, err)
		if err == nil && record.Outcome != outcome {
			err = errors.New("it ended otherwise: " + page.Ending(record.Ending))
		}
		return tea.Batch(followed, done(err))
	})
}
