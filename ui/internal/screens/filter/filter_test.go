package filter_test

import (
	"testing"

	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestEnterKeepsTheWordsAndEscClearsThem(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New).Asks("billing", screentest.Bash("make")).Asks("shop", screentest.Bash("npm test"))
	r.Press("/", "NPM").WantText("Needs attention (1)", "$ npm test").Press("enter").WantText("1 filtered out")
	r.Press("/", "x").WantText("Nothing matches").Press("esc").WantText("Needs attention (2)")
}
