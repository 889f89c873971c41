package advice_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/model"
)

// readShared analyses a file of real commands that lies beside the repository. They are never run.
// Every other session goes to each half.
func readShared(t *testing.T, name string) (halves [2][]advice.Past) {
	t.Helper()
	data, err := os.ReadFile("../../../../shared/commands/" + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("../shared is absent:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	sessions := map[string]int{}
	for text := range bytes.Lines(data) {
		var line struct{ Session, Cwd, Command string }
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatal(err)
		}
		if _, seen := sessions[line.Session]; !seen {
			sessions[line.Session] = len(sessions) % 2
		}
		half := &halves[sessions[line.Session]]
		*half = append(*half, asked(cmp.Or(line.Cwd, billing), bash(line.Command)))
	}
	return halves
}

func TestTenSuggestionsSaveMostRealQuestions(t *testing.T) {
	t.Parallel()
	halves, mustAsk := readShared(t, "history.jsonl"), readShared(t, "must-ask.jsonl")[0]
	all := slices.Concat(halves[0], halves[1])
	share := func(list []model.Rule, past []advice.Past) float64 {
		return 100 * float64(countAllowed(list, past)) / float64(len(past))
	}
	for name, tc := range map[string]struct{ from, judged []advice.Past }{
		"in sample": {all, all}, "first half held out": {halves[1], halves[0]}, "second half held out": {halves[0], halves[1]},
	} {
		list := append(rulesOf(advice.Suggest([]model.Rule{preset}, disk, tc.from, 10)), preset)
		saved, wrong := share(list, tc.judged), share(list, mustAsk)
		t.Logf("%s: %.1f%% allowed, %.1f%% by the preset alone, and %.1f%% of must-ask: %v", name, saved, share([]model.Rule{preset}, tc.judged), wrong, list)
		if saved < 60 || wrong >= 5 {
			t.Errorf("%s: too few are allowed, or too many that must ask", name)
		}
	}
}

func TestEveryFormAllowsItsRealRequest(t *testing.T) {
	t.Parallel()
	halves := readShared(t, "history.jsonl")
	for i, request := range slices.Concat(halves[0], halves[1], readShared(t, "must-ask.jsonl")[0]) {
		present := []model.Rule{preset}[:i%2]
		wantFormsToAllow(t, present, request, advice.Offer(present, disk, request))
	}
}
