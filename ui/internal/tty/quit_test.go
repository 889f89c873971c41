package tty

import (
	"syscall"
	"testing"
	"time"
)

func TestACtrlCThatEndedAnotherProgramDoesNotEndUs(t *testing.T) {
	t.Parallel()
	var s sharing
	start := time.Unix(1_000_000, 0)
	want := func(when string, at time.Time, quits bool) {
		t.Helper()
		if s.isOurs(syscall.SIGINT, at) != quits || !s.isOurs(syscall.SIGTERM, at) {
			t.Errorf("%s, SIGTERM should quit, and SIGINT's answer should be %v", when, quits)
		}
	}
	want("before any other program", start, true)
	s.begin()
	want("while it runs", start.Add(time.Hour), false)
	ended := start.Add(2 * time.Hour)
	s.end(ended)
	want("just after it has ended", ended.Add(100*time.Millisecond), false)
	want("long after", ended.Add(5*time.Second), true)
}
