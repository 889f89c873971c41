package ui

import (
	"cmp"
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
)

const readBackInterval = time.Second

// requestRef identifies a request among all hosts.
type requestRef struct {
	host string
	id   model.RequestID
}

// answerState is an answer whose fate is not yet known.
type answerState struct {
	title string
	// unconfirmed says that the link fell with the answer in flight.
	unconfirmed bool
	// missed says that the request has been found still open once.
	missed bool
	// readAt is when to ask what became of it, and zero while asking.
	readAt time.Time
}

func (d *dashboard) selectedRef() requestRef {
	return requestRef{d.cursor().row.Host, d.cursor().request}
}

func (d *dashboard) whyNotDeny() string {
	request := d.request()
	switch {
	case request == nil && d.cursor().request != "":
		return "This request has ended"
	case request == nil:
		return d.whyNoRequest()
	case d.whyStale() != "":
		return d.whyStale()
	case d.answers[d.selectedRef()] != nil:
		return "An answer to this request is already on its way"
	case !request.Answerable && !request.Orphaned:
		return whyBlocked(request)
	case d.drawn.previewOnly:
		return "The preview hides the request; close it with " + d.keys.Key(keymap.Preview)
	case d.panel.err != nil:
		return "The request could not be read: " + d.panel.err.Error()
	default:
		return ""
	}
}

func (d *dashboard) whyNoRequest() string {
	switch row := d.selected(); {
	case row != nil && row.State == model.StateWaiting:
		return "This one can only be answered in its pane"
	case row != nil && row.State == model.StateQuarantined:
		return "Nothing in quarantine can be decided"
	default:
		return "No open request is selected"
	}
}

func whyBlocked(request *model.Request) string {
	return "Not from here: " + cmp.Or(request.Blocked, "answer it in its pane")
}

func (d *dashboard) whyNotApprove() string {
	if request := d.request(); request != nil && !request.Answerable {
		return whyBlocked(request)
	}
	return d.whyNotDeny()
}

func (d *dashboard) whyNotAlways() string {
	why := d.whyNotApprove()
	if content, read := d.panel.content(); why == "" && read && (len(content.Grants) == 0 || content.Kind == model.KindQuestion) {
		return "The agent offers no standing permission with this request"
	}
	return why
}

func (d *dashboard) whyNotStop() string {
	why := d.whyNotDeny()
	if content, read := d.panel.content(); why == "" && read && !content.CanStop {
		return "This agent cannot be stopped by a denial; deny, or stop it in its pane"
	}
	return why
}

// approve approves only what was shown whole. Anything else opens in full first.
func (d *dashboard) approve() tea.Cmd {
	content, _ := d.panel.content()
	unknown := content.Kind == model.KindUnknown
	switch {
	case len(content.Questions) > 0:
		d.dialog = newQuestionDialog(content.Questions)
		d.panel.zoom(false)
		return nil
	case unknown && (!d.panel.zoomed || !d.panel.payload), !d.panel.zoomed && (content.Kind == model.KindPlan || !d.drawn.whole):
		d.panel.zoom(true)
		d.panel.payload = unknown
		d.refuse("Opened in full. Read it, then press " + d.keys.Key(keymap.Approve) + " again to approve")
		return nil
	default:
		return d.answer(model.Answer{Outcome: model.Approved, Force: unknown})
	}
}

func (d *dashboard) askReason() tea.Cmd {
	title := "Deny with a reason"
	if d.request().Kind == model.KindPlan {
		title = "Send the plan back with feedback"
	}
	d.dialog = &textDialog{title: title, verb: "deny", field: newField(""), blocked: d.whyNotDeny, submit: func(reason string) tea.Cmd {
		return d.answer(model.Answer{Outcome: model.Denied, Reason: reason})
	}}
	return nil
}

func (d *dashboard) answerWith(answer model.Answer) func() tea.Cmd {
	return func() tea.Cmd { return d.answer(answer) }
}

// answer sends an answer to the selected request. The row changes only when the
// bridge reports the outcome.
func (d *dashboard) answer(answer model.Answer) tea.Cmd {
	ref, state := d.selectedRef(), &answerState{title: d.selected().Title}
	client := d.link(ref.host).Client
	d.answers[ref], d.dialog = state, nil
	return call(d, func(ctx context.Context) (model.Record, error) {
		return client.Answer(ctx, ref.id, answer)
	}, func(record model.Record, err error) tea.Cmd {
		switch {
		case d.answers[ref] != state: // the watch has told us how it ended
		case err == nil:
			d.concluded(ref, record)
		case errors.Is(err, bridgeclient.ErrUnreachable):
			state.unconfirmed, state.readAt = true, d.now.Add(readBackInterval)
		default:
			delete(d.answers, ref)
			d.fail("Not sent", err)
		}
		return nil
	})
}

// concluded says how a request that we answered did end, which may not be our way.
func (d *dashboard) concluded(ref requestRef, record model.Record) {
	state := d.answers[ref]
	if state == nil {
		return
	}
	delete(d.answers, ref)
	sign, ink := d.outcomeMark(record.Ending)
	d.tell(ink, sign+" "+state.title+": "+page.Ending(record.Ending))
}

// readBack asks what became of each unconfirmed answer.
func (d *dashboard) readBack() tea.Cmd {
	var reads []tea.Cmd
	for ref, state := range d.answers {
		link := d.link(ref.host)
		if !link.live || state.readAt.IsZero() || d.now.Before(state.readAt) {
			continue
		}
		state.readAt = time.Time{}
		client := link.Client
		reads = append(reads, call(d, func(ctx context.Context) (model.Record, error) {
			return client.Record(ctx, ref.id)
		}, func(record model.Record, err error) tea.Cmd {
			switch {
			case d.answers[ref] != state:
			case err == nil:
				d.concluded(ref, record)
			case bridgeclient.HasCode(err, bridgeclient.CodeConflict) && !state.missed:
				// A bridge that was stalled may take the question before the answer.
				state.missed, state.readAt = true, d.now.Add(readBackInterval)
			case bridgeclient.HasCode(err, bridgeclient.CodeConflict), bridgeclient.HasCode(err, bridgeclient.CodeNotFound):
				delete(d.answers, ref)
				d.refuse("Your answer to " + state.title + " never arrived, so nothing was decided")
			default:
				state.readAt = d.now.Add(readBackInterval)
			}
			return nil
		}))
	}
	return tea.Batch(reads...)
}

func (d *dashboard) nextReadBack() time.Time {
	var next time.Time
	for _, state := range d.answers {
		if state.readAt.After(d.now) && (next.IsZero() || state.readAt.Before(next)) {
			next = state.readAt
		}
	}
	return next
}
