package quit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// loss is one kind of text that only this dashboard has. The text is foreign.
type loss struct{ warning, text string }

func losses(s *store.Store) (all []loss) {
	add := func(warning string, texts []string) { all = append(all, loss{warning, strings.Join(texts, "\n\n")}) }
	if behind := s.Drafts.Behind(); len(behind) > 0 {
		add("Some changes to comments are not saved. If you quit now, new ones are lost, and those that were sent or deleted will show again.", comments(behind))
	}
	if texts := messages(s); len(texts) > 0 {
		add("A message that is not sent is lost if you quit now.", texts)
	}
	if forms := s.Starts.Unstarted; len(forms) > 0 {
		add("A task that is not started is lost if you quit now.", tasks(forms))
	}
	return all
}

func comments(drafts []*store.Draft) (texts []string) {
	for _, draft := range drafts {
		for _, c := range draft.Current().Comments {
			place := c.Path
			if c.Line > 0 {
				place += fmt.Sprint(":", c.Line)
			}
			texts = append(texts, place+"\n"+c.Text)
		}
	}
	return texts
}

func messages(s *store.Store) (texts []string) {
	for session, draft := range s.Messages.Drafts() {
		if strings.TrimSpace(draft.Text) == "" {
			continue
		}
		name := string(session.Session.ID)
		if row := s.Rows.Find(session); row != nil {
			name = s.Name(row)
		} else if session == (rowset.ID{}) {
			name = "several sessions"
		}
		texts = append(texts, "Message to "+name+"\n"+draft.Text)
	}
	slices.Sort(texts)
	return texts
}

func tasks(forms []store.Unstarted) (texts []string) {
	for _, form := range forms {
		texts = append(texts, strings.TrimSpace(paint.Dotted("Task in "+tilde.Short(form.Dir), form.Branch)+"\n"+form.Prompt))
	}
	return texts
}
