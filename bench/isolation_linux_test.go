package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

const (
	slowSync  = 400 * time.Millisecond
	hugeBytes = 5 << 20
	// hookPause lets the bridge be done with the last hook.
	hookPause = 5 * time.Millisecond
)

// hugeWrite is a request to write 5 MB of HTML.
func hugeWrite(name string) payload {
	const line = `<p class="note">Totals round once, &amp; at the <b>end</b>.</p>` + "\n"
	return payload{Event: "PermissionRequest", Tool: "Write", Input: map[string]string{"file_path": name, "content": strings.Repeat(line, hugeBytes/len(line))}}
}

func (a *agent) openRequest() model.RequestID {
	a.b.Helper()
	return a.wantRow(func(row model.Session) bool { return len(row.Requests) == 1 }).Requests[0].ID
}

// hooksWhile times status hooks, one after another, for as long as something lasts.
func (a *agent) hooksWhile(lasts func() bool) (taken samples) {
	for lasts() {
		rest(hookPause, hookPause)
		taken = append(taken, a.run(a.hook(bash("PostToolUse", a.command()))))
	}
	return taken
}

// besideUsual takes turns between hooks that are disturbed and as many that are not.
func (a *agent) besideUsual(rounds int, disturbed func() samples) (ours, usual samples) {
	for range rounds {
		ours = append(ours, disturbed()...)
		rest(settle, frame)
		left := len(ours) - len(usual)
		usual = append(usual, a.hooksWhile(func() bool { left--; return left >= 0 })...)
	}
	if dropped := a.scene.Dropped(); len(dropped) > 0 {
		a.b.Errorf("the bridge dropped %v", dropped)
	}
	return ours, usual
}

func BenchmarkBesideSlowSync(b *testing.B) {
	s := scene.New(b)
	s.StartBridge(s.SlowDisk(slowSync)...)
	deciding, other := startAgent(b, s), startAgent(b, s)
	ours, usual := other.besideUsual(scaled(20), func() samples {
		exited := deciding.start(deciding.hook(bash("PermissionRequest", deciding.command())))
		defer exited()
		return other.hooksWhile(s.Start("agenttui", "approve", string(deciding.openRequest())).Alive)
	})
	comparison{fmt.Sprintf("Status hook while another session's decision syncs for %s", slowSync), "its usual time", ours, usual, 2}.reportAt(b, 95)
}

func BenchmarkBesideHugeRequest(b *testing.B) {
	s := scene.Ready(b)
	writing, other := startAgent(b, s), startAgent(b, s)
	watcher, huge := s.Watch(), writing.hook(hugeWrite("page.html"))
	ours, usual := other.besideUsual(scaled(30), func() samples {
		seen := len(watcher.Updates())
		exited := writing.start(huge)
		defer exited()
		// It is in flight from the start of its hook until a moment after it shows, while it is written.
		var shown time.Time
		began := time.Now()
		taken := other.hooksWhile(func() bool {
			if shown.IsZero() && showsRequest(watcher.Updates()[seen:]) {
				shown = time.Now()
			}
			if time.Since(began) > scene.Patience {
				b.Fatalf("the request never showed, and the bridge dropped %v", s.Dropped())
			}
			return shown.IsZero() || time.Since(shown) < settle
		})
		s.Must("agenttui", "deny", string(writing.openRequest()))
		return taken
	})
	comparison{"Status hook while another session's 5 MB request is in flight", "its usual time", ours, usual, 2}.reportAt(b, 95)
}

func showsRequest(updates []model.Update) bool {
	for _, update := range updates {
		for _, row := range update.Sessions {
			if len(row.Requests) > 0 {
				return true
			}
		}
	}
	return false
}

func BenchmarkMemoryOfHugeRequest(b *testing.B) {
	s := scene.Ready(b)
	a, dashboard := startAgent(b, s), openDashboard(b, s)
	bridgeGrowth, dashboardGrowth := peakGrowth(b, s.Bridge().PID), peakGrowth(b, dashboard.PID)
	for i := range 3 {
		name := fmt.Sprintf("page%d.html", i)
		exited := a.start(a.hook(hugeWrite(name)))
		dashboard.await(func(screen string) bool {
			return strings.Contains(screen, name) && strings.Contains(screen, "Totals round once")
		})
		for range 2 { // the first press opens a long request in full
			rest(reading, frame)
			dashboard.press("a")
		}
		if span := exited(); !strings.Contains(span.Stdout, `"allow"`) {
			b.Fatalf("the hook printed %.200q", span.Stdout)
		}
	}
	reportMemory(b, "Added to the bridge by a 5 MB request", bridgeGrowth(), 50)
	reportMemory(b, "Added to the dashboard", dashboardGrowth(), 50)
}

func BenchmarkMemoryOfHistory(b *testing.B) {
	s, records := scene.New(b), scaled(100_000)
	storeOutcomes(b, home.At(s.State), records)
	growth := peakGrowth(b, s.StartBridge().PID)
	all, err := s.Client().History(b.Context(), model.HistoryFilter{})
	if check(b, err); len(all) != records {
		b.Fatalf("%d records came", len(all))
	}
	reportMemory(b, fmt.Sprintf("Added to the bridge by sending %d records", records), growth(), 20)
}

func BenchmarkBurst(b *testing.B) {
	burst := func(requests int) (written, watched int) {
		s := scene.Ready(b)
		a, bridge := startAgent(b, s), s.Bridge()
		rest(reading, frame)
		before := procCounter(b, bridge.PID, "io", "wchar:")
		watch := s.Start("agenttui", "watch", "--json")
		for range requests {
			a.start(a.hook(bash("PermissionRequest", a.command())))
			rest(2*hookPause, hookPause)
		}
		rest(2*reading, frame)
		watched = len(watch.Output().Stdout)
		written = procCounter(b, bridge.PID, "io", "wchar:") - before - watched
		a.wantRow(func(row model.Session) bool { return len(row.Requests) == requests })
		return written, watched
	}
	smallWritten, smallWatched := burst(32)
	largeWritten, largeWatched := burst(model.MaxOpenRequests)
	reportGrowth(b, "Journal writes for 32 and 256 requests in one session", smallWritten, largeWritten)
	reportGrowth(b, "The output of watch --json for them", smallWatched, largeWatched)
}
