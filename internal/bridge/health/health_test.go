package health_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/health"
)

func TestDropsKeepACountAndTheLatestOfEachCause(t *testing.T) {
	t.Parallel()
	var drops health.Drops
	drops.Count(health.TooLarge, "first")
	drops.Add(health.TooLarge, 2, "second\x1b[2J")
	drops.Count(health.Limit, strings.Repeat("é", 1<<20))

	list := drops.List()
	if len(list) != 2 || list[0].Cause != health.Limit || len(list[0].Latest) > 400 {
		t.Fatalf("the list is %.500v", list)
	}
	if got := list[1]; got.Count != 3 || got.Latest != "second<U+001B>[2J" || got.At.IsZero() {
		t.Errorf("the second is %+v", got)
	}
}
