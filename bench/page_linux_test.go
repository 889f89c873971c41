package bench

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const pageSessions = 20

// BenchmarkPage gives each side a bridge of its own, so that the dashboard's does not pay for the page.
func BenchmarkPage(b *testing.B) {
	desk, away := startAgent(b, scene.Ready(b)), startAgent(b, scene.Ready(b))
	addCrowd(desk.scene, pageSessions)
	addCrowd(away.scene, pageSessions)
	served := away.scene.Page("web")
	tab := served.Open(served.Pair("bench"), "").WantText("Needs attention")
	firstLoad := len(tab.Screen) + pageBytes(b, served.URL)
	arrivals := requestArrivals(b.Context(), desk.scene.Client())

	taken := inTurns(scaled(150), func() time.Duration {
		return away.timeRequest(func(command string) time.Time {
			return tab.Want(command, func(scene.TabMessage) bool { return strings.Contains(tab.Screen, "Bash: "+command) }).At
		})
	}, func() time.Duration {
		return desk.timeRequest(func(string) time.Time { return <-arrivals })
	})
	comparison{fmt.Sprintf("Request sent to an open page's socket, %d sessions", pageSessions), "to a dashboard's", taken[0], taken[1], 2}.report(b)
	memoryRows = append(memoryRows, fmt.Sprintf("The page's files and first screen\t%.1f kB\t< 100 kB: %s", float64(firstLoad)/1e3, verdict(firstLoad < 100e3)))
}

// requestArrivals watches as a dashboard does, and has the time at which each request first comes.
func requestArrivals(ctx context.Context, client *bridgeclient.Client) <-chan time.Time {
	arrivals := make(chan time.Time, 1)
	go func() {
		var last model.RequestID
		for update, err := range client.Watch(ctx, bridgeclient.WatchOptions{Dashboard: true}) {
			if err != nil {
				close(arrivals)
				return
			}
			for _, row := range update.Sessions {
				if len(row.Requests) > 0 && row.Requests[0].ID != last {
					last = row.Requests[0].ID
					arrivals <- time.Now()
				}
			}
		}
	}()
	return arrivals
}

// timeRequest times a request from its hook's exec until it has arrived.
func (a *agent) timeRequest(arrived func(command string) time.Time) time.Duration {
	a.b.Helper()
	command := a.command()
	rest(settle, frame)
	exited := a.start(a.hook(bash("PermissionRequest", command)))
	at := arrived(command)
	check(a.b, scene.Unless(!at.IsZero(), "the watch was lost"))
	a.scene.Must("agenttui", "deny", string(a.openRequest()))
	return at.Sub(exited().Began)
}

// pageBytes fetches every file that the page has, whether or not a browser would.
func pageBytes(b *testing.B, url string) (total int) {
	names, err := fs.Glob(os.DirFS(filepath.Join(scene.Root(b), "internal/client/web/static")), "*")
	check(b, err)
	for _, name := range names {
		request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, url+name, nil)
		check(b, err)
		response, err := http.DefaultClient.Do(request)
		check(b, err)
		size, err := io.Copy(io.Discard, response.Body)
		response.Body.Close()
		check(b, err)
		check(b, scene.Unless(response.StatusCode == http.StatusOK, "%s gave %s", name, response.Status))
		total += int(size)
	}
	return total
}
