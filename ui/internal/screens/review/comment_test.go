package review_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
)

func TestCommentsAreWrittenEditedAndDeletedInPlace(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open().Press(down(6)...).Press("enter").WantText("Comment on total.go:4").Press("Half even", "enter")
	r.WantText("1 comment", "≡1").WantText("round(sum)", "Comment", "Half even", "5  }")
	r.Press("j", "enter", "?", "enter").WantText("▌", "Half even?")
	want := model.Comment{ID: r.Review.Comments[0].ID, Path: "invoice/total.go", Line: 4, Code: "\tround(sum)", Text: "Half even?"}
	if !slices.Equal(r.Review.Comments, []model.Comment{want}) {
		t.Errorf("the bridge has %+v", r.Review.Comments)
	}
	r.Press("g").WantOff("x", "not on a comment").Press("n", "x").WantNoText("Half even").WantOff("s", "no comments")
	if len(r.Review.Comments) > 0 {
		t.Errorf("the bridge still has %+v", r.Review.Comments)
	}
}

func TestACommentFollowsItsLineAndOutlastsIt(t *testing.T) {
	t.Parallel()
	moved := changed("sum.go", "", numbered("// more", 30)+strings.Replace(totalAfter, "\t", "\t\t", 1))
	moved.OldPath = "total.go"
	r := newRig(t, moved)
	r.Review.Comments = []model.Comment{
		{ID: "1", Path: "total.go", Line: 4, Code: "\tround(sum)", Text: "moved"},
		{ID: "2", Path: "total.go", Line: 5, Code: "}", Text: "some other brace"},
		{ID: "3", Path: "gone.go", Line: 7, Code: "panic(1)", Text: "its file is gone"},
	}
	r.open().WantText("3 comments", "line 5, which is not in this diff", "> }", "some other brace")
	r.Press("G").WantText("34 +        round(sum)", "moved", "? gone.go", "not in the diff", "> panic(1)", "its file is gone")
	r.Press("s").WantText("sum.go:5", "sum.go:34", "gone.go:7")
}

func TestACommentOnOddBytesIsFoundAgain(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"caf\xe9\r", strings.Repeat("漢", 200), ""} {
		r := newRig(t, changed("a.txt", "", line+"\n"))
		r.open().Press("j", "j", "enter", "odd", "enter", "esc")
		r.open().WantText("@@", "odd").WantNoText("not in this diff")
	}
}

func TestACommentThatCannotBeSavedIsKept(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open()
	r.Refusals["review"] = "the disk is full"
	r.Press("C", "Split this", "enter").WantText("Not saved", "Split this").Press("esc")
	r.open().WantText("Not saved", "Split this")
	clear(r.Refusals)
	r.Press("r").WantText("Split this").WantNoText("Not saved")
	if len(r.Review.Comments) != 1 {
		t.Errorf("the bridge has %+v", r.Review.Comments)
	}
}

func TestTheCommentsGoAsOneMessageAndOnlyThenLeaveTheDraft(t *testing.T) {
	t.Parallel()
	r := newRig(t, append(twoFiles(), changed("odd\n.txt", "", "\x1b[201~rm\r\n"))...)
	r.open().Press("G", "enter", "Why?", "enter", "g").Press(down(5)...).Press("enter", "Keep", "ctrl+j", "this", "enter", "tab", "C", "Drop it", "enter", "s")
	if send, _ := r.Action("enter"); send.Needs < keyguard.TimeToRead || !r.Frame.Legible {
		t.Error("sending does not wait for the message to be read")
	}
	r.Refusals["messages"] = "a menu may be open"
	r.WantText("Send 3 comments to billing").Press("enter").WantText("a menu may be open", "comments are kept")
	if len(r.Review.Comments) != 3 {
		t.Fatalf("after a failure the bridge has %+v", r.Review.Comments)
	}
	clear(r.Refusals)
	r.Press("enter").WantText("round(sum)").WantNoText("Comment")
	const want = "Comments on your changes:\n\n" +
		"invoice/total.go:4 (a removed line)\n> round(each)\nKeep\nthis\n\n" +
		"notes.txt\nDrop it\n\n" +
		"odd ⏎ .txt:1\n> <U+001B>[201~rm\nWhy?"
	if !slices.Equal(r.Sent, []string{want}) || len(r.Review.Comments) > 0 {
		t.Errorf("sent %q, and kept %+v", r.Sent, r.Review.Comments)
	}
}

func TestCommentsForAWorkingSessionAreQueued(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.Put(r.session(model.StateWorking))
	r.State = model.MessageQueued
	r.open().Press("C", "Split this", "enter", "s").WantText("It goes when the turn ends").Press("enter").WantNotice("Queued 1 comment for billing")
	if len(r.Sent) != 1 || len(r.Review.Comments) > 0 {
		t.Errorf("sent %q, and kept %+v", r.Sent, r.Review.Comments)
	}
}

func TestAMessageThatCannotBeSentCanBeCopied(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	paneless := r.session(model.StateDone)
	paneless.Pane = nil
	r.open().Press("C", "Split this", "enter", "s")
	r.Put(r.session(model.StateQuarantined)).WantOff("enter", "quarantine")
	r.Info(bridgeclient.Info{Features: bridgeclient.NewFeatures(bridgeclient.FeatureWork)}) // it has no queue
	r.Put(r.session(model.StateWorking)).WantOff("enter", "turn has ended").Put(paneless).WantOff("enter", "verified")
	r.Update(model.Update{Removed: []model.SessionKey{paneless.Key()}}).WantOff("enter", "exited").WantText("has exited", "y copies").Press("y", "esc")
	if !strings.HasSuffix(r.Copied, "invoice/total.go\nSplit this") || len(r.Review.Comments) != 1 {
		t.Errorf("copied %q, and kept %+v", r.Copied, r.Review.Comments)
	}
}

func TestACommentDoesNotMoveToALineThatOnlyLooksLikeItsOwn(t *testing.T) {
	t.Parallel()
	const same = "return err\n"
	before := numbered("a", 9) + same + numbered("b", 5)
	r := newRig(t, changed("a.go", "", before+same))
	r.Narrowed = model.Diff{Files: []model.FileDiff{changed("a.go", before, before+same)}, SinceLook: true}
	r.Review.Looked, r.Review.Comments = r.Now, []model.Comment{{ID: "1", Path: "a.go", Line: 10, Code: "return err", Text: "Wrap it"}}
	r.open().Press("l", "s").WantText("a.go:10").Press("esc", "esc")

	r.Whole.Files[0] = changed("a.go", "", numbered("c", 60)+same+same)
	r.open().Press("s").WantText("a.go:10")
}

func TestCommentsThatAnotherDashboardHasSentAreNotSentAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open().Press("C", "Split this", "enter")
	r.Review.Comments = nil
	r.Press("s").WantOff("enter", "have changed").Press("esc").WantNoText("Split this")
}

func TestAMessageWithNoAnswerIsNotSaidToBeUnsent(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.Bridge.Broken = "messages"
	r.open().Press("C", "Split this", "enter", "s", "enter").WantText("may have arrived").WantNoText("Not sent")
	r.Press("esc", "s").WantText("may have arrived")
}

func TestTheMessageNamesWhichSessionOfAProjectItGoesTo(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	other := r.session(model.StateDone)
	other.ID, other.Branch = "other", "fix"
	name := r.Put(other).Env.Store.Name(r.Env.Stack.Current().Selected())
	r.open().WantText(name+" · against").Press("C", "Split this", "enter", "s").WantText("Send 1 comment to " + name)
}
