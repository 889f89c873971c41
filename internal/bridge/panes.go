package bridge

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// trace is what reports and listings have said about where a process is.
type trace struct {
	claim    model.PaneClaim
	worker   bool
	headless bool
	hooked   bool
	// prompted is true of one event, and is not kept.
	prompted bool
}

func (b *bridge) newTracker(saved []byte) *pane.Tracker {
	return pane.NewTracker(pane.Options{
		Saved: saved,
		Save: func(bindings []byte) {
			b.update(func(time.Time) {
				b.journal.StageBindings(bindings)
				<-b.journal.Written()
			})
		},
		Placed: func(key model.SessionKey, where *model.Pane, detached bool) {
			b.update(func(now time.Time) { b.board.Place(key, where, detached, now) })
		},
		Visited: func(key model.SessionKey) {
			// tmux says that a client went there, not who sent it.
			b.update(func(now time.Time) { _ = b.board.Visit(key, model.Operator{Actor: model.ActorBridge}, now) })
		},
		Identify: func(info proc.Info) (model.Agent, agent.Traits, bool) {
			adapter, traits, ok := agents.Identify(info, b.Config.AgentCommands)
			if !ok {
				return "", traits, false
			}
			return adapter.Name(), traits, true
		},
		Log: b.Log,
	})
}

// trackLocked has a live session's pane looked for, and its transcript followed.
func (b *bridge) trackLocked(p *agentProcess, key model.SessionKey, news trace) {
	if _, listed := b.board.Row(key); !listed {
		return
	}
	p.trace = trace{
		claim:    cmp.Or(news.claim, p.trace.claim),
		worker:   p.trace.worker || news.worker,
		headless: p.trace.headless || news.headless,
		hooked:   p.trace.hooked || news.hooked,
	}
	session := pane.Session{
		Key:      key,
		Process:  p.process,
		Claim:    p.trace.claim,
		Worker:   p.trace.worker,
		Headless: p.trace.headless || p.traits.Headless,
		Nested:   !p.trace.worker && b.isNestedLocked(p),
	}
	transcript := b.board.Facts(key).Transcript
	if decoder, ok := agents.Ability[agent.TranscriptDecoder](key.Agent); ok && transcript != "" {
		b.observer.Follow(key, decoder, transcript)
	}
	if lister, configDir, ok := configDirOf(key.Agent, transcript); ok {
		b.observer.WatchConfig(lister, configDir)
		if tracer, ok := agents.Ability[agent.ForkTracer](key.Agent); ok {
			session.Ancestors = func() []model.SessionID { return tracer.Ancestors(configDir, key.ID) }
		}
	}
	b.panes.Observe(session, news.prompted)
}

func (b *bridge) refreshPanes(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, paneLookupTimeout)
	defer cancel()
	b.panes.Refresh(ctx)
}

func (b *bridge) serveLocation(w http.ResponseWriter, r *http.Request) error {
	b.refreshPanes(r.Context())
	row, err := b.rowIn(r)
	return respond(w, row, err)
}

func (b *bridge) servePreview(w http.ResponseWriter, r *http.Request, _ model.Operator) error {
	row, err := b.rowIn(r)
	if err != nil {
		return err
	}
	preview, err := b.panes.Preview(r.Context(), row.Key())
	return respond(w, preview, asConflict(err))
}

func (b *bridge) serveReply(w http.ResponseWriter, r *http.Request, _ model.Operator) error {
	var reply bridgeclient.Reply
	if _, err := readJSON(b, w, r, maxCommandBytes, &reply); err != nil {
		return err
	}
	row, err := b.rowIn(r)
	if err != nil {
		return err
	}
	if _, known := agents.Lookup(row.Agent); !known {
		return failure(bridgeclient.CodeConflict, "there is no telling whether %s is at its prompt", row.Agent)
	}
	atPrompt := func() error { return b.atPrompt(row.Key()) }
	if err := atPrompt(); err != nil {
		return err
	}
	return noContent(w, asConflict(b.panes.Paste(r.Context(), row.Key(), reply.Text, atPrompt)))
}

// atPrompt asks the agent's registry too, which knows of dialogs that fire no hook.
func (b *bridge) atPrompt(key model.SessionKey) error {
	listing, listed := b.observer.Listing(b.ownerOf(key))
	if listed && (listing.Session != key || (listing.Status != "" && listing.Status != model.StatusIdle)) {
		return failure(bridgeclient.CodeConflict, "the session is not at its prompt: the agent says that it is %s", cmp.Or(listing.Status, "elsewhere"))
	}
	return b.try(func(time.Time) error { return b.board.AtPrompt(key) })
}
