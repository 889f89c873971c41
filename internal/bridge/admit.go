package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

const (
	// The registry can lag a process's first event by about this much.
	secondLookWindow   = time.Second
	secondLookInterval = 100 * time.Millisecond
	maxSecondLooks     = 64
)

// admitted is what to do with a report, under the lock, once its session is known.
type admitted func(p *agentProcess, event model.Event, now time.Time) error

// admit runs accept if the report's session is the sender's own. If not, the
// sender is refused at once, and the report is looked at again in its absence.
func (b *bridge) admit(peer proc.Info, report bridgeclient.Report, accept admitted) error {
	if report.Child != 0 {
		report.Event = b.enrich(report.Event)
		return b.admitFromParent(peer, report, accept)
	}
	// This comes before any wait for a lock or a disk, which a hook may not sit out.
	chain := slices.Collect(proc.Ancestry(peer.PID))
	report.Event = b.enrich(report.Event)
	err := b.admitBelow(chain, report, accept)
	if !errors.As(err, new(*notOwnError)) {
		return err
	}
	if len(chain) == 0 || !proc.Alive(peer.Process) {
		return errSenderGone // a hook that gave up on a slow bridge is no intruder
	}
	refusal := describeRefusal(chain, report)
	select {
	case b.secondLooks <- struct{}{}:
		go b.lookAgain(chain, report, refusal)
	default:
		b.refuse(refusal, err)
	}
	return err
}

func (b *bridge) lookAgain(chain []proc.Info, report bridgeclient.Report, refusal model.Refusal) {
	defer func() { <-b.secondLooks }()
	if ask := report.Event.Ask; ask != nil {
		ask.Prompt = model.PromptOnly // its sender has been let go
	}
	var err error
	for range secondLookWindow / secondLookInterval {
		select {
		case <-time.After(secondLookInterval):
		case <-b.done:
			return
		}
		err = b.admitBelow(chain, report, b.takeEvent(report))
		if !errors.As(err, new(*notOwnError)) {
			return
		}
	}
	b.refuse(refusal, err)
}

func (b *bridge) admitBelow(chain []proc.Info, report bridgeclient.Report, accept admitted) error {
	id, found := b.nearestAgent(slices.Values(chain))
	if !found {
		return notOwn("the sender does not run under a known agent; start it with `agenttui run`, or add its name to agent_commands")
	}
	event := report.Event
	// The common case, a session that is seated here already, needs no registry.
	var listing agent.Listing
	if owner := b.ownerOf(event.Session); owner != id.process {
		listing, _ = b.observer.Listing(id.process)
	}
	return b.try(func(now time.Time) error {
		p := b.adoptLocked(id)
		p.trace.worker = p.trace.worker || report.Worker || listing.Worker
		// A process that a session has left may go on listing it, and only a prompt there calls it back.
		if p.current == event.Session && event.Kind != model.EventPrompt {
			listing = agent.Listing{}
		}
		if report.Route == model.RouteMCP {
			// The tool is told the id once, and it goes stale at /clear.
			event.Session.ID = cmp.Or(p.ownID(), listing.Session.ID, event.Session.ID, p.current.ID, model.SessionID("mcp-"+journal.MintID()))
		}
		if err := b.claimLocked(p, event.Session, p.traits.Starts(event.Kind), listing, now); err != nil {
			return err
		}
		return accept(p, event, now)
	})
}

func (p *agentProcess) ownID() model.SessionID {
	if _, retired := p.retired[p.current]; retired || p.provisional {
		return ""
	}
	return p.current.ID
}

func (b *bridge) ownerOf(key model.SessionKey) model.Process {
	b.mu.Lock()
	defer b.mu.Unlock()
	owner, _ := b.board.Owner(key)
	return owner.Process
}

// admitFromParent admits guard, which reads its child's session from the child itself.
func (b *bridge) admitFromParent(peer proc.Info, report bridgeclient.Report, accept admitted) error {
	child, err := b.childOf(peer, report.Child)
	if err != nil {
		return err
	}
	return b.try(func(now time.Time) error {
		p := b.adoptLocked(child)
		p.guard = peer.Process
		event := report.Event
		if event.Session.ID == "" && p.current.ID == "" {
			event.Session.ID = model.SessionID("guard-" + journal.MintID())
			if err := b.launchLocked(p, event.Session, false, now); err != nil {
				return err
			}
		}
		if event.Session.ID == "" {
			event.Session = p.current
			return accept(p, event, now)
		}
		// The child may be a launcher, with the agent beneath it.
		owner, alive := b.board.Owner(event.Session)
		if inner := b.processes[owner.Process]; alive && inner != nil && slices.Contains(inner.ancestors, p.process) {
			b.endSessionLocked(p, p.current, now)
			p.current, p.provisional = event.Session, false
			return accept(inner, event, now)
		}
		if err := b.claimLocked(p, event.Session, !p.retired[event.Session] || event.Kind == model.EventStart, agent.Listing{}, now); err != nil {
			return err
		}
		return accept(p, event, now)
	})
}

// childOf returns the peer's child, which may have only just exited.
func (b *bridge) childOf(peer proc.Info, pid int) (identity, error) {
	b.mu.Lock()
	for _, p := range b.processes {
		if p.guard == peer.Process && p.process.PID == pid {
			defer b.mu.Unlock()
			return p.identity, nil
		}
	}
	b.mu.Unlock()
	info, err := proc.Read(pid)
	if err != nil {
		return identity{}, fmt.Errorf("the agent has exited: %w", errStale)
	}
	if info.Parent != peer.PID {
		return identity{}, failure(bridgeclient.CodeUnknownSession, "pid %d is not a child of the sender", pid)
	}
	return b.describe(info), nil
}

// enrich adds what the file system says, before the lock is taken.
func (b *bridge) enrich(event model.Event) model.Event {
	event = event.WithinLimits()
	event.At = notAfter(event.At, b.Now())
	if observable, configDir, ok := configDirOf(event.Session.Agent, event.Facts.Transcript); ok {
		b.observer.WatchConfig(observable, configDir)
	}
	event.Facts = withProject(event.Facts)
	return event
}

func withProject(facts model.Facts) model.Facts {
	if facts.Cwd != "" {
		found := workspace.Describe(facts.Cwd)
		facts.Project, facts.Worktree, facts.Branch = found.Project, found.Worktree, cmp.Or(facts.Branch, found.Branch)
	}
	return facts
}

func describeRefusal(chain []proc.Info, report bridgeclient.Report) model.Refusal {
	// Naming our own hook, or the shell around it, would tell the person nothing.
	sender := chain[0]
	for _, info := range chain[1:] {
		if command := proc.Command(info.PID); len(command) < 2 || command[1] != "-c" {
			sender = info
			break
		}
	}
	refusal := model.Refusal{
		Claimed: report.Event.Session,
		Sender:  model.Owner{Process: sender.Process, Program: programName(sender)},
		Cwd:     cmp.Or(report.Event.Facts.Cwd, proc.Cwd(sender.PID)),
	}
	if ask := report.Event.Ask; ask != nil {
		refusal.Content, refusal.Payload = &ask.Content, ask.Payload
	} else {
		refusal.Payload, _ = json.Marshal(report.Event) // it came from JSON
	}
	return refusal
}

// refuse counts a report that was not admitted, and shows it in quarantine.
func (b *bridge) refuse(refusal model.Refusal, reason error) {
	refusal.Reason = reason.Error()
	b.update(func(now time.Time) {
		b.refused++
		b.board.Refuse(refusal, now)
		if refusal.Sender.Process.PID != 0 {
			b.watchExitLocked(refusal.Sender.Process)
		}
	})
}
