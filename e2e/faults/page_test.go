package faults

import (
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const (
	tapApprove action = "tap approve"
	tapDeny    action = "tap deny"

	device = "Pixel"
)

// phone is a device that is paired with the round's page.
type phone struct {
	page  *scene.Page
	token string
	tabs  []*scene.Tab
}

// pairPhone starts web, and makes it and the phone's connections parties to the round.
func (r *round) pairPhone() *phone {
	p := &phone{page: r.scene.Page("web")}
	p.token = p.page.Pair(device)
	r.kills[web] = killer(p.page.Desk.Process())
	r.kills[connection] = func() {
		for _, tab := range p.tabs {
			tab.Close()
		}
	}
	return p
}

// open returns a tab that shows a place, or nil if there is nothing there to tap.
func (p *phone) open(kind, id string) *scene.Tab {
	tab := p.page.Open(p.token, url.Values{kind: {id}}.Encode())
	p.tabs = append(p.tabs, tab)
	canTap := func() bool { return strings.Contains(tab.Screen, "data-shown") }
	tab.Want("screen of "+id, func(scene.TabMessage) bool { return canTap() || strings.Contains(tab.Screen, "has ended") })
	if !canTap() {
		return nil
	}
	return tab
}

// tap taps twice, as a nervous finger does, and returns the function that waits for what came of it.
func (r *round) tap(tab *scene.Tab, button, text string) (wait func() report) {
	message := tab.Tap(button, text)
	tab.Send(message).Send(message)
	return sync.OnceValue(func() report {
		first, second := reportOfTap(tab.Result()), reportOfTap(tab.Result())
		if first == toldDone && second == toldDone {
			r.t.Errorf("doubled: both taps of %s %q took effect", button, text)
		}
		if first == toldNotDone || second == toldDone {
			return second
		}
		return first
	})
}

func reportOfTap(result *scene.TapResult) report {
	switch {
	case result == nil, strings.Contains(result.Text, "may or may not"):
		return toldUnsure
	case result.Done:
		return toldDone
	default:
		return toldNotDone
	}
}

// openTabs opens one for each tap of the plan, at its request, so that the taps can race.
func (r *requestRound) openTabs() {
	phone, ready := r.pairPhone(), map[string][]*scene.Tab{}
	for _, step := range r.steps {
		if id := r.requestFor(step.on); id != "" && (step.action == tapApprove || step.action == tapDeny) {
			if tab := phone.open("request", string(id)); tab != nil {
				ready[step.on] = append(ready[step.on], tab)
			}
		}
	}
	answer := func(command, button string, outcome model.Outcome, reason string) {
		if tabs := ready[command]; len(tabs) > 0 {
			ready[command] = tabs[1:]
			r.attempts = append(r.attempts, attempt{
				request: r.requestFor(command), outcome: outcome, reason: reason, actor: model.ActorUser, device: device, wait: r.tap(tabs[0], button, reason),
			})
		}
	}
	r.actions[tapApprove] = func(command string) { answer(command, "approve", model.Approved, "") }
	r.actions[tapDeny] = func(command string) { answer(command, "deny", model.Denied, fmt.Sprint("denial ", len(r.attempts))) }
}
