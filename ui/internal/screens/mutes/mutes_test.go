package mutes_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestTheNarrowestClassComesFirst(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New).WantOff("M", "Nothing is muted")
	plugin := screentest.Session("shop", model.StateDone, "Done", r.Now)
	plugin.Entrypoint = "sdk-ts\x1b[2J"
	r.Put(plugin).Press("g", "M").WantText(
		"[ ] all sessions started by sdk-ts<U+001B>[2J in /src/shop", "[ ] claude sessions in /src/shop", "[ ] all sessions in /src/shop",
		"[ ] all sessions started by sdk-ts", "[ ] claude sessions",
	)
	if r.Press("enter").Bridge.Count("mutes") != 1 {
		t.Error("enter made no mute")
	}
	plugin.MutedBy, plugin.Section = &model.Mute{Folder: "/src/shop"}, model.SectionIdle
	r.Put(plugin).WantText("idle or muted", "Muted (1)").WantNoText("shop")
}

func TestAMutedRowIsCountedAndLeadsToItsMute(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	byKey, inConfig := model.Mute{Agent: "claude"}, model.Mute{Folder: "/jobs", InConfig: true}
	working, asking := screentest.Session("nightly", model.StateWorking, "", r.Now), r.Bridge.Asking("shop", screentest.Bash("make"), r.Now)
	working.MutedBy, asking.MutedBy = &byKey, &byKey
	r.Update(model.Update{Sessions: []model.Session{working, asking}, Mutes: []model.Mute{inConfig, byKey}})
	r.WantText("Needs attention (1)", "Working (0)", "Muted (1)").WantNoText("nightly").Press("z").WantText("Muted (1)", "nightly")

	r.Press("M", "down").WantText("[x] claude sessions", "[x] all sessions in /jobs (config.toml)").WantOff("enter", "config.toml")
	if r.Press("up", "enter").Bridge.Count("mutes/remove") != 1 {
		t.Error("enter did not undo the row's mute")
	}
}
