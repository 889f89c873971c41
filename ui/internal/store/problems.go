package store

import (
	"cmp"
	"errors"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
)

// Reconnect is the binding that a problem names when its machine is no longer tried.
var Reconnect = keymap.Binding{Name: "reconnect", Keys: []string{"ctrl+r"}, Group: keymap.Looking, Help: "Try a refused login again"}

// stoppedError is a dialer's word that it tries no more until it is told to.
type stoppedError interface {
	error
	Retry()
}

// Problem is something that the person is told for as long as it lasts.
type Problem struct {
	// Text is foreign text, and names the machine.
	Text string
	// Dismissible marks a problem that is over, but that its bridge reports until it stops.
	Dismissible bool

	id string
}

// Problems is all that is wrong with the machines, the settings and the answers in flight.
type Problems struct {
	store        *Store
	settings     error
	reconnectKey string
	dismissed    map[string]bool
}

// SetSettings records why the latest settings were not taken, or nil if they were.
func (p *Problems) SetSettings(err error) { p.settings = err }

// SetKeys records the keys that a problem may tell the person to press.
func (p *Problems) SetKeys(keys *keymap.Map) { p.reconnectKey = keys.ToPress(Reconnect) }

// Retry has each machine that is no longer tried be tried once more, and reports whether there was one.
func (p *Problems) Retry() (found bool) {
	for _, link := range p.store.links {
		if stopped, ok := errors.AsType[stoppedError](link.lost); ok {
			stopped.Retry()
			found = true
		}
	}
	return found
}

// List returns the problems, with those that stop decisions first.
func (p *Problems) List() []Problem {
	var urgent, others []Problem
	for _, link := range p.store.links {
		if link.lost != nil {
			urgent = append(urgent, Problem{Text: p.lostText(link)})
		}
		for _, reported := range link.problems {
			switch problem := p.label(link, reported); {
			case p.dismissed[problem.id]:
			case reported.Kind == model.ProblemConfig && link.Name == "" && p.settings != nil: // the same file's mistake
			case reported.Kind == model.ProblemJournalFailing:
				urgent = append(urgent, problem)
			default:
				others = append(others, problem)
			}
		}
	}
	if p.settings != nil {
		others = append(others, Problem{Text: p.machine("") + "The last good settings stay in use: " + p.settings.Error()})
	}
	return slices.Concat(urgent, p.unconfirmed(), others)
}

// Dismiss hides each problem that can be dismissed, until the dashboard is opened again.
func (p *Problems) Dismiss() {
	for _, problem := range p.List() {
		if problem.Dismissible {
			p.dismissed[problem.id] = true
		}
	}
}

func (p *Problems) label(l *link, reported model.Problem) Problem {
	problem := Problem{Text: p.machine(l.Name) + cmp.Or(reported.Text, string(reported.Kind))}
	if reported.Kind == model.ProblemJournalReplaced {
		problem.Dismissible, problem.id = true, l.Name+" "+reported.Since.UTC().String()+" "+reported.Text
	}
	return problem
}

// machine names the machine that a problem is on, unless there is only this one.
func (p *Problems) machine(name string) string {
	if name == "" && len(p.store.links) < 2 {
		return ""
	}
	return cmp.Or(name, "This machine") + ": "
}

func (p *Problems) lostText(l *link) string {
	switch stopped, ok := errors.AsType[stoppedError](l.lost); {
	case ok:
		return "Cannot reach " + l.Name + ". Press " + p.reconnectKey + " to try again (" + stopped.Error() + ")"
	case l.Name == "":
		return "Bridge lost: decisions are off. Reconnecting (" + l.lost.Error() + ")"
	case !l.reached:
		return "Cannot reach " + l.Name + ". Trying again (" + l.lost.Error() + ")"
	default:
		return l.Name + " lost: its rows are stale. Reconnecting (" + l.lost.Error() + ")"
	}
}

func (p *Problems) unconfirmed() []Problem {
	var problems []Problem
	for _, sent := range p.store.Answers.sent {
		if sent.unconfirmed {
			problems = append(problems, Problem{Text: "Your answer to " + sent.title + " is unconfirmed until its outcome is read back"})
		}
	}
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Text, b.Text) })
	return problems
}
