package server

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func TestARequestTakesAnEditOnlyIfEverySenderDoes(t *testing.T) {
	t.Parallel()
	s := newRig(t).start().session("billing")
	noEdit := func(id model.RequestID) string {
		preview, err := s.client.PreviewEdit(t.Context(), id, bridgeclient.Edit{Command: "make test"})
		must(t, err)
		return preview.NoEdit
	}
	guard := s.asking("make")
	guard.TakesEdit, guard.Event.Call.Fingerprint = true, "make"
	held, _ := s.hold(guard)
	if why := noEdit(held.ID()); why != "" {
		t.Fatalf("a sender that takes edits gets none: %s", why)
	}
	hook := guard
	hook.TakesEdit, hook.Route = false, model.RouteHook
	if joined, _ := s.hold(hook); joined.ID() != held.ID() || noEdit(held.ID()) == "" {
		t.Errorf("request %s takes an edit, though %s came from a sender that does not", held.ID(), joined.ID())
	}
}

func TestAnEditThatIsNoCommandIsRefused(t *testing.T) {
	t.Parallel()
	s := newRig(t).start().session("billing")
	held, _ := s.hold(s.asking("make"))
	noCommand, _ := s.hold(s.asking(""))
	for _, tc := range []struct {
		id           model.RequestID
		command, why string
	}{
		{held.ID(), " \n", "empty"},
		{held.ID(), "ls\x00", "NUL"},
		{held.ID(), "ls \xff", "UTF-8"},
		{held.ID(), strings.Repeat("x", 2<<20), "too large"},
		{noCommand.ID(), "ls", "no command to edit"},
	} {
		if _, err := s.client.PreviewEdit(t.Context(), tc.id, bridgeclient.Edit{Command: tc.command}); err == nil || !strings.Contains(err.Error(), tc.why) {
			t.Errorf("%.20q: have %v, want %q", tc.command, err, tc.why)
		}
	}
}
