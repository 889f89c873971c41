package flock

import (
	"context"
	"errors"
	"os"
	"testing"
)

func TestASecondWaitsUntilItIsCancelledOrTheFirstReleases(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	open := func() *os.File {
		folder, err := os.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		return folder
	}
	first, second := open(), open()
	defer Release(second)
	if err := Wait(t.Context(), first, func() { t.Error("the first had to wait") }); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Wait(ctx, second, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait gave %v", err)
	}
	if err := Wait(t.Context(), second, func() { Release(first) }); err != nil {
		t.Errorf("a wait for a released lock gave %v", err)
	}
}
