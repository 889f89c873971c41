package acp

import (
	"bytes"
	"encoding/json"

	"github.com/agenttui/agenttui/model"
)

const (
	// These leave room in a report for a payload in base64 beside its content.
	maxPayloadBytes = model.MaxReportBytes / 3
	maxCallBytes    = model.MaxReportBytes / 2
)

// The kinds of option that can be selected from here. None of ours means reject_always.
const (
	allowOnce   = "allow_once"
	allowAlways = "allow_always"
	rejectOnce  = "reject_once"
)

type option struct {
	OptionID   string
	Name, Kind string
}

// Permission is a [RequestPermission]. It keeps none of its line.
type Permission struct {
	id      ID
	call    ToolCall
	options map[string][]option
	payload []byte
}

// Permission returns the request, which is about call: [Message.Call] merged over what was said of that before.
func (m *Message) Permission(call ToolCall) Permission {
	p := Permission{id: m.ID, call: call, options: map[string][]option{}}
	for _, offered := range decoded[struct{ Options []option }](m.params).Options {
		p.options[offered.Kind] = append(p.options[offered.Kind], offered)
	}
	if len(m.line) <= maxPayloadBytes {
		p.payload = bytes.Clone(bytes.TrimSpace(m.line))
	}
	return p
}

// IsAnswerable reports whether a plain approval has one meaning. With no
// way to allow just once, or with several, it would choose for the user.
func (p Permission) IsAnswerable() bool { return len(p.options[allowOnce]) == 1 }

// IsOutdatedBy reports whether an update changes what the request is for.
func (p Permission) IsOutdatedBy(update ToolCall) bool {
	return update.ID != "" && update.ID == p.call.ID && update.Result() == "" && p.call.contradicts(update)
}

// Ask returns the event that opens the request, for a session that works in cwd.
func (p Permission) Ask(cwd string) model.Event {
	ask := &model.Ask{Content: model.Content{Tool: p.call.tool()}, Prompt: model.PromptOversize, Payload: p.payload}
	if p.call.Size() <= maxCallBytes {
		ask.Content, ask.Prompt = p.call.describe(cwd), model.PromptShown
	}
	ask.Content.CanStop = true
	// An answer selects one option, while an approval can go with several grants.
	if always := p.options[allowAlways]; len(always) == 1 {
		ask.Content.Grants = []model.Grant{{
			Allows: model.Line(always[0].Name), Stored: "by the agent, which does not say where", ChangesMode: p.call.kind == "switch_mode",
		}}
	}
	return model.Event{Kind: model.EventAsk, Call: model.Call{ID: p.call.ID, Summary: ask.Content.Summary()}, Ask: ask}
}

// Answer returns the response for a decision on a request that [Permission.IsAnswerable]. Agents
// tell the model that the user chose a reject option, so any other denial is an error that says whose it is.
func (p Permission) Answer(decision model.Ending) []byte {
	var kind string
	switch {
	case decision.Outcome == model.Approved && len(decision.Grants) > 0:
		kind = allowAlways
	case decision.Outcome == model.Approved:
		kind = allowOnce
	case decision.Actor == model.ActorUser:
		kind = rejectOnce
	}
	if options := p.options[kind]; kind != "" && len(options) == 1 { // among several, we would choose for the user
		return p.id.respond(outcome{Outcome: "selected", OptionID: &options[0].OptionID})
	}
	return p.id.Failure(decision.DenialMessage())
}

// Act says what the editor did, by its response.
func (p Permission) Act(response *Message) model.HostAct {
	answer := decoded[permissionResult](response.result).Outcome
	if answer.Outcome == "cancelled" {
		return model.HostInterrupted
	}
	for kind, act := range map[string]model.HostAct{
		allowOnce: model.HostAllowed, allowAlways: model.HostAllowed, rejectOnce: model.HostDenied, "reject_always": model.HostDenied,
	} {
		for _, offered := range p.options[kind] {
			if answer.OptionID != nil && offered.OptionID == *answer.OptionID {
				return act
			}
		}
	}
	return model.HostFailed
}

// MayAnswerPermission reports whether a response has the form of one to a permission request, or to one that was cancelled.
func (m *Message) MayAnswerPermission() bool {
	return decoded[permissionResult](m.result).Outcome.Outcome != "" || decoded[rpcError](m.failure).Code == codeCancelled
}

// Interrupted returns the response for a request whose turn was interrupted from
// here. Agents take "cancelled" for the user's doing, so nobody else's interrupt is that.
func (p Permission) Interrupted(by model.Actor) []byte {
	if by == model.ActorUser {
		return p.id.respond(outcome{Outcome: "cancelled"})
	}
	return encode(outgoing{ID: json.RawMessage(p.id), Error: &rpcError{codeCancelled, "The turn was interrupted by a script through agenttui."}})
}
