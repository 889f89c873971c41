package health_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

func unknownTool(name string) (found agent.Drift) {
	found.Note(model.DriftTool, name)
	return found
}

func TestDriftIsCountedUnderTheVersionThatTheSessionLastGave(t *testing.T) {
	t.Parallel()
	var drift health.Drift
	old, recent := model.SessionKey{Agent: "claude", ID: "old"}, model.SessionKey{Agent: "claude", ID: "recent"}
	drift.Count(old, agent.Drift{Version: "2.1.240"})
	drift.Count(recent, agent.Drift{Version: "2.1.330"})
	for _, session := range []model.SessionKey{recent, old, recent, {Agent: "gemini", ID: "old"}} {
		drift.Count(session, unknownTool("Teleport\x1b[2J"))
	}

	var got []string
	for _, counted := range drift.List() {
		got = append(got, fmt.Sprintf("%s/%s/%s/%d", counted.Agent, counted.Version, counted.Name, counted.Count))
	}
	want := []string{"claude/2.1.240/Teleport<U+001B>[2J/1", "claude/2.1.330/Teleport<U+001B>[2J/2", "gemini//Teleport<U+001B>[2J/1"}
	if !slices.Equal(got, want) {
		t.Errorf("the counts are %q, want %q", got, want)
	}
}

func TestEndlessNewNamesAreCountedInBoundedMemory(t *testing.T) {
	t.Parallel()
	var drift health.Drift
	const names = 5000
	for i := range names {
		found := unknownTool(strconv.Itoa(i))
		found.Version = strconv.Itoa(i)
		drift.Count(model.SessionKey{Agent: "claude", ID: model.SessionID(found.Version)}, found)
	}
	list, total := drift.List(), 0
	for _, counted := range list {
		total += counted.Count
	}
	if len(list) > 250 || total != names {
		t.Errorf("%d entries count %d in all, want few entries that count %d", len(list), total, names)
	}
}
