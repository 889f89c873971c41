package bridge

import (
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// fileSink takes in what the agents' own files say.
type fileSink struct{ b *bridge }

func (s fileSink) Listed(process model.Process, listing agent.Listing) {
	info, err := proc.Read(process.PID)
	if err != nil || info.Process != process || checkNamedKey(listing.Session) != nil {
		return
	}
	// Old versions record no start, so the listing may be that of an earlier owner of the pid.
	if listing.Started == "" {
		if _, isAgent := s.b.nearestAgent(slices.Values([]proc.Info{info})); !isAgent {
			return
		}
	}
	id := s.b.describe(info)
	listing.Facts = withProject(listing.Facts)
	s.b.update(func(now time.Time) { s.b.listedLocked(s.b.adoptLocked(id), listing, now) })
}

func (b *bridge) listedLocked(p *agentProcess, listing agent.Listing, now time.Time) {
	key := listing.Session
	p.trace.worker = p.trace.worker || listing.Worker
	// A process that a session has left may go on listing it.
	if owner, alive := b.board.Owner(key); alive && owner.Process != p.process && (p.current == key || owner.Process.Start > p.process.Start) {
		return
	}
	if b.claimLocked(p, key, false, listing, now) != nil {
		return
	}
	if owner, _ := b.board.Owner(key); owner.Process != p.process {
		return
	}
	b.board.Observe(model.Event{
		Kind: model.EventStatus, Session: key, At: notAfter(listing.StatusAt, now),
		Status: listing.Status, Text: listing.WaitingFor, Facts: listing.Facts,
	}, now)
	b.board.SetAttach(key, listing.Attach, now)
	b.trackLocked(p, key, trace{headless: listing.Headless})
}

func (s fileSink) Transcribed(key model.SessionKey, events []model.Event) {
	session, _, isSubagents := strings.Cut(string(key.ID), subagentMark)
	key.ID = model.SessionID(session)
	s.b.update(func(now time.Time) {
		for _, event := range events {
			if isSubagents && event.Kind != model.EventToolEnd {
				continue
			}
			event.Session, event.At = key, notAfter(event.At, now)
			s.b.board.Observe(event, now)
		}
	})
}

// subagentMark joins a session's id to a subagent's, to name the subagent's
// transcript. No admitted id holds it.
const subagentMark = "\n"

// followSubagentLocked reads the transcript of a subagent that asks, as a No in the pane shows nowhere else.
func (b *bridge) followSubagentLocked(event model.Event) {
	observable, ok := agents.Ability[agent.SubagentFinder](event.Session.Agent)
	if !ok || event.Subagent.ID == "" {
		return
	}
	path := observable.SubagentTranscript(b.board.Facts(event.Session).Transcript, event.Subagent.ID)
	key := model.SessionKey{Agent: event.Session.Agent, ID: event.Session.ID + subagentMark + model.SessionID(event.Subagent.ID)}
	if followed := b.subagents[event.Session]; path != "" && len(followed) < model.MaxOpenRequests && !slices.Contains(followed, key) {
		b.subagents[event.Session] = append(followed, key)
		b.observer.Follow(key, observable, path)
	}
}

func (b *bridge) unfollowSubagentsLocked(session model.SessionKey) {
	for _, key := range b.subagents[session] {
		b.observer.Unfollow(key)
	}
	delete(b.subagents, session)
}

// notAfter stands now in for a time that is missing, or that would outrank all later events.
func notAfter(at, now time.Time) time.Time {
	if at.IsZero() || at.After(now) {
		return now
	}
	return at
}

func configDirOf(name model.Agent, transcript string) (agent.Lister, string, bool) {
	observable, ok := agents.Ability[agent.Lister](name)
	if !ok {
		return nil, "", false
	}
	configDir, ok := observable.ConfigDirOf(transcript)
	return observable, configDir, ok
}
