package claude

import (
	"bytes"
	"cmp"
	"iter"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/jsonl"
	"github.com/agenttui/agenttui/model"
)

// maxTail is how far back a title is looked for. Claude Code writes it again as a transcript grows.
const maxTail = 64 << 10

// ResumeCommand implements [agent.Resumer].
func (Adapter) ResumeCommand(id model.SessionID) []string {
	return []string{program, "--resume", string(id)}
}

// PastSessions implements [agent.PastLister].
func (a Adapter) PastSessions(getenv agent.Getenv) iter.Seq[model.PastSession] {
	return agent.ReadPast(a.ConfigDir(getenv), "projects/*/*"+transcriptExt, a.readPast)
}

func (a Adapter) readPast(transcript agent.Transcript) (model.PastSession, bool) {
	id := strings.TrimSuffix(filepath.Base(transcript.Path), transcriptExt)
	if strings.HasPrefix(id, "agent-") { // older versions keep a subagent's file beside its session's
		return model.PastSession{}, false
	}
	head, tail := readHead(transcript), readTail(transcript)
	// A session resumes only in the folder that its transcript is filed under. The lines follow its shell about.
	cwd := cmp.Or(head.cwd, tail.cwd)
	if projectName(tail.cwd) == filepath.Base(filepath.Dir(transcript.Path)) {
		cwd = tail.cwd
	}
	topic := cmp.Or(tail.name, head.name, tail.autoName, head.autoName, head.prompt, head.command, tail.prompt)
	session := model.PastSession{ID: model.SessionID(id), Agent: a.Name(), Topic: topic, Cwd: cwd}
	if branch := cmp.Or(tail.branch, head.branch); branch != "HEAD" { // which stands for no branch
		session.Branch = branch
	}
	return session, head.replied || head.prompt != "" || tail.replied || tail.prompt != ""
}

// outline is what some lines of a transcript say of their session. The first line to give a fact wins.
type outline struct {
	cwd, branch, name, autoName string
	// prompt has the person's own words, and command is what else began the work, such as a slash command.
	prompt, command string
	replied         bool
}

// readHead reads as far as the first reply.
func readHead(transcript agent.Transcript) (head outline) {
	for line := range jsonl.Head(transcript, min(transcript.Size, agent.MaxHead)) {
		if head.add(line); head.replied {
			break
		}
		if head.prompt != "" {
			continue
		}
		entry, _ := Adapter{}.DecodeConversation(line, agent.Brief)
		for _, step := range entry.Steps {
			if !entry.BySubagent && (step.Kind == model.ItemPrompt || step.Kind == model.ItemPlan) {
				head.command = step.Text
			}
		}
	}
	return head
}

// readTail decodes the last message, and before it only the lines that may name the session.
func readTail(transcript agent.Transcript) (tail outline) {
	for line := range jsonl.Tail(transcript, transcript.Size, maxTail) {
		if tail.cwd == "" || bytes.Contains(line, []byte(`-title"`)) || bytes.Contains(line, []byte(`"last-prompt"`)) {
			tail.add(line)
		}
	}
	return tail
}

func (o *outline) add(data []byte) {
	var line struct {
		transcriptLine
		Cwd    string `json:"cwd"`
		Branch string `json:"gitBranch"`
	}
	if agent.DecodeObject(data, &line) != nil || line.Sidechain {
		return
	}
	facts := line.facts()
	o.cwd, o.branch = cmp.Or(o.cwd, line.Cwd), cmp.Or(o.branch, line.Branch)
	o.name, o.autoName, o.prompt = cmp.Or(o.name, facts.Name), cmp.Or(o.autoName, facts.AutoName), cmp.Or(o.prompt, facts.LastPrompt)
	o.replied = o.replied || line.Type == "assistant" && line.Message.Model != syntheticModel
}
