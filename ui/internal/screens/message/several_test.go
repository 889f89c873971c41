package message_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

// threeMarked has a failed session, an orphan and a working one marked, and one more that is not.
func threeMarked(t *testing.T) *rig {
	t.Helper()
	r := newRig(t).put("api", model.StateFailed).put("lost", model.StateOrphan).put("web", model.StateWorking).put("zoo", model.StateWorking)
	r.results["web"] = model.Message{State: model.MessageQueued}
	r.Press("g", "space", "space", "space")
	return r
}

func TestOneMessageGoesToTheMarkedSessionsThatTakeIt(t *testing.T) {
	t.Parallel()
	r := threeMarked(t)
	r.Press("r", "continue").WantText("Message to 2 sessions", "1 now, 1 when the turn ends, 1 left out").Press("enter")
	r.WantText("Message 2 sessions · 1 left out", "› continue", "api", "web", "when the turn ends", "Left out (1)", "lost", "has exited").WantNoText("zoo")
	r.wantCalls()
	r.Press("enter").WantNotice("Messaged 2 sessions: 1 sent, 1 queued; 1 left out").WantNoText("[x]")
	r.wantCalls("api/messages continue", "web/messages continue")
	r.Press("space", "r").WantText("Message to 1 session").WantNoText("continue")
}

func TestAConfirmationThatIsCancelledKeepsTheMarksAndTheText(t *testing.T) {
	t.Parallel()
	r := threeMarked(t)
	r.Press("r", "continue", "enter", "esc", "r").WantText("Message to 2 sessions", "continue")
	r.wantCalls()
}

func TestASessionCanDropOutOfAMessageButNoneCanJoin(t *testing.T) {
	t.Parallel()
	r := threeMarked(t)
	r.Press("r", "continue", "enter")
	r.put("api", model.StateQuarantined).put("lost", model.StateDone).WantText("Message 1 session", "1 dropped out").Press("enter")
	r.wantCalls("web/messages continue")
}

func TestAMessageThatMissesASessionIsReportedAndKept(t *testing.T) {
	t.Parallel()
	r := threeMarked(t)
	r.refusals["api"] = "the queue is full"
	r.Press("r", "continue", "enter", "enter").WantText("Messaged 1 session of 2", "Not messaged (1)", "api", "the queue is full", "Messaged (1)", "web", "queued")
	r.Press("esc", "g", "space", "r").WantText("continue")
}

func TestAMessageToAFoldGoesToEachOfItsRows(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, title := range []string{"api", "web"} {
		session := r.Bridge.Asking(title, screentest.Bash("make"), r.Now)
		session.Requests[0].Digest = "same"
		r.Put(session)
	}
	r.WantText("2 rows").WantOff("Q", "for one row").Press("r", "then stop", "enter", "enter")
	r.wantCalls("api/messages then stop", "web/messages then stop")
}

func TestMarksOfWhichNoneTakesAMessage(t *testing.T) {
	t.Parallel()
	newRig(t).put("lost", model.StateOrphan).Press("space").WantOff("r", "None of these")
}
