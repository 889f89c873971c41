package store

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
)

func TestAFloodIsBatchedButARequestNeverWaits(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		connections, batches := NewConnections(nil, nil), make(chan int, 2000)
		arrivals := connections.arrivals
		go connections.Forward(ctx, func(msg tea.Msg) {
			batch, _ := msg.(Arrivals)
			batches <- len(batch)
		})
		for range 2000 {
			time.Sleep(time.Second / 2000)
			arrivals <- Arrival{}
		}
		arrivals <- Arrival{Update: model.Update{Sessions: []model.Session{{Requests: []model.Request{{}}}}}}
		synctest.Wait()

		count, total := len(batches), 0
		for range count {
			total += <-batches
		}
		if count > 62 || total != 2001 {
			t.Errorf("%d arrivals in %d batches, want all 2001 in about 60", total, count)
		}
	})
}
