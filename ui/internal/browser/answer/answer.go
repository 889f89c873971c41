// Package answer has the actions that answer the selected request. Every answer
// that the dashboard gives is sent from here.
package answer

import (
	"cmp"
	"context"
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/grants"
	"github.com/agenttui/agenttui/ui/internal/screens/question"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// The bindings.
var (
	Approve    = keymap.Binding{Name: "approve", Keys: []string{"a"}, Group: keymap.Requests, Hint: "approve", Help: "Approve, or answer a question"}
	Always     = keymap.Binding{Name: "always", Keys: []string{"A"}, Group: keymap.Requests, Hint: "always", Help: "Approve and always allow"}
	Deny       = keymap.Binding{Name: "deny", Keys: []string{"d"}, Group: keymap.Requests, Hint: "deny", Help: "Deny"}
	DenyReason = keymap.Binding{Name: "deny_reason", Keys: []string{"D"}, Group: keymap.Requests, Hint: "deny with reason", Help: "Deny with a reason or feedback"}
	DenyStop   = keymap.Binding{Name: "deny_stop", Keys: []string{"S"}, Group: keymap.Requests, Hint: "deny and stop", Help: "Deny and stop the turn"}
	HandBack   = keymap.Binding{Name: "hand_back", Keys: []string{"b"}, Group: keymap.Requests, Hint: "hand back", Help: "Hand back to its permission prompt"}
)

const ended = "This request has ended"

// answerer answers what a browser has selected.
type answerer struct{ *browser.Browser }

// Actions returns the actions that answer the request that a browser has selected.
func Actions(b *browser.Browser) []screen.Action {
	a := answerer{b}
	approve, denyReason := Approve, DenyReason
	if request := b.Selection.Request(); request != nil && request.Kind == model.KindQuestion {
		approve.Hint = "answer"
	} else if request != nil && request.Kind == model.KindPlan {
		if denyReason.Hint = "send back"; !b.Detail.Zoomed {
			approve.Hint = "read plan"
		}
	}
	noApproval, noDenial := a.whyNotApprove(), a.whyNotDeny()
	noGrant, noStop := noApproval, noDenial
	content := b.Detail.Content()
	if content != nil && (len(content.Grants) == 0 || content.Kind == model.KindQuestion) {
		noGrant = cmp.Or(noGrant, "The agent offers no standing permission with this request")
	}
	if content != nil && !content.CanStop {
		noStop = cmp.Or(noStop, "This agent cannot be stopped by a denial; deny, or stop it in its pane")
	}
	target := &screen.Target{Row: b.Selection.At.Row, Request: b.Selection.At.Request, Content: content}
	sends := func(answer model.Answer) func() tea.Cmd { return func() tea.Cmd { return a.send(answer) } }
	approving := screen.Action{Binding: approve, Needs: keyguard.TimeToRead, Target: target, Off: noApproval, Run: a.approve}
	denying := screen.Action{Binding: Deny, Needs: keyguard.TimeToRead, Target: target, Off: noDenial, Run: sends(model.Answer{Outcome: model.Denied})}
	if b.Selection.Several() {
		approving, denying = a.onSeveral(Approve, model.Approved), a.onSeveral(Deny, model.Denied)
	} else if b.Detail.Warned() {
		approving.Needs, approving.Hint = keyguard.SecondPress, "approve anyway"
	}
	return []screen.Action{
		approving,
		{Binding: Always, Needs: keyguard.TimeToRead, Target: target, Off: noGrant, Run: screen.Do(a.offerGrants)},
		denying,
		{Binding: denyReason, Needs: keyguard.TimeToRead, OpensTextBox: true, Target: target, Off: noDenial, Run: screen.Do(a.askReason)},
		{Binding: DenyStop, Needs: keyguard.PauseAfter, Target: target, Off: noStop, Run: sends(model.Answer{Outcome: model.Denied, Stop: true})},
		{Binding: HandBack, Needs: keyguard.PauseAfter, Target: target, Off: noApproval, Run: sends(model.Answer{Outcome: model.HandedBack})},
		a.editAction(),
	}
}

// send answers the selected request. Its row changes only when the bridge reports the outcome.
func (a answerer) send(answer model.Answer) tea.Cmd { return a.sendThen(answer, func(bool) {}) }

// sendThen is send, and then tells done whether the answer was sent. One that lost its connection counts, since it may have arrived.
func (a answerer) sendThen(answer model.Answer, done func(sent bool)) tea.Cmd {
	return a.decide(func(ctx context.Context, client *bridgeclient.Client, id model.RequestID) (model.Record, error) {
		return client.Answer(ctx, id, answer)
	}, done)
}

// decide makes a call that ends the selected request, and follows it to its outcome.
func (a answerer) decide(call func(context.Context, *bridgeclient.Client, model.RequestID) (model.Record, error), done func(sent bool)) tea.Cmd {
	row, request := a.Selected(), *a.Selection.Request()
	client, follow := a.Env.Store.Machine(row.Machine).Client, a.Env.Store.Answers.Follow(row, request)
	return loop.Call(a.Env.Loop, func(ctx context.Context) (model.Record, error) {
		return call(ctx, client, request.ID)
	}, func(record model.Record, err error) tea.Cmd {
		done(err == nil || errors.Is(err, bridgeclient.ErrUnreachable))
		return follow(record, err)
	})
}

// needsPayload reports whether only its payload is sure to show all of a request, since we cannot put it into words.
func needsPayload(content *model.Content) bool {
	return content.Kind == model.KindUnknown || !page.KnownKind(content.Kind)
}

// approve approves only what was shown whole. Anything else opens in full first,
// and a request that has a warning takes a second press.
func (a answerer) approve() tea.Cmd {
	panel, content := a.Detail, a.Detail.Content()
	unreadable := needsPayload(content)
	switch {
	case len(content.Questions) > 0:
		panel.Zoom(false)
		name := page.NameOf(a.Selected(), a.Env.Store.Rows.Qualifier(a.Selected()))
		a.Env.Stack.Open(question.New(a.Env, name.String(), content.Questions, a.whyNotAsShown(), a.send))
		return nil
	case unreadable && (!panel.Zoomed || !panel.Payload), !panel.Zoomed && (content.Kind == model.KindPlan || !panel.Drawn.Whole):
		panel.Zoom(true)
		panel.Payload = unreadable
		a.askAgain("Opened in full. Read it, then press ")
		return nil
	case len(panel.Warnings()) > 0 && !panel.Warned():
		a.askAgain("Press ")
		return nil
	default:
		return a.send(model.Answer{Outcome: model.Approved, Force: content.Kind == model.KindUnknown})
	}
}

// askAgain asks for a second press, and names the gravest warning if there is one.
func (a answerer) askAgain(lead string) {
	again := a.Env.Keys.ToPress(Approve) + " again to approve"
	if warnings := a.Detail.Warnings(); len(warnings) > 0 {
		a.Detail.Warn("⚠ " + again)
		lead = "⚠ " + strings.TrimSuffix(warnings[0], ".") + ". " + lead
	}
	a.Env.Notice.Warn(lead + again)
}

func (a answerer) offerGrants() {
	a.Detail.Zoom(true)
	a.Detail.Payload = a.Detail.Payload || needsPayload(a.Detail.Content())
	a.Env.Stack.Open(grants.New(a.Env, grants.Setup{
		Grants: a.Detail.Content().Grants, Warnings: a.Detail.Warnings(), Confirm: Always, Off: a.whyNotAsShown(), Send: a.send,
		Cancelled: func() { a.Detail.Zoom(false) },
	}))
}

func (a answerer) askReason() {
	title := "Deny with a reason"
	if a.Selection.Request().Kind == model.KindPlan {
		title = "Send the plan back with feedback"
	}
	a.Env.Stack.Open(textbox.New(a.Env, textbox.Setup{
		Title: title, Verb: "deny", Off: a.whyNotDeny,
		Submit: func(reason string, done func(bool)) tea.Cmd {
			return a.sendThen(model.Answer{Outcome: model.Denied, Reason: reason}, done)
		},
	}))
}

func (a answerer) whyNotDeny() string {
	row, request := a.Selected(), a.Selection.Request()
	if why := a.WhyNotOne(); why != "" {
		return why
	}
	if request == nil {
		return a.whyNoRequest()
	}
	switch progress, stale := a.Env.Store.Answers.Progress(row.Machine, request.ID), a.Env.Store.WhyStale(row); {
	case stale != "":
		return stale
	case progress == store.Ended:
		return ended
	case progress != store.Open:
		return "An answer to this request is already on its way"
	case !request.Answerable && !request.Orphaned:
		return whyBlocked(request)
	case a.Detail.Err() != nil:
		return "The request could not be read: " + a.Detail.Err().Error()
	default:
		return ""
	}
}

func (a answerer) whyNoRequest() string {
	switch row := a.Selected(); {
	case a.Selection.At.Request != "":
		return ended
	case row != nil && row.State == model.StateWaiting:
		return "This one can only be answered in its own pane or editor"
	case row != nil && row.State == model.StateQuarantined:
		return "Nothing in quarantine can be decided"
	default:
		return "No open request is selected"
	}
}

func (a answerer) whyNotApprove() string {
	why := a.whyNotDeny()
	if request := a.Selection.Request(); why == "" && !request.Answerable {
		return whyBlocked(request)
	}
	return why
}

// whyNotAsShown returns the check for a dialog whose choices come from the request as it is now.
func (a answerer) whyNotAsShown() func() string {
	shown := a.Detail.Content()
	return func() string {
		why := a.whyNotApprove()
		if why == "" && a.Detail.Content() != shown {
			return "This request has changed; press esc and look again"
		}
		return why
	}
}

func whyBlocked(request *model.Request) string {
	return "Not from here: " + cmp.Or(request.Blocked, "answer it in its pane")
}
