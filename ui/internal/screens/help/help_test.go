package help_test

import (
	"testing"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestItListsThePersonsKeysAndAnyOfThemClosesIt(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	var err error
	r.Env.Keys, err = keymap.New([]keymap.Binding{
		{Name: "next_hunk", Keys: []string{"]"}, Group: "Review", Help: "Next hunk"},
		{Name: "approve", Keys: []string{"a"}, Group: keymap.Requests, Help: "Approve"},
	}, map[string][]string{"approve": {"y", "f2"}})
	if err != nil {
		t.Fatal(err)
	}
	r.Open(help.New).WantText("Requests", "Review", "y f2  Approve", "]  Next hunk").Press("j").WantText("Keys").Press("y").WantNoText("Keys")
}
