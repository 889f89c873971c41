package view

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

var (
	tag     = regexp.MustCompile(`<[^>]*>`)
	ownTags = regexp.MustCompile(`^</?(a|article|b|blockquote|br|button|code|dd|details|div|dl|dt|fieldset|h1|h2|hr|i|input|label|legend|li|p|pre|section|small|span|strong|summary|table|td|textarea|tr|ul)` +
		`( (aria-[a-z]+|class|data-[a-z]+|disabled|id|name|placeholder|role|rows|tabindex|type|value)(="[^"]*")?| href="#[^"]*")*>$`)
)

func words(page string) string { return html.UnescapeString(tag.ReplaceAllString(page, "")) }

func request(detail model.Detail) *Request {
	return NewRequest(Row{Session: model.Session{Cwd: "/src/a"}}, model.Request{ID: "r", Answerable: true}, detail)
}

// everyScreen puts one text wherever an agent or another machine can.
func everyScreen(text string) []string {
	asked := model.Request{ID: model.RequestID(text), Tool: text, Summary: text, Blocked: text, Subagent: text, Cwd: text, Kind: model.Kind(text), Warnings: model.NewWarnings(text)}
	row := Row{Machine: Machine{Name: text}, Session: model.Session{
		ID: model.SessionID(text), Agent: model.Agent(text), State: model.State(text), Section: model.SectionAttention, Title: text, Summary: text,
		Reason: text, Branch: text, Topic: text, Message: text, Alive: true, Cannot: model.Cannot{Send: text},
		Queued: []model.Message{{State: model.MessageState(text), Text: text, Reason: text}},
	}}
	asking := row
	asking.Requests = []model.Request{asked}
	detail := model.Detail{DiffNote: text, Warnings: []string{text}, Content: model.Content{
		Tool: "T", Subject: text, Description: text, Command: text, Text: text, Patch: text, Fields: []model.Field{{Label: text, Value: text}},
		Questions: []model.Question{{Text: text, Header: text, Options: []model.Option{{Label: text, Description: text}}}},
	}}
	board := Board{Machines: []Machine{{Name: text, Connecting: true}}, Rows: []Row{row, asking}}
	return []string{
		board.List(time.Now()), NewSession(row, 0).HTML(), NewSession(asking, 0).HTML(), NewRequest(asking, asked, detail).HTML(),
		request(model.Detail{Payload: []byte(text)}).HTML(),
		request(model.Detail{Content: model.Content{Tool: "T", Subject: text, File: &model.FileChange{Path: text, Body: &text}}}).HTML(),
		board.Missing(ParsePlace(text), &model.Record{Summary: text, Ending: model.Ending{Outcome: model.Denied, Actor: model.Actor(text)}}),
		board.Missing(Place{}, &model.Record{Ending: model.Ending{Outcome: model.Outcome(text)}}),
	}
}

func FuzzForeignTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"", `<img src=x onerror=alert(1)>"'`, "a\u202eb\x1b[2J\x00\xff\r", "[a](javascript:x) ![b](c \"d\") <b>", "```<i>\n</pre>\n```\n> - [x] *a* **b** ~~c~~",
		"| a | `|` |\n| - |\n| <td> |", "--- a\n+++ <b>\n@@ -1 +1 @@\n-<\n+" + strings.Repeat("é", 5000), "*** Add File: <p>\n+x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, page := range everyScreen(text) {
			for _, found := range tag.FindAllString(page, -1) {
				if !ownTags.MatchString(found) {
					t.Fatalf("the page has %s", found)
				}
			}
			if model.Text(page) != page {
				t.Fatalf("the page has a character that cannot be seen: %q", page)
			}
		}
	})
}

func TestEveryPartOfARequestIsShown(t *testing.T) {
	t.Parallel()
	body := "whole new body"
	for want, content := range map[string]model.Content{
		"why|run this|In /elsewhere, which is not": {Description: "why", Command: "run this", Cwd: "/elsewhere"},
		"https://docs.example|depth|\"\"":          {Subject: "https://docs.example", Fields: []model.Field{{Label: "depth"}}},
		"/src/a|sub/a.go +1 −1|Everywhere|old|new": {File: &model.FileChange{Path: "/src/a/sub/a.go", Edits: []model.Edit{{Old: "old", New: "new", All: true}}}},
		"/src/a/../b|is not known|whole new body":  {File: &model.FileChange{Path: "/src/a/../b", Body: &body}},
		"a.go deleted|b.go added|hello":            {Patch: "*** Delete File: a.go\n*** Add File: b.go\n+hello"},
		"final.tex|Remove a stale file":            {Subject: "final.tex", Text: "Remove a stale file"},
		"Store|Which?|SQLite|small":                {Questions: []model.Question{{Header: "Store", Text: "Which?", Options: []model.Option{{Label: "SQLite", Description: "small"}}}}},
		"Unknown request|Show details|\"op\": 7":   {Kind: "from a later release", Command: "hidden"},
	} {
		content.Tool = "T"
		got := words(request(model.Detail{Content: content, Payload: []byte(`{"op":7}`)}).HTML())
		for part := range strings.SplitSeq(want, "|") {
			if !strings.Contains(got, part) {
				t.Errorf("no %q in:\n%s", part, got)
			}
		}
		if strings.Contains(got, "/src/a/sub") {
			t.Errorf("a path is not given from the folder in:\n%s", got)
		}
	}
}

func TestAPlanLosesNothingThatCouldBePartOfACommand(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"rm build/*/cache/* *cache* _old_ __init__.py", "a &amp; b \\* <!-- hidden --> <b>", "handlers[name](request) ![a](b)", ">= 3 ~~not~~",
		"make \\\ninstall", "[ref]: https://docs.example",
	} {
		if got := words(render(markdown(line))); got != line {
			t.Errorf("%q is shown as %q", line, got)
		}
	}
	const want = `<h2>Steps</h2><ul><li><span>7.</span><div><p><strong>Run</strong> <code>go</code> here (x)</p></div></li></ul>`
	if got := render(markdown("# Steps\r\n7. **Run** `go` [here](x)")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsTooLongMakesASmallScreenThatCannotApprove(t *testing.T) {
	t.Parallel()
	const many = 1 << 20
	for name, content := range map[string]model.Content{
		"one line":     {Command: strings.Repeat("é", many)},
		"empty lines":  {Command: strings.Repeat("\n", many)},
		"empty fields": {Fields: make([]model.Field, many)},
		"options":      {Questions: []model.Question{{Options: make([]model.Option, many)}}},
		"files":        {Patch: strings.Repeat("*** Add File: a\n", many/16)},
		"a plan":       {Text: strings.Repeat("[", many)},
	} {
		content.Tool = "T"
		shown := request(model.Detail{Content: content})
		if page := shown.HTML(); len(page) > many || strings.Contains(page, "0x") || shown.WhyNotApprove() == "" || shown.whyNotDeny() != "" {
			t.Errorf("%s: %d bytes, not approved because %q, and not denied because %q", name, len(page), shown.WhyNotApprove(), shown.whyNotDeny())
		}
	}
	if fits := request(model.Detail{Content: model.Content{Tool: "T", Patch: strings.Repeat("+\treturn fmt.Errorf(\"read: %w\", err)\n", 3000)}}); fits.partial {
		t.Error("a diff of 3,000 lines does not fit")
	}
}

func TestALinkFindsItsOwnMachinesRow(t *testing.T) {
	t.Parallel()
	local, other := Machine{}, Machine{Name: "dev box&"}
	session := model.Session{Agent: "claude", ID: "a&b", Section: model.SectionAttention, Requests: []model.Request{{ID: "r"}}}
	board := Board{Machines: []Machine{local, other}, Rows: []Row{{session, other}, {session, local}}}
	for link, want := range map[string]Machine{
		"#request=r": local, "#session=claude%3Aa%26b": local,
		board.Rows[0].requestLink("r"): other, board.Rows[0].sessionLink(): other, board.Rows[1].requestLink("r"): local,
	} {
		if row, _, found := board.Find(ParsePlace(link[1:])); !found || row.Machine != want {
			t.Errorf("%s leads to %+v", link, row.Machine)
		}
	}
	for _, fragment := range []string{"", "request=", "request=r&machine=gone", "session=claude", "%"} {
		if _, _, found := board.Find(ParsePlace(fragment)); found {
			t.Errorf("%q leads to a row", fragment)
		}
	}
}

func TestTheListHasOnlyItsTwoSectionsAndHidesNothingNew(t *testing.T) {
	t.Parallel()
	now := time.Now()
	var board Board
	add := func(title string, section model.Section, state model.State) {
		board.Rows = append(board.Rows, Row{Session: model.Session{Title: title, Section: section, State: state, Since: now.Add(-90 * time.Minute)}})
	}
	add("resting", model.SectionIdle, model.StateIdle)
	add("forged", model.SectionQuarantine, model.StateQuarantined)
	add("later", "paused", "thinking")
	for range maxListed + 2 {
		add("busy", model.SectionWorking, model.StateWorking)
	}
	got := words(board.List(now))
	for text, want := range map[string]bool{"Needs attention (1)": true, "later thinking 1h": true, "Working (102)": true, "And 2 more": true, "resting": false, "forged": false} {
		if strings.Contains(got, text) != want {
			t.Errorf("%q shown: want %v in:\n%.500s", text, want, got)
		}
	}
}
