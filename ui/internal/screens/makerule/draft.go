package makerule

import (
	"cmp"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// option is one value of a setting, and its name on screen.
type option[T any] struct {
	name  string
	value T
}

// setting is a choice among a few values, which one key goes round.
type setting[T any] struct {
	options []option[T]
	at      int
}

func (s *setting[T]) add(name string, value T) { s.options = append(s.options, option[T]{name, value}) }
func (s *setting[T]) next()                    { s.at = (s.at + 1) % len(s.options) }
func (s *setting[T]) value() T                 { return s.options[s.at].value }

func (s *setting[T]) names() (names []string, at int) {
	for _, o := range s.options {
		names = append(names, o.name)
	}
	return names, s.at
}

// noRule stands in for the action that a barred request cannot have.
const noRule model.RuleAction = ""

// scope is where a rule applies.
type scope struct {
	in      string
	agent   model.Agent
	session model.SessionID
}

// ending returns when a rule ends if it is chosen now, or zero for never. skew is that of the rule's machine.
type ending func(now time.Time, skew time.Duration) time.Time

// draft is all that the person has chosen so far.
type draft struct {
	// forms go from narrow to wide, and form is the chosen one.
	forms [][]model.Rule
	form  int

	action setting[model.RuleAction]
	scope  setting[scope]
	length setting[ending]
	// until is fixed as the length is chosen, so that what is saved is what was shown.
	until  time.Time
	reason string

	// barred says why no allow rule can cover the request.
	barred   string
	replaces *model.ListedRule
}

func fromOffer(offer offered, session model.SessionKey) *draft {
	d := &draft{forms: offer.Forms, form: max(min(offer.Usual, len(offer.Forms)-1), 0), barred: offer.Barred}
	d.addActions(model.RuleAllow)
	d.addLengths()
	if offer.Project != "" {
		d.scope.add("this project", scope{in: offer.Project})
	}
	if offer.scattered {
		d.scope.at = len(d.scope.options)
	}
	d.scope.add("everywhere", scope{})
	d.scope.add("this agent", scope{agent: session.Agent})
	d.scope.add("this session", scope{agent: session.Agent, session: session.ID})
	if offer.Project == "" && !offer.scattered {
		d.scope.at = len(d.scope.options) - 1 // two keys on one request must not make a rule for everywhere
	}
	return d
}

func fromRule(rule model.Rule) *draft {
	d := &draft{until: rule.Until, reason: rule.Reason}
	d.addActions(rule.Action)
	if !rule.Until.IsZero() {
		d.length.add("as it is", func(time.Time, time.Duration) time.Time { return rule.Until })
	}
	d.addLengths()
	if own := (scope{rule.In, rule.Agent, rule.Session}); own != (scope{}) {
		d.scope.add(model.Rule{In: own.in, Agent: own.agent, Session: own.session}.Scope(), own)
	}
	d.scope.add("everywhere", scope{})
	rule.Agent = ""
	d.forms = [][]model.Rule{{rule}}
	return d
}

func (d *draft) addActions(chosen model.RuleAction) {
	for _, action := range []model.RuleAction{model.RuleAllow, model.RuleAsk, model.RuleDeny} {
		if action == model.RuleAllow && d.barred != "" {
			// The two keys that usually allow must not save an ask rule, which beats every allow rule.
			d.action.add("no rule", noRule)
			continue
		}
		if action == chosen {
			d.action.at = len(d.action.options)
		}
		d.action.add(string(action), action)
	}
}

func (d *draft) addLengths() {
	d.length.add("always", func(time.Time, time.Duration) time.Time { return time.Time{} })
	d.length.add("an hour", func(now time.Time, skew time.Duration) time.Time {
		return now.Add(time.Hour - skew).Round(time.Minute)
	})
	d.length.add("today", func(now time.Time, skew time.Duration) time.Time {
		year, month, day := now.Date()
		return time.Date(year, month, day+1, 0, 0, 0, 0, now.Location()).Add(-skew).Round(time.Minute)
	})
}

// change returns what saving a form would do.
func (d *draft) change(form int) model.RuleChange {
	var change model.RuleChange
	if d.replaces != nil {
		change.Remove = []model.RuleID{d.replaces.ID}
	}
	if d.action.value() != noRule {
		change.Add = d.rules(form)
	}
	return change
}

// rules returns a form with the chosen settings. It leaves out a rule whose words were all deleted,
// and a preset that was there only to allow the rest of the line.
func (d *draft) rules(form int) (rules []model.Rule) {
	for _, rule := range d.forms[form] {
		rule = d.applyTo(rule)
		needless := rule.Preset != "" && rule.Action != model.RuleAllow && len(d.forms[form]) > 1
		if rule.Matches() != "" && !needless && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// inEveryProject returns the chosen change without its folder, to tell what that limit leaves waiting.
func (d *draft) inEveryProject() model.RuleChange {
	change := d.change(d.form)
	for i := range change.Add {
		change.Add[i].In = ""
	}
	return change
}

// takesReason reports whether the chosen action has a use for a reason.
func (d *draft) takesReason() bool {
	return d.action.value() == model.RuleAsk || d.action.value() == model.RuleDeny
}

// applyTo gives one rule of a form the chosen settings. An allow rule keeps the agent that it has to name.
func (d *draft) applyTo(rule model.Rule) model.Rule {
	action, where := d.action.value(), d.scope.value()
	if action != model.RuleAllow {
		rule.Agent, rule.Reason = "", d.reason
	} else if rule.Action != model.RuleAllow {
		rule.Reason = ""
	}
	rule.Action, rule.Until = action, d.until
	rule.In, rule.Agent, rule.Session = where.in, cmp.Or(where.agent, rule.Agent), where.session
	return rule
}

// unchanged reports whether the draft is the very rule that it would replace.
func (d *draft) unchanged() bool {
	return d.replaces != nil && slices.Equal(d.change(d.form).Add, []model.Rule{d.replaces.Rule})
}
