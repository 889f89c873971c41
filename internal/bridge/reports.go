package bridge

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// paneLookupTimeout is how long a reply may wait for tmux.
const paneLookupTimeout = 500 * time.Millisecond

func (b *bridge) serveReport(w http.ResponseWriter, r *http.Request) error {
	peer, report, err := b.readReport(w, r)
	if err != nil {
		return err
	}
	if ask := report.Event.Ask; ask != nil && ask.Prompt != model.PromptOnly {
		return failure(bridgeclient.CodeBadRequest, "a request that waits for an answer goes to /v1/requests")
	}
	return noContent(w, b.admit(peer, report, b.takeEvent(report)))
}

func (b *bridge) readReport(w http.ResponseWriter, r *http.Request) (proc.Info, bridgeclient.Report, error) {
	var report bridgeclient.Report
	peer, err := peerOf(r)
	if err != nil {
		return peer, report, err
	}
	if _, err := readJSON(b, w, r, maxEncodedReportBytes, &report); err != nil {
		return peer, report, err
	}
	return peer, report, checkReport(report)
}

func checkReport(report bridgeclient.Report) error {
	event := report.Event
	switch report.Route {
	case model.RouteHook, model.RouteGuard, model.RouteMCP:
	default:
		return failure(bridgeclient.CodeBadRequest, "route must be hook, guard or mcp, not %q", report.Route)
	}
	if event.Kind == "" || (event.Kind == model.EventAsk && event.Ask == nil) {
		return failure(bridgeclient.CodeBadRequest, "the report has no event, or an ask with no request")
	}
	if report.Route != model.RouteMCP && report.Child == 0 && event.Session.ID == "" {
		return failure(bridgeclient.CodeBadRequest, "the report names no session")
	}
	return checkKey(event.Session)
}

// checkKey keeps out what could not be typed, or be part of a route.
func checkKey(key model.SessionKey) error {
	if key.Agent == "" {
		return failure(bridgeclient.CodeBadRequest, "no agent is named")
	}
	for _, name := range []string{string(key.Agent), string(key.ID)} {
		if len(name) > model.MaxSessionIDLength {
			return failure(bridgeclient.CodeBadRequest, "a session id or agent name is over the limit of %d bytes", model.MaxSessionIDLength)
		}
		if name != model.Line(name) || name == "." || name == ".." || strings.HasPrefix(name, "{") {
			return failure(bridgeclient.CodeBadRequest, "%q cannot be a session id or agent name", name)
		}
	}
	return nil
}

// takeEvent returns the way to take in a report whose sender does not wait.
func (b *bridge) takeEvent(report bridgeclient.Report) admitted {
	return func(p *agentProcess, event model.Event, now time.Time) error {
		if event.Kind != model.EventAsk {
			b.board.Apply(event, now)
		}
		if event.Kind == model.EventEnd {
			b.retireLocked(p, event.Session, true, now)
			return nil
		}
		var err error
		if event.Ask != nil {
			_, err = b.askLocked(event, model.Sender{Route: report.Route}, "", "", now)
		}
		b.heardLocked(p, event, report)
		return err
	}
}

// heardLocked notes what an admitted report says of its process.
func (b *bridge) heardLocked(p *agentProcess, event model.Event, report bridgeclient.Report) {
	p.reportsTurns = p.reportsTurns || report.Route != model.RouteMCP
	b.trackLocked(p, event.Session, trace{
		claim:    report.Pane,
		worker:   report.Worker,
		headless: report.Route != model.RouteHook,
		hooked:   report.Route == model.RouteHook,
		prompted: event.Kind == model.EventPrompt && !event.Injected,
	})
}

func (b *bridge) serveLaunch(w http.ResponseWriter, r *http.Request) error {
	peer, err := peerOf(r)
	if err != nil {
		return err
	}
	var launch bridgeclient.Launch
	if _, err := readJSON(b, w, r, maxCommandBytes, &launch); err != nil {
		return err
	}
	if err := checkNamedKey(launch.Session); err != nil {
		return err
	}
	id := b.describe(peer)
	if launch.Child != 0 {
		if id, err = b.childOf(peer, launch.Child); err != nil {
			return err
		}
	}
	event := b.enrich(model.Event{Kind: model.EventStart, Session: launch.Session, Facts: model.Facts{Cwd: launch.Cwd}})

	var nested bool
	err = b.try(func(now time.Time) error {
		p := b.adoptLocked(id)
		p.program, p.becoming = model.Line(launch.Program), launch.Child == 0
		if launch.Child != 0 {
			p.guard = peer.Process
		}
		nested = b.isNestedLocked(p)
		if err := b.launchLocked(p, launch.Session, launch.Pinned, now); err != nil {
			return err
		}
		// An agent with hooks gets its row when they first report.
		if _, hasHooks := agents.Lookup(launch.Session.Agent); hasHooks {
			event.Kind = model.EventInfo
			b.board.Observe(event, now)
		} else {
			b.board.Apply(event, now)
			b.trackLocked(p, launch.Session, trace{claim: launch.Pane})
		}
		b.saveAtOnceLocked(launch.Session)
		return nil
	})
	if err == nil && launch.Pinned && launch.Child == 0 && launch.Pane.ID != "" && !nested {
		// Without the pin, the session is still placed by its terminal.
		if err := b.pin(r.Context(), bridgeclient.Pin{Session: launch.Session, Pane: launch.Pane}, peer); err != nil {
			b.Log.Warn("session not pinned", "error", err)
		}
	}
	return noContent(w, err)
}

func (b *bridge) launchLocked(p *agentProcess, key model.SessionKey, pinned bool, now time.Time) error {
	if owner, alive := b.board.Owner(key); alive && owner.Process != p.process {
		return failure(bridgeclient.CodeConflict, "session %s already runs in pid %d", key.ID, owner.Process.PID)
	}
	if err := b.board.Seat(key, model.Owner{Process: p.process, Program: p.program, Alias: key.ID, Provisional: !pinned}, now); err != nil {
		return err
	}
	if p.current != key {
		b.retireLocked(p, p.current, false, now)
	}
	p.alias, p.current, p.provisional = key.ID, key, !pinned
	return nil
}

func checkNamedKey(key model.SessionKey) error {
	if key.ID == "" {
		return failure(bridgeclient.CodeBadRequest, "no session is named")
	}
	return checkKey(key)
}

func (b *bridge) servePin(w http.ResponseWriter, r *http.Request, _ model.Operator) error {
	var pin bridgeclient.Pin
	if _, err := readJSON(b, w, r, maxCommandBytes, &pin); err != nil {
		return err
	}
	if err := checkNamedKey(pin.Session); err != nil {
		return err
	}
	peer, err := peerOf(r)
	if err != nil {
		return err
	}
	return noContent(w, asConflict(b.pin(r.Context(), pin, peer)))
}

func (b *bridge) pin(ctx context.Context, pin bridgeclient.Pin, caller proc.Info) error {
	ctx, cancel := context.WithTimeout(ctx, paneLookupTimeout)
	defer cancel()
	return b.panes.Pin(ctx, pin.Session, pin.Pane, caller.Process)
}
