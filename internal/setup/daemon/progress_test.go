package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStartIsAwaitedForAsLongAsItMakesProgress(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	folder.SetProgress("left by a bridge that was killed")
	synctest.Test(t, func(t *testing.T) {
		var shown []string
		ctx, stop := whileStarting(t.Context(), folder, startTimeout, func(text string) { shown = append(shown, text) })
		for step := range 3 {
			time.Sleep(startTimeout - time.Second)
			folder.SetProgress(fmt.Sprint("step ", step))
		}
		must(t, ctx.Err())
		<-ctx.Done()
		if stop(); !errors.Is(context.Cause(ctx), context.DeadlineExceeded) || !slices.Equal(shown, []string{"step 0", "step 1", "step 2", ""}) {
			t.Errorf("it showed %q, and ended with %v", shown, context.Cause(ctx))
		}
	})
}

func TestTheProgressOfAnotherStartersBridgeIsShown(t *testing.T) {
	t.Parallel()
	folder := newFolder(t)
	lock, err := folder.Lock()
	must(t, err)
	ctx, shown := context.WithCancel(t.Context())
	defer shown()
	go func() {
		for step := 0; ctx.Err() == nil; step++ {
			folder.SetProgress(fmt.Sprint("step ", step))
			time.Sleep(progressInterval)
		}
		lock.Close()
	}()
	must(t, EnsureShowing(t.Context(), folder, func(string) { shown() }))
	bridgeOf(t, folder)
}
