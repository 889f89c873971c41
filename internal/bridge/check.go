package bridge

import (
	"strings"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/model"
)

func checkReport(report bridgeclient.Report) error {
	event := report.Event
	can, known := sender.Of(report.Route)
	switch {
	case !known:
		return Refuse(bridgeclient.CodeBadRequest, "route must be hook, guard, acp or mcp, not %q", report.Route)
	case event.Kind == "" || (event.Kind == model.EventAsk && event.Ask == nil):
		return Refuse(bridgeclient.CodeBadRequest, "the report has no event, or an ask with no request")
	case can.NamesSession && report.Child == 0 && event.Session.ID == "":
		return Refuse(bridgeclient.CodeBadRequest, "the report names no session")
	default:
		return checkKey(event.Session)
	}
}

// checkAsk is for a report whose sender waits for an answer.
func checkAsk(report bridgeclient.Report) error {
	if !isAnswerable(report.Event) || report.Nonce == "" {
		return Refuse(bridgeclient.CodeBadRequest, "an ask needs a nonce, and a request that can be answered here")
	}
	if report.Resumes != "" && !journal.IsRequestID(report.Resumes) {
		return Refuse(bridgeclient.CodeBadRequest, "resumes is not a request id")
	}
	return nil
}

func isAnswerable(event model.Event) bool {
	return event.Ask != nil && event.Ask.Prompt != model.PromptOnly
}

// checkKey keeps out what could not be typed, or be part of a route.
func checkKey(key model.SessionKey) error {
	if key.Agent == "" {
		return Refuse(bridgeclient.CodeBadRequest, "no agent is named")
	}
	for _, name := range []string{string(key.Agent), string(key.ID)} {
		if len(name) > model.MaxSessionIDLength {
			return Refuse(bridgeclient.CodeBadRequest, "a session id or agent name is over the limit of %d bytes", model.MaxSessionIDLength)
		}
		if name != model.Line(name) || name == "." || name == ".." || strings.HasPrefix(name, "{") {
			return Refuse(bridgeclient.CodeBadRequest, "%q cannot be a session id or agent name", name)
		}
	}
	return nil
}

func checkNamedKey(key model.SessionKey) error {
	if key.ID == "" {
		return Refuse(bridgeclient.CodeBadRequest, "no session is named")
	}
	return checkKey(key)
}
