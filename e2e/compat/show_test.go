package compat

import (
	"strings"
	"testing"
)

func TestShowSaysThatAnOlderBridgeReadsNoConversations(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		s := crossed(t, release, today)
		claude := working(s, s.Claude("billing"))
		if !strings.Contains(s.Must(release, "--help"), "\n  show ") {
			s.MustFail("older than this command", "agenttui", "show", claude.Short())
		} else {
			wantOutput(t, s, "ship it", "show", claude.Short())
		}
	})
}
