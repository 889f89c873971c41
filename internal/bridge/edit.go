package bridge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

// judgedEdit is an edit to an open request, and what the rules make of it.
type judgedEdit struct {
	verdict model.Verdict
	changed bool
}

// refusal names the deny rules that match the edit, with their reasons, or is empty.
func (j judgedEdit) refusal() string {
	if !j.changed || j.verdict.Action != model.RuleDeny {
		return ""
	}
	parts := []string{`the edited command matches your rule "` + j.verdict.Rule() + `"`}
	for _, rule := range j.verdict.Rules {
		if rule.Reason != "" {
			parts = append(parts, rule.Reason)
		}
	}
	return model.Line(strings.Join(parts, ": "))
}

// Preview judges an edit, and decides nothing.
func (e *Edits) Preview(ctx context.Context, prefix model.RequestID, edit bridgeclient.Edit) (bridgeclient.EditPreview, error) {
	id, _, err := e.service.Requests.find(ctx, prefix)
	if err != nil {
		return bridgeclient.EditPreview{}, err
	}
	judged, err := e.judge(id, edit.Command)
	if err != nil {
		return bridgeclient.EditPreview{}, err
	}
	preview := bridgeclient.EditPreview{Verdict: judged.verdict, Refusal: judged.refusal()}
	e.service.update(func(time.Time) { preview.NoEdit = e.whyNoEditLocked(id) })
	return preview, nil
}

// Approve approves a request with an edited command, as the operator's decision.
func (e *Edits) Approve(ctx context.Context, prefix model.RequestID, edit bridgeclient.Edit, by model.Operator) (bridgeclient.EditResult, error) {
	s := e.service
	id, err := s.Requests.findToAnswer(ctx, prefix)
	if err != nil {
		return bridgeclient.EditResult{}, err
	}
	judged, err := e.judge(id, edit.Command)
	if err != nil {
		return bridgeclient.EditResult{}, err
	}
	record, err := s.Requests.endRequest(id, func(now time.Time) (model.Record, error) {
		if !judged.changed {
			return s.board.Answer(id, model.Answer{Outcome: model.Approved}, by, now)
		}
		if err := e.checkLocked(id, judged); err != nil {
			return model.Record{}, err
		}
		return s.board.Decide(id, model.Ending{Outcome: model.Approved, EditedCommand: edit.Command}.By(by), now)
	})
	return bridgeclient.EditResult{Record: record, Warnings: judged.verdict.Warnings}, err
}

func (e *Edits) judge(id model.RequestID, command string) (judgedEdit, error) {
	switch {
	case strings.TrimSpace(command) == "":
		return judgedEdit{}, Refuse(bridgeclient.CodeBadRequest, "the edited command is empty")
	case strings.ContainsRune(command, 0):
		return judgedEdit{}, Refuse(bridgeclient.CodeBadRequest, "the edited command has a NUL character, which no shell takes")
	}
	judge := e.service.Requests.judge
	facts, open, err := judge.facts(id)
	if err != nil {
		return judgedEdit{}, err
	}
	if !open {
		return judgedEdit{}, endedError(e.service.journal.Record(id))
	}
	call, err := judge.examiner.read(facts)
	if err != nil {
		return judgedEdit{}, err
	}
	original := call.content.Command
	if original == "" {
		return judgedEdit{}, Refuse(bridgeclient.CodeConflict, "request %s has no command to edit", id)
	}
	call.content.Command = command
	verdict, _, err := judge.examiner.verdict(call)
	if err != nil {
		return judgedEdit{}, fmt.Errorf("check the edited command: %w", err)
	}
	return judgedEdit{verdict: verdict, changed: command != original}, nil
}

func (e *Edits) checkLocked(id model.RequestID, judged judgedEdit) error {
	if refusal := judged.refusal(); refusal != "" {
		return Refuse(bridgeclient.CodeConflict, "%s", refusal)
	}
	if why := e.whyNoEditLocked(id); why != "" {
		return Refuse(bridgeclient.CodeNoEdit, "%s", why)
	}
	return nil
}

// whyNoEditLocked says why an edit would not reach the agent. It does if a
// sender waits now, and each that does has said that it applies one.
func (e *Edits) whyNoEditLocked(id model.RequestID) string {
	key, _ := e.service.board.SessionOf(id)
	var able, unable int
	if h := e.service.Requests.holds[id]; h != nil {
		for token, connections := range h.connections {
			switch {
			case connections == 0:
			case e.takers[token] > 0:
				able++
			default:
				unable++
			}
		}
	}
	_, agentTakes := agents.Ability[agent.EditTaker](key.Agent)
	switch {
	case able > 0 && unable == 0:
		return ""
	case !agentTakes:
		return fmt.Sprintf("%s takes no edit to a command", key.Agent)
	case unable > 0:
		return "this request came through a program that takes no edit, such as an older agenttui"
	default:
		return "no program that takes an edit is waiting for this request"
	}
}
