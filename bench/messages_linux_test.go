package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func BenchmarkStopHook(b *testing.B) {
	s := scene.Ready(b)
	a := startAgent(b, s)
	// Each side waits for the bridge to be done with the last turn.
	const pause = 10 * time.Millisecond
	stop := func(message string) time.Duration {
		if message != "" {
			s.Must("agenttui", "send", string(a.key.ID), message)
		}
		rest(pause, pause)
		span := a.start(a.hook(payload{Event: "Stop"}))()
		if !strings.Contains(span.Stdout, message) || (message == "") != (span.Stdout == "") {
			b.Fatalf("with %q queued, the hook printed %q", message, span.Stdout)
		}
		a.wantRow(func(row model.Session) bool {
			return len(row.Queued) == 0 && (row.State == model.StateDone) == (message == "")
		})
		a.run(a.hook(payload{Event: "UserPromptSubmit", Prompt: "measure"}))
		return span.Ended.Sub(span.Began)
	}
	taken := inTurns(scaled(250),
		func() time.Duration { rest(pause, pause); return a.statusHook() },
		func() time.Duration { return stop("") },
		func() time.Duration { return stop(a.command()) },
		timedSync(b, s))
	status, nothingQueued, withMessage, sync := taken[0], taken[1], taken[2], taken[3]

	// The target is the same cost, with a tenth for noise.
	comparison{"Stop hook, with nothing queued", "a status hook", nothingQueued, status, 1.1}.report(b)
	allowance := float64(sync.percentile(50)) / float64(status.percentile(50))
	against := fmt.Sprintf("a status hook (an fsync is %.2f of one)", allowance)
	comparison{"Stop hook, with a message", against, withMessage, status, 2 + allowance}.report(b)
}
