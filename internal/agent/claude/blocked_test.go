package claude

import "testing"

func TestBlockReasonLeavesOutTheAdviceToTheModel(t *testing.T) {
	t.Parallel()
	for result, want := range map[string]string{
		"It was denied by the auto mode classifier. Reason: [Git Destructive]. If you have other tasks, go on.": "[Git Destructive]",
		"Denied. Reason: It drops a table. IMPORTANT: do not work around it.":                                   "It drops a table",
		"The classifier is unavailable.\nTry again.":                                                            "The classifier is unavailable",
	} {
		if got := blockReason(result); got != want {
			t.Errorf("blockReason(%q) = %q, want %q", result, got, want)
		}
	}
}
