package ui

import "testing"

func TestNoKeyDecidesInAConversationAndGoingBackKeepsTheRequest(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make build"))
	h.tap("c").wantText("Conversation", "Waiting for you: Bash: make build")
	h.asks("archive", bash("make purge"))
	h.tap("a").wantText("Not in this view: Approve").tap("d", "enter", "c").wantAnswers(answers{})

	h.tap("G").hit("esc").hit("a").wantText("only just come up").wantAnswers(answers{})
	h.tap("a").wantAnswers(answers{"billing": approved})
}
