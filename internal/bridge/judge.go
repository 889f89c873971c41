package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

// setting is all that a request's verdict depends on, besides its content, the disk and the rules.
type setting struct {
	id      model.RequestID
	session model.SessionKey
	// Another sender of the same call may name its folder, and the session may move.
	sessionCwd, callCwd string
	// summary can say more than the content of a permission prompt does.
	summary string
}

func (s *Service) settingLocked(id model.RequestID) (where setting, open bool) {
	key, open := s.board.SessionOf(id)
	request, _ := s.board.Request(id)
	return setting{id: id, session: key, sessionCwd: s.board.Facts(key).Cwd, callCwd: request.Cwd, summary: request.Summary}, open
}

// judge returns what the rules make of an open request now, with its content changed
// by edit unless that is nil. It changes nothing, and is called with no lock held.
func (s *Service) judge(id model.RequestID, edit func(*model.Content)) (model.Verdict, error) {
	var where setting
	var open bool
	if err := s.try(func(time.Time) error { where, open = s.settingLocked(id); return nil }); err != nil {
		return model.Verdict{}, err
	}
	if !open {
		return model.Verdict{}, endedError(s.journal.Record(id))
	}
	detail, err := s.journal.Detail(id)
	if err != nil {
		return model.Verdict{}, err
	}
	if edit != nil {
		edit(&detail.Content)
	}
	return s.verdictOn(where.place(detail.Content)), nil
}

// placedCall is a request's content, in the folder where it would run.
type placedCall struct {
	setting
	content model.Content
}

func (where setting) place(content model.Content) placedCall {
	content.Cwd = where.callCwd
	return placedCall{setting: where, content: content}
}

// verdictOn reads the disk.
func (s *Service) verdictOn(call placedCall) model.Verdict {
	analysed := policy.Analyse(call.content, s.env(call.sessionCwd))
	_, set := s.rulesInForce()
	return set.Judge(analysed, review.Asker(call.session, s.clock()))
}

// reviewOf reads the disk.
func (s *Service) reviewOf(call placedCall, verdict model.Verdict) (shown review.Review) {
	if call.content.File != nil {
		shown = review.Of(call.content, s.env(call.sessionCwd))
	}
	shown.Warnings = verdict.Warnings
	return shown
}

// digest is [model.Request.Digest].
func (call placedCall) digest() string {
	content := call.content
	if content.Kind != model.KindApproval {
		return ""
	}
	// A subject can be all that tells two calls apart, but one that names a file is worded for its folder.
	subject := content.Subject
	if content.File != nil || len(content.Paths) > 0 {
		subject = ""
	}
	if call.summary != content.Summary() {
		subject = call.summary
	}
	if content.Command != "" {
		content.Fields = slices.DeleteFunc(slices.Clone(content.Fields), func(field model.Field) bool {
			return field.Label == "timeout" || field.Label == "timeout_ms"
		})
	}
	return digestOf(actionOf(content), subject)
}

// finding is what comes of judging a request.
type finding struct {
	warnings model.Warnings
	digest   string
	// decision has no outcome unless a rule allows or denies the request. kept is then what History is to show with it.
	decision model.Ending
	kept     review.Review
}

// examine judges a request, whose content it reads from the journal unless that is given.
func (s *Service) examine(where setting, content *model.Content) (found finding, err error) {
	// An agent writes the text that is parsed here, and one request must not take the bridge down.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its analysis failed: %v", cause)
		}
	}()
	if content == nil {
		detail, err := s.journal.Detail(where.id)
		if err != nil {
			return finding{}, err
		}
		content = &detail.Content
	}
	call := where.place(*content)
	verdict := s.verdictOn(call)
	found = finding{warnings: model.NewWarnings(verdict.Warnings...), digest: call.digest(), decision: decisionOf(verdict)}
	if found.decision.Outcome != "" {
		found.kept = s.reviewOf(call, verdict)
	}
	return found, nil
}

func decisionOf(verdict model.Verdict) model.Ending {
	decision := model.Ending{Actor: model.ActorRule, Rule: verdict.Rule()}
	switch verdict.Action {
	case model.RuleAllow:
		decision.Outcome = model.Approved
	case model.RuleDeny:
		decision.Outcome = model.Denied
	default:
		return model.Ending{}
	}
	for _, rule := range verdict.Rules {
		if decision.RuleIDs = append(decision.RuleIDs, rule.ID()); decision.Outcome == model.Denied {
			decision.Reason = cmp.Or(decision.Reason, rule.Reason)
		}
	}
	return decision
}
