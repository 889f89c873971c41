package store

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/model"
)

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
	store     *Store
	settings  error
	dismissed map[string]bool
}

// SetSettings records why the latest settings were not taken, or nil if they were.
func (p *Problems) SetSettings(err error) { p.settings = err }

// List returns the problems, with those that stop decisions first.
func (p *Problems) List() []Problem {
	var urgent, others []Problem
	for _, link := range p.store.links {
		if link.lost != nil {
			urgent = append(urgent, Problem{Text: lostText(link)})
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

func lostText(l *link) string {
	switch {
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
