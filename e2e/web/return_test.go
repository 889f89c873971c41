package web

import (
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// inView stands for locking and unlocking the phone, since a headless tab is never hidden.
func (p *phone) inView(is bool) *phone {
	p.t.Helper()
	state := map[bool]string{true: "visible", false: "hidden"}[is]
	evaluate[bool](p, `Object.defineProperty(document, "hidden", {value: %s === "hidden", configurable: true}).dispatchEvent(new Event("visibilitychange"))`, state)
	return p
}

func TestAPageThatComesBackIntoViewIsLiveOrSaysThatItIsNot(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	served := s.Page("web")
	phone := pairedPhone(t, s, served)
	docs := s.Claude("docs").Prompt("write")
	question := docs.AsksFor("AskUserQuestion", twoQuestions)
	fetch := s.Claude("billing").Prompt("ship it").BackgroundSubagent("Explore").Asks("curl docs")
	entries := evaluate[int](phone, `history.length`)
	phone.wantText("Needs attention (2)")
	phone.pick("Which store?").tap("Docs").write("Your own answer", "DuckDB").inView(false)
	fetch.WantOutcome(model.HandedBack, model.ActorBridge)

	served.Desk.Process().Signal(syscall.SIGSTOP)
	phone.inView(true).wantText("may be out of date")
	served.Desk.Process().Signal(syscall.SIGCONT)
	phone.wantNoText("may be out of date").tap("Back to the list").pick("Which store?").decide("Answer").wantText("Approved by you")
	if input := string(question.WantDecision().UpdatedInput); !strings.Contains(input, `"Which extras?":"Docs","Which store?":"DuckDB"`) {
		t.Errorf("the agent got %s", input)
	}
	if now := evaluate[int](phone, `history.length`); now > entries+1 {
		t.Errorf("the history has grown from %d entries to %d", entries, now)
	}

	docs.Stop("Shall I push?")
	phone.tap("Shall I push?").write("Reply", "yes")
	docs.Prompt("wait").Stop("Shall I delete the branch?")
	phone.wantText("Shall I delete the branch?", "has changed").decide("Send").wantText("changed as you wrote")
	docs.WantMessages()

	// Another tab is locked out, and then pairs.
	evaluate[bool](phone.inView(false), `delete localStorage.token`)
	phone.inView(true).wantText("Pair this device").wantNoText("delete the branch")
	evaluate[string](phone.inView(false), `localStorage.token = %s`, served.Pair("Other tab"))
	phone.inView(true).wantText("delete the branch").wantNoText("Pair this device")
}
