package bridge

import (
	"slices"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestOnlyARowThatGainsOrLosesItsLastNeighbourIsPassedOnAgain(t *testing.T) {
	t.Parallel()
	v := newServers()
	for i, step := range []struct {
		session model.SessionID
		toPID   int
		want    []model.SessionID
	}{
		{"a", 1, nil},
		{"b", 1, []model.SessionID{"a"}},
		{"c", 1, nil},
		{"a", 2, nil},
		{"b", 2, []model.SessionID{"c", "a"}},
		{"a", 0, []model.SessionID{"b"}},
		{"b", 0, nil},
	} {
		var got []model.SessionID
		for _, key := range v.move(model.SessionKey{ID: step.session}, model.Process{PID: step.toPID}) {
			got = append(got, key.ID)
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("step %d affects %q, want %q", i, got, step.want)
		}
	}
}
