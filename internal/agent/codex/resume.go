package codex

import (
	"cmp"
	"encoding/json"
	"iter"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/jsonl"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

// maxIndexTail is how much of the index of names is read: some 30,000 of the latest.
const maxIndexTail = 4 << 20

// ResumeCommand implements [agent.Resumer].
func (Adapter) ResumeCommand(id model.SessionID) []string {
	return []string{"codex", "resume", string(id)}
}

// PastSessions implements [agent.PastLister]. It leaves out what Codex has archived or compressed.
func (a Adapter) PastSessions(getenv agent.Getenv) iter.Seq[model.PastSession] {
	dir := a.HookFile(getenv).Dir
	names := threadNames(dir)
	return agent.ReadPast(dir, "sessions/*/*/*/rollout-*.jsonl", func(rollout agent.Transcript) (model.PastSession, bool) {
		session, found := a.readPast(rollout)
		session.Topic = cmp.Or(names[session.ID], session.Topic)
		return session, found
	})
}

// readPast reads a rollout as far as its first prompt or reply.
func (a Adapter) readPast(rollout agent.Transcript) (session model.PastSession, found bool) {
	for line := range jsonl.Head(rollout, min(rollout.Size, agent.MaxHead)) {
		if !found {
			if session, found = a.readMeta(line); !found {
				break
			}
			continue
		}
		entry, _ := a.DecodeConversation(line, agent.Brief)
		for _, step := range entry.Steps {
			if step.Kind == model.ItemPrompt || step.Kind == model.ItemPlan || step.Kind == model.ItemReply {
				session.Topic = step.Text
				return session, true
			}
		}
	}
	return model.PastSession{}, false
}

// readMeta reads a rollout's first line, and reports whether it is a session's and not a subagent's.
func (a Adapter) readMeta(data []byte) (model.PastSession, bool) {
	var line struct {
		Type    string `json:"type"`
		Payload struct {
			ID  model.SessionID `json:"id"`
			Cwd string          `json:"cwd"`
			Git struct {
				Branch string `json:"branch"`
			} `json:"git"`
			// Source is a string, such as "cli", in a session's own rollout.
			Source struct {
				Subagent json.RawMessage `json:"subagent"`
			} `json:"source"`
		} `json:"payload"`
	}
	err := agent.DecodeObject(data, &line)
	meta := line.Payload
	session := model.PastSession{ID: meta.ID, Agent: a.Name(), Cwd: meta.Cwd, Branch: meta.Git.Branch}
	return session, err == nil && line.Type == "session_meta" && meta.Source.Subagent == nil
}

// threadNames returns the latest name of each thread that has been given one.
func threadNames(dir string) map[model.SessionID]string {
	file, info, err := safefile.Open(filepath.Join(dir, "session_index.jsonl"))
	if err != nil {
		return nil
	}
	defer file.Close()
	names := map[model.SessionID]string{}
	for line := range jsonl.Tail(file, info.Size(), maxIndexTail) {
		var entry struct {
			ID   model.SessionID `json:"id"`
			Name string          `json:"thread_name"`
		}
		if agent.DecodeObject(line, &entry) != nil {
			continue
		}
		if _, later := names[entry.ID]; !later {
			names[entry.ID] = entry.Name
		}
	}
	return names
}
