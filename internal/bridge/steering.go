package bridge

import (
	"errors"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

var (
	errBeingEnded = errors.New("the session is being ended")
	errPaneShared = errors.New("the session's process hosts others too, and nothing tells which of them its pane shows")
)

// Steering interrupts and ends sessions.
type Steering struct {
	service *Service

	// The service's lock guards the rest. interrupts has each session's last.
	interrupts map[model.SessionKey]*interrupt
	endings    map[model.Process]*ending
	servers    servers
	// proxies has the agents whose ACP proxies are listening.
	proxies map[model.Process]proxyOrders
}

func newSteering(s *Service) *Steering {
	return &Steering{
		service: s, interrupts: map[model.SessionKey]*interrupt{}, endings: map[model.Process]*ending{},
		servers: newServers(), proxies: map[model.Process]proxyOrders{},
	}
}

// cannotLocked returns the reasons of [model.Cannot].
func (st *Steering) cannotLocked(row model.Session) (interrupt, end string) {
	s := st.service
	owner, alive := s.board.Owner(row.Key())
	p := s.owners.Lookup(owner.Process)
	switch {
	case !alive || p == nil:
		return "It has no running process", "It has no running process"
	case s.owners.IsShared(row.Key()):
		const shared = "It is open in more than one process, so do that in its pane"
		return shared, shared
	default:
		return st.whyNoInterruptLocked(row, p), st.whyNoEndLocked(row, p)
	}
}

// checkKeysLocked fails if what is typed in a session's pane could go to another session, or be left for the shell.
func (st *Steering) checkKeysLocked(key model.SessionKey) error {
	switch owner, _ := st.service.board.Owner(key); {
	case st.endings[owner.Process] != nil:
		return errBeingEnded
	case st.servers.hostsOthers(owner.Process, key):
		return errPaneShared
	default:
		return nil
	}
}

// changedLocked follows each step of the bridge.
func (st *Steering) changedLocked(news feed.Change, now time.Time) {
	for _, key := range news.Removed {
		delete(st.interrupts, key)
	}
	st.followServersLocked(news, now)
}

// logLocked adds to history how a session was steered. text is a message's, if it is about one.
func (st *Steering) logLocked(row model.Session, ending model.Ending, text string, now time.Time) model.RequestID {
	s := st.service
	record := model.Record{
		Time: now, Agent: row.Agent, Session: row.ID, Request: journal.MintRequestID(), Ending: ending,
		Summary: row.Summary, Title: row.Title, Project: row.Project, Cwd: row.Cwd, Branch: row.Branch,
	}
	content := model.Content{Kind: model.KindApproval, Tool: "Session", Subject: row.Summary}
	if text != "" {
		content, record.Summary = model.Content{Kind: model.KindApproval, Tool: "Message", Text: text}, "Message"
		if !model.IsEnvelope(text) {
			record.Summary = content.Summary()
		}
	}
	// Every record has content, which older dashboards ask for too.
	s.journal.StageDetail(model.Detail{ID: record.Request, Content: content})
	s.journal.StageRecord(record)
	news := feed.Change{Records: []model.Record{record}}
	s.feed.Publish(news)
	s.Timeline.changedLocked(news, now)
	return record.Request
}
