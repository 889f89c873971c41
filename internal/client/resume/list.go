// Package resume lists a machine's past sessions, and opens one again unless it is running.
package resume

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

const (
	// bridgeTimeout bounds the calls to the bridge for one list. The files take as long as they take.
	bridgeTimeout = 10 * time.Second
	// maxTopic is how many characters of a prompt are shown and searched.
	maxTopic = 300
)

// mintedID is the form of an id that the bridge gave a row, which no agent would know.
var mintedID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(q|guard-|mcp-|hook-)[a-z2-7]{10}$`) })

// Sessions are those of this machine.
type Sessions struct {
	Home   home.Home
	Client *bridgeclient.Client
	// Getenv says where the agents keep their files.
	Getenv agent.Getenv
}

// List returns the sessions that the agents' files or the bridge know of, newest first.
// nameOf returns the name that an operator gave a session, if any.
func (s Sessions) List(ctx context.Context, nameOf func(model.SessionKey) string) ([]model.PastSession, error) {
	rows, entries, err := s.askBridge(ctx)
	if err != nil {
		return nil, err
	}
	// Each source knows better than the one before it, except that only the bridge knows a title.
	known := merged{}
	for _, e := range slices.Backward(entries) {
		known.add(model.PastSession{ID: e.Session, Agent: e.Agent, Title: e.Title, Topic: e.Task, Cwd: e.Cwd, Branch: e.Branch, Active: e.Time})
	}
	for _, row := range rows {
		known.add(model.PastSession{ID: row.ID, Agent: row.Agent, Title: row.Title, Topic: row.Topic, Cwd: row.Cwd, Branch: row.Branch, Active: row.Heard})
	}
	if err := s.addFiles(ctx, known); err != nil {
		return nil, err
	}
	sessions, running := known.newestFirst(), s.running(rows, readOpened(s.Home))
	projects := projectNames{}
	for i := range sessions {
		past := &sessions[i]
		past.Title, past.Live = cmp.Or(nameOf(past.Key()), past.Title), running[past.Key()].Alive
		if past.Title == "" {
			past.Title = cmp.Or(projects.of(past.Cwd), string(past.Agent))
		}
	}
	return sessions, nil
}

// askBridge returns the rows, and the timeline unless the bridge is from before there was one.
func (s Sessions) askBridge(ctx context.Context) ([]model.Session, []model.TimelineEntry, error) {
	ctx, cancel := context.WithTimeout(ctx, bridgeTimeout)
	defer cancel()
	snapshot, err := s.Client.Snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	timeline, err := s.Client.Timeline(ctx, 0)
	if bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute) {
		err = nil
	}
	return snapshot.Sessions, timeline.Entries, err
}

func (s Sessions) addFiles(ctx context.Context, known merged) error {
	for _, adapter := range agents.All() {
		lister, lists := adapter.(agent.PastLister)
		if !lists {
			continue
		}
		// A copy of a transcript, as in a project that was moved, must not override the newer one.
		seen := map[model.SessionID]bool{}
		for session := range lister.PastSessions(s.Getenv) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if !seen[session.ID] {
				seen[session.ID] = true
				known.add(session)
			}
		}
	}
	return nil
}

// merged is what several sources say of each session.
type merged map[model.SessionKey]model.PastSession

func (m merged) add(s model.PastSession) {
	if _, err := commandLine(s.Key()); err != nil || mintedID().MatchString(string(s.ID)) {
		return
	}
	old := m[s.Key()]
	s.Title, s.Topic = cmp.Or(s.Title, old.Title), cmp.Or(oneLine(s.Topic), old.Topic)
	s.Cwd, s.Branch = cmp.Or(s.Cwd, old.Cwd), cmp.Or(s.Branch, old.Branch)
	if old.Active.After(s.Active) {
		s.Active = old.Active
	}
	m[s.Key()] = s
}

func (m merged) newestFirst() []model.PastSession {
	sessions := slices.AppendSeq(make([]model.PastSession, 0, len(m)), maps.Values(m))
	slices.SortFunc(sessions, func(a, b model.PastSession) int {
		return cmp.Or(b.Active.Compare(a.Active), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Agent, b.Agent))
	})
	return sessions
}

// projectNames remembers each folder's project, which many sessions share.
type projectNames map[string]string

func (p projectNames) of(folder string) string {
	if _, known := p[folder]; !known {
		p[folder] = workspace.Describe(folder).Project
	}
	return p[folder]
}

// oneLine shortens a prompt, and keeps none of the rest of it in memory.
func oneLine(text string) string {
	if model.IsEnvelope(text) {
		return ""
	}
	var line []rune
	for word := range strings.FieldsSeq(text) {
		if line = append(line, []rune(" "+word)...); len(line) > maxTopic+1 {
			return string(line[1:maxTopic]) + "…"
		}
	}
	return strings.TrimSpace(string(line))
}

// Find returns the one session that an id, the start of one or AGENT:ID names.
func Find(sessions []model.PastSession, name string) (model.PastSession, error) {
	var exact, prefixed []model.PastSession
	for _, s := range sessions {
		switch id, qualified := string(s.ID), s.Key().Qualified(); {
		case name == id || name == qualified:
			exact = append(exact, s)
		case strings.HasPrefix(id, name) || strings.HasPrefix(qualified, name) && len(name) > len(s.Agent)+1:
			prefixed = append(prefixed, s)
		}
	}
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(exact) > 1:
		return model.PastSession{}, fmt.Errorf("%d agents have a session %q; write it as AGENT:ID", len(exact), name)
	case len(prefixed) == 1:
		return prefixed[0], nil
	case len(prefixed) > 1:
		return model.PastSession{}, fmt.Errorf("%q begins the ids of %d sessions; give more of it", name, len(prefixed))
	default:
		return model.PastSession{}, fmt.Errorf("no past session has the id %q; 'agenttui resume' lists them", name)
	}
}
