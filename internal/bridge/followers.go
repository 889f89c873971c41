package bridge

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/alert"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/observe"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// subagentMark joins a session's id to a subagent's, to name the subagent's transcript. No admitted id contains it.
const subagentMark = "\n"

// followers are the parts that follow sessions on goroutines of their own: in
// the agents' files, in tmux, and for alerts. Telling them of a change never waits.
type followers struct {
	service  *Service
	observer *observe.Observer
	panes    *pane.Tracker
	alerts   *alert.Alerter

	// The service's lock guards the rest. subagents are the transcripts followed for a session besides its own.
	subagents map[model.SessionKey][]model.SessionKey
	// entrypoints last as long as their rows, which can outlive their processes.
	entrypoints map[model.SessionKey]string
	statusDelay *statusDelay
}

func newFollowers(s *Service, observer *observe.Observer, settings config.Config, savedBindings []byte) *followers {
	f := &followers{
		service: s, observer: observer, statusDelay: newStatusDelay(s.board, s.Rules.book, s.update),
		subagents: map[model.SessionKey][]model.SessionKey{}, entrypoints: map[model.SessionKey]string{},
	}
	f.panes = pane.NewTracker(pane.Options{
		Saved: savedBindings,
		Save:  func(bindings []byte) { s.update(func(time.Time) { s.journal.StageBindings(bindings) }) },
		Placed: func(key model.SessionKey, where *model.Pane, detached bool) {
			s.update(func(now time.Time) { s.board.Place(key, where, detached, now) })
		},
		Visited: func(key model.SessionKey) {
			// tmux says that a client went there, not who sent it.
			s.update(func(now time.Time) { _ = s.board.Visit(key, model.Operator{Actor: model.ActorBridge}, now) })
		},
		Identify: s.recognizer.ByName,
		Log:      s.log,
	})
	f.alerts = alert.New(settings, alert.Options{
		Presence: func(ctx context.Context, key model.SessionKey) (until, lastKey time.Time) {
			presence := f.panes.Presence(ctx, key)
			return presence.Until, presence.LastKey
		},
		LastKey: f.panes.LastKey,
		Status: func(key model.SessionKey) model.Status {
			if listing, listed := observer.Listing(s.ownerOf(key)); listed && listing.Session == key {
				return listing.Status
			}
			return ""
		},
		Page:    s.audience.PageURL,
		Publish: func(raised model.Alert) { s.feed.Publish(feed.Change{Alert: &raised}) },
		Log:     s.log,
	})
	return f
}

func (f *followers) close() {
	f.alerts.Close()
	f.observer.Close()
	f.panes.Close()
}

// watchRegistries looks for sessions in each agent's usual folder.
func (f *followers) watchRegistries(getenv agent.Getenv) {
	for _, adapter := range agents.All() {
		if lister, ok := adapter.(agent.Lister); ok {
			f.observer.WatchConfig(lister, lister.ConfigDir(getenv))
		}
	}
}

// follow has a session placed on its pane, and its transcript and registry read.
func (f *followers) follow(session pane.Session, p *identity.Process, transcript string, prompted bool) {
	key := session.Key
	if decoder, ok := agents.Ability[agent.TranscriptDecoder](key.Agent); ok && transcript != "" {
		f.observer.Follow(key, decoder, transcript)
	}
	if lister, configDir, ok := configDirOf[agent.Lister](key.Agent, transcript); ok {
		f.observer.WatchConfig(lister, configDir)
	}
	if tracer, configDir, ok := configDirOf[agent.ForkTracer](key.Agent, transcript); ok {
		session.Ancestors = func() []model.SessionID { return tracer.Ancestors(configDir, key.ID) }
	}
	f.panes.Observe(session, prompted)
	f.entrypoints[key] = p.Entrypoint
	f.alerts.SetLead(key, p.Traits.Lead)
	if prompted {
		f.alerts.Prompted(key)
	}
}

// followSubagent reads the transcript of a subagent that asks, as a No in the pane shows nowhere else.
func (f *followers) followSubagent(ask model.Event, transcript string) {
	finder, ok := agents.Ability[agent.SubagentFinder](ask.Session.Agent)
	if !ok || ask.Subagent.ID == "" {
		return
	}
	path := finder.SubagentTranscript(transcript, ask.Subagent.ID)
	key := model.SessionKey{Agent: ask.Session.Agent, ID: ask.Session.ID + subagentMark + model.SessionID(ask.Subagent.ID)}
	if followed := f.subagents[ask.Session]; path != "" && len(followed) < model.MaxOpenRequests && !slices.Contains(followed, key) {
		f.subagents[ask.Session] = append(followed, key)
		f.observer.Follow(key, finder, path)
	}
}

// sessionChanged passes on what has become of a session. listed says that it has a row, and alive that its process runs it.
func (f *followers) sessionChanged(key model.SessionKey, row model.Session, listed, alive bool) {
	if !alive {
		f.observer.Unfollow(key)
		f.panes.Forget(key)
	}
	if row.Section != model.SectionAttention && row.Section != model.SectionWorking {
		for _, subagent := range f.subagents[key] {
			f.observer.Unfollow(subagent)
		}
		delete(f.subagents, key)
	}
	if !listed {
		f.alerts.Forget(key)
		delete(f.entrypoints, key)
		return
	}
	f.alerts.Observe(row)
	hidesPrompt := slices.ContainsFunc(row.Requests, func(r model.Request) bool { return r.Hidden })
	f.panes.Await(key, pane.Visit{Wanted: row.State == model.StateDone || hidesPrompt, Urgent: hidesPrompt})
}

// addFileFacts bounds an event, and adds its project and branch. It is called before the service's lock is taken.
func (f *followers) addFileFacts(event model.Event, now time.Time) model.Event {
	event = event.WithinLimits()
	event.At, event.Facts = notAfter(event.At, now), withProject(event.Facts)
	f.service.mutes.FollowLinks(event.Facts.Cwd)
	if lister, configDir, ok := configDirOf[agent.Lister](event.Session.Agent, event.Facts.Transcript); ok {
		f.observer.WatchConfig(lister, configDir)
	}
	return event
}

// findListing returns the process of a chain that a registry lists with this
// session. It reads files, so it is called before the service's lock is taken.
func (f *followers) findListing(chain []model.Process, key model.SessionKey) (proc.Info, agent.Listing) {
	for _, process := range chain {
		if listing, ok := f.observer.Listing(process); ok && listing.Session == key && listing.Started != "" && !listing.NoSession && listing.ParkedJob == "" {
			if info, err := proc.Read(process.PID); err == nil && info.Process == process {
				return info, listing
			}
		}
	}
	return proc.Info{}, agent.Listing{}
}

// configDirOf returns an agent's ability, and the agent's folder that a transcript lies in.
func configDirOf[T agent.ConfigFinder](name model.Agent, transcript string) (able T, configDir string, ok bool) {
	if able, ok = agents.Ability[T](name); ok {
		configDir, ok = able.ConfigDirOf(transcript)
	}
	return able, configDir, ok
}

func withProject(facts model.Facts) model.Facts {
	if facts.Cwd != "" {
		found := workspace.Describe(facts.Cwd)
		facts.Project, facts.Worktree, facts.Branch = found.Project, found.Worktree, cmp.Or(facts.Branch, found.Branch)
	}
	return facts
}

// notAfter puts now in the place of a time that is missing, or that would make all later events look late.
func notAfter(at, now time.Time) time.Time {
	if at.IsZero() || at.After(now) {
		return now
	}
	return at
}

// followLocked has a live session's pane looked for, and its files read. prompted says that the user has just typed to it.
func (f *followers) followLocked(p *identity.Process, key model.SessionKey, prompted bool) {
	s := f.service
	f.observer.NoteProcess(p.Process, key)
	if row, listed := s.board.Row(key); listed && !s.owners.IsBeside(p, key) {
		shown := s.owners.TerminalOf(p)
		// A prompt can come from a timer or a phone, so what shows the person at the desk is that the terminal
		// gave keys. In a pane the bridge types messages too, and only tmux knows whose keys they were.
		if prompted && row.Pane == nil {
			f.alerts.SawKey(shown.Terminal.LastRead())
		}
		where := pane.Session{
			Key: key, Process: shown.Process, Claim: shown.Pane, Worker: shown.Worker,
			Headless: shown.Headless || shown.Traits.Headless, Nested: !shown.Worker && s.owners.IsNested(shown),
		}
		f.follow(where, p, s.board.Facts(key).Transcript, prompted)
	}
}

func (f *followers) refollowLocked(p *identity.Process, key model.SessionKey) {
	f.followLocked(p, key, false)
}

// followJobLocked places a job, if there is one, again: a terminal has parked in it, or has left it.
func (f *followers) followJobLocked(job *identity.Process) {
	if job == nil {
		return
	}
	if owner, alive := f.service.board.Owner(job.Current); alive && owner.Process == job.Process {
		f.refollowLocked(job, job.Current)
	}
}

func (f *followers) refreshPanes(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, paneLookupTimeout)
	defer cancel()
	f.panes.Refresh(ctx)
}
