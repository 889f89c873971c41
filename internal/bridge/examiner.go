package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/bridge/rulebook"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// requestFacts are what the board knows of an open request that its verdict depends on.
type requestFacts struct {
	id      model.RequestID
	session model.SessionKey
	// Another sender of the same call may name its folder, and the session may move.
	sessionCwd, callCwd string
	// summary can say more than the content of a permission prompt does.
	summary string
}

// factsOf needs the service's lock.
func factsOf(board *model.Board, id model.RequestID) (facts requestFacts, open bool) {
	key, open := board.SessionOf(id)
	request, _ := board.Request(id)
	return requestFacts{id: id, session: key, sessionCwd: board.Facts(key).Cwd, callCwd: request.Cwd, summary: request.Summary}, open
}

// openCall is an open request with its content, in the folder where it would run.
type openCall struct {
	requestFacts
	content model.Content
}

func (f requestFacts) with(content model.Content) openCall {
	content.Cwd = f.callCwd
	return openCall{requestFacts: f, content: content}
}

// examiner works out what the rules make of a request. It changes nothing, and
// reads the journal and the disk, so it is used with no lock held.
type examiner struct {
	journal *journal.Journal
	book    *rulebook.Book
	// env is the disk as a session in this folder sees it.
	env   func(sessionCwd string) policy.Env
	clock func() time.Time
}

func (x *examiner) read(facts requestFacts) (openCall, error) {
	detail, err := x.journal.Detail(facts.id)
	return facts.with(detail.Content), err
}

func (x *examiner) analyse(call openCall) policy.Call {
	return policy.Analyse(call.content, x.env(call.sessionCwd))
}

// verdict also returns the rules that it went by.
func (x *examiner) verdict(call openCall) (verdict model.Verdict, set *rules.Set, err error) {
	defer recoverAnalysis(&err)
	analysed := x.analyse(call)
	_, set = x.book.InForce()
	return set.Judge(analysed, review.Asker(call.session, x.clock())), set, nil
}

// review returns what to show beside a request's content.
func (x *examiner) review(call openCall) review.Review {
	verdict, _, err := x.verdict(call)
	var shown review.Review
	if err == nil {
		shown, err = x.reviewWith(call, verdict)
	}
	if err != nil {
		return review.Review{Warnings: []string{uncheckedWarning}}
	}
	return shown
}

func (x *examiner) reviewWith(call openCall, verdict model.Verdict) (shown review.Review, err error) {
	defer recoverAnalysis(&err)
	if call.content.File != nil {
		shown.Diff, shown.DiffNote = review.Diff(call.content, x.env(call.sessionCwd))
	}
	shown.Warnings = verdict.Warnings
	return shown, nil
}

// uncheckedWarning stands in for the warnings of a request whose analysis failed.
const uncheckedWarning = "agenttui could not check this request for warnings"

// recoverAnalysis must be deferred. An agent writes the text that is parsed, and one
// request must neither take the bridge down nor become impossible to answer.
func recoverAnalysis(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("its analysis failed: %v", cause)
	}
}

// digest is [model.Request.Digest].
func (call openCall) digest() string {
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

// examResult is what comes of examining a request.
type examResult struct {
	warnings model.Warnings
	digest   string
	// decision has no outcome unless a rule allows or denies the request. forHistory is then what to keep with it.
	decision   model.Ending
	forHistory review.Review
	// set is the rules that it went by, and matched are those behind the verdict.
	set     *rules.Set
	matched []model.Rule
}

// examine reads the request's content from the journal unless that is given.
func (x *examiner) examine(facts requestFacts, content *model.Content) (result examResult, err error) {
	var call openCall
	if content != nil {
		call = facts.with(*content)
	} else if call, err = x.read(facts); err != nil {
		return examResult{}, err
	}
	verdict, set, err := x.verdict(call)
	if err != nil {
		return examResult{}, err
	}
	result = examResult{warnings: model.NewWarnings(verdict.Warnings...), digest: call.digest(), decision: decisionOf(verdict), set: set, matched: verdict.Rules}
	if result.decision.Outcome != "" {
		result.forHistory, err = x.reviewWith(call, verdict)
	}
	return result, err
}

// isOutdated reports whether the rules have changed since a result, or one behind it has run out. It may be called under a lock.
func (x *examiner) isOutdated(result examResult, now time.Time) bool {
	_, set := x.book.InForce()
	return set != result.set || slices.ContainsFunc(result.matched, func(rule model.Rule) bool { return !rule.Until.IsZero() && !now.Before(rule.Until) })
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
