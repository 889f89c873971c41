package sessions_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestARequestSaysWhereItWouldRun(t *testing.T) {
	t.Parallel()
	for cwd, onRow := range map[string]string{"/src/ledger": "in ../ledger", "/src/shop/web": "in ./web", "/etc": "in /etc", "/src/shop/": "", "": ""} {
		clean := screentest.Bash("make clean")
		clean.Content.Cwd = cwd
		r := screentest.New(t, sessions.New).Asks("shop", clean)
		if onRow == "" {
			r.WantText("shop  Bash: make clean").WantNoText("Runs in")
		} else {
			r.WantText("shop  " + onRow + " Bash: make clean").WantText("Runs in " + cwd + ", not in the session's folder")
		}
	}
}

func TestRowsOfALaterReleaseAreNeitherHiddenNorFirst(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	row := func(title string, state model.State, section model.Section) model.Session {
		session := screentest.Session(title, state, "", r.Now)
		session.Section = section
		return session
	}
	r.Put(
		row("one", "compacting", model.SectionWorking), row("two", model.StateWorking, model.SectionWorking),
		row("three", model.StateApproval, "history"), row("four", "paused", model.SectionAttention), row("five", model.StateDone, model.SectionAttention),
	)
	r.Room.Width, r.Room.Height = 90, 60
	r.Put().WantText("Needs attention (2)", "five", "four   [paused]", "Other (1)", "three  [history]", "Working (2)", "two", "one    [compacting]")
}

func TestARequestOfALaterReleaseComesUpLastAndShowsItsPayloadFirst(t *testing.T) {
	t.Parallel()
	for _, section := range []model.Section{model.SectionAttention, "parked"} {
		r := screentest.New(t, sessions.New)
		later := r.Bridge.Asking("later", model.Detail{Content: model.Content{Kind: "form", Tool: "Survey"}, Payload: []byte(`{"ask":"age"}`)}, r.Now.Add(-time.Hour))
		later.State, later.Section = "surveying", section
		done := screentest.Session("done", model.StateDone, "Done", r.Now)
		r.Put(later, done, r.Bridge.Asking("known", screentest.Bash("make"), r.Now)).WantText("$ make")
		r.Update(model.Update{Removed: []model.SessionKey{{Agent: "claude", ID: "known"}}}).WantText("Survey [form]")
		r.Press("a").WantText(`"ask": "age"`).Press("a").WantAnswer("later", model.Answer{Outcome: model.Approved})
	}
}

func TestBothEndsOfAHugeRequestCanBeRead(t *testing.T) {
	t.Parallel()
	lines, oneLine := "first\n"+strings.Repeat("<p>some text</p>\n", 100_000)+"the-end", "first"+strings.Repeat("<b>x</b>", 200_000)+" the-end"
	for name, detail := range map[string]model.Detail{
		"a diff":           {Content: model.Content{Tool: "Write", File: &model.FileChange{Path: "a"}}, Diff: "@@ -0,0 +1 @@\n+" + oneLine},
		"a file":           {Content: model.Content{Tool: "Write", File: &model.FileChange{Path: "a", Body: &lines}}},
		"a command":        screentest.Bash(lines),
		"a one-line field": {Content: model.Content{Tool: "Post", Fields: []model.Field{{Label: "body", Value: oneLine}}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			detail.Payload = []byte(lines)
			r := screentest.New(t, sessions.New).Asks("shop", detail).WantText("first", "about", "more lines hidden")
			r.Press("a", "G").WantText("the-end").Press("i").WantText("first").Press("G").WantText("the-end").Press("g").WantText("first")
		})
	}
}
