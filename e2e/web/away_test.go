package web

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

const twoQuestions = `{"questions":[
	{"question":"Which store?","header":"Store","options":[{"label":"SQLite","description":"Nothing to install"},{"label":"Postgres"}]},
	{"question":"Which extras?","header":"Extras","multiSelect":true,"options":[{"label":"Tests"},{"label":"Docs"}]}]}`

func toJSON(fields scene.Fields) string {
	data, _ := json.Marshal(fields) // the scenarios give only text
	return string(data)
}

func asksToEdit(s *scene.Scene, claude *scene.Claude, project, file, old, replacement string) *scene.Call {
	return claude.AsksFor("Edit", toJSON(scene.Fields{"file_path": filepath.Join(s.Project(project), file), "old_string": old, "new_string": replacement}))
}

// pair does what a person does: opens the link of the QR code, names the phone, and types its number at the desk.
func (p *phone) pair(served *scene.Page, name string) *phone {
	p.t.Helper()
	p.open(served.PairingLink()).wantText("Pair this device").write("Name of this device", name).look("pair")
	p.tap("Pair").wantText("type this number").look("confirm")
	served.Confirm(name, evaluate[string](p, `document.getElementById("number").textContent`))
	return p.wantText("Needs attention")
}

func TestAPhoneIsPairedAnswersAndIsLockedOut(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("billing", scene.Files{"total.go": "package invoice\n\nfunc total() {\n\tround(each)\n}\n"})
	billing := s.Tmux().Window("billing").Claude("claude").Prompt("round once")
	served := s.Page("web")
	phone := newPhone(t, s).pair(served, "Zoë's phone").wantText("Nothing is waiting for you", "Working (1)")
	if address := evaluate[string](phone, `location.href`); address != served.URL {
		t.Errorf("the code is still in the address %s", address)
	}
	if cookies := evaluate[string](phone, `document.cookie`); cookies != "" {
		t.Errorf("other ports would get the cookies %q", cookies)
	}
	s.Dashboard(120, 30).WantText("Zoë's phone")

	edit := asksToEdit(s, billing, "billing", "total.go", "each", "sum")
	phone.pick("Edit: ").wantText("func total() {", "round(each)", "round(sum)", "+1 −1")
	if removed := evaluate[string](phone, `document.querySelector(".removed").innerText`); !strings.Contains(removed, "round(each)") {
		t.Errorf("the removed line is %q", removed)
	}
	phone.decide("Approve").wantText("Approved by you", "Needs attention (0)")
	if record := edit.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser); record.Via != model.ViaWeb || record.Device != "Zoë's phone" {
		t.Errorf("the log has %+v", record)
	}

	install := billing.Asks("npm install")
	phone.pick("npm install").write("Reason, if you deny", "use pnpm").decide("Approve").wantText("An approval takes no reason")
	phone.decide("Deny").wantText("Denied by you")
	if message := install.WantDecision().Message; message != "Denied by the user in agenttui: use pnpm" {
		t.Errorf("the agent was told %q", message)
	}

	question := billing.AsksFor("AskUserQuestion", twoQuestions)
	phone.pick("Which store?").tap("Postgres").tap("Docs").tap("Tests").write("Your own answer", "DuckDB")
	phone.decide("Answer").wantText("Approved by you")
	if input := string(question.WantDecision().UpdatedInput); !strings.Contains(input, `"Which extras?":"Tests, Docs","Which store?":"DuckDB"`) {
		t.Errorf("the agent got %s", input)
	}

	billing.Stop("Totals now round **once**.\n\nShall I push?")
	phone.tap("done").wantText("Totals now round once.", "Shall I push?").write("Reply", "Yes, push it").decide("Send").wantText("Sent to billing")
	billing.WantPrompts("round once", "Yes, push it")

	held := billing.Asks("git push")
	phone.pick("git push").find("Approve")
	s.Must("agenttui", "web", "revoke", "zoë's phone")
	phone.wantText("Pair this device", "revoked").wantNoText("git push").look("revoked")
	phone.open(served.URL).wantText("Pair this device").wantNoText("billing")
	held.WantHeld()
}

func TestTheDemoLetsANewcomerDoTheSame(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Need("git", "tmux")
	served := s.Page("demo", "--web")
	phone := newPhone(t, s).pair(served, "Pixel").wantText("git push --force", "Unknown request", "2 requests").look("list")

	phone.pick("token.go").wantText("const leeway").look("diff").decide("Approve").wantText("Approved by you").look("approved")
	phone.pick("git push --force").decide("Approve").wantText("Tap again to approve", "Approve anyway").look("warning")
	phone.write("Reason, if you deny", "open a new pull request").decide("Deny").wantText("Denied by you")
	phone.pick("Which database").tap("Postgres").tap("Testing").look("question").decide("Answer").wantText("The tutorial uses Postgres and covers Testing")
	phone.pick("Plan: ").wantText("Steps", "queue_v2").look("plan").decide("Send back").wantText("Denied by you")
	phone.tap("2 requests").wantText("WebFetch").look("session").tap("Back to the list")
	phone.pick("Unknown request").wantText("Show details").wantNoText("blob").decide("Read on").wantText("blob").look("unknown").tap("Back to the list")
	phone.tap("I was told").wantText("open a new pull request").write("Reply", "Thanks").look("reply").decide("Send").wantText("Sent to billing")
	phone.wantText("I got your message")

	if faults := call(phone, page.GetInstallabilityErrors, cdp.Empty{}).InstallabilityErrors; len(faults) > 0 {
		t.Errorf("the page cannot go on the home screen: %+v", faults[0])
	}

	folder := regexp.MustCompile(`--home '(.+)'`).FindStringSubmatch(served.Desk.Written())[1]
	s.Must("agenttui", "--home", folder, "web", "revoke", "--all")
	phone.wantText("Pair this device")
}
