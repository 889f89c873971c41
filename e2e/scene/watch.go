package scene

import (
	"fmt"
	"slices"
	"sync"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// Watcher keeps every update that the bridge publishes. It does not count as a dashboard.
type Watcher struct {
	scene   *Scene
	mu      sync.Mutex
	updates []model.Update
}

// Watch starts a watcher, and waits for its first snapshot.
func (s *Scene) Watch() *Watcher {
	s.tb.Helper()
	w := &Watcher{scene: s}
	var watching sync.WaitGroup
	s.tb.Cleanup(watching.Wait)
	watching.Go(func() {
		client := s.Client()
		defer client.Close()
		for update, err := range client.Watch(s.tb.Context(), bridgeclient.WatchOptions{}) {
			if err == nil {
				w.mu.Lock()
				w.updates = append(w.updates, update)
				w.mu.Unlock()
			}
		}
	})
	s.Eventually(func() error { return Unless(len(w.Updates()) > 0, "the watch has no snapshot") })
	return w
}

// Updates returns the updates so far.
func (w *Watcher) Updates() []model.Update {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.updates)
}

// WantAlerts waits for as many calls to the person as are given, and checks
// that they were for these sessions, in this order.
func (w *Watcher) WantAlerts(sessions ...model.SessionKey) {
	w.scene.tb.Helper()
	var have []model.SessionKey
	w.scene.Eventually(func() error {
		have = nil
		for _, update := range w.Updates() {
			if update.Alert != nil {
				have = append(have, update.Alert.Sessions...)
			}
		}
		return Unless(len(have) >= len(sessions), "want alerts for %v, have %v", sessions, have)
	})
	w.scene.check(Unless(slices.Equal(have, sessions), "want alerts for %v, have %v", sessions, have))
}

// WantNever checks that no row so far has been as described.
func (w *Watcher) WantNever(what string, is func(model.Session) bool) {
	w.scene.tb.Helper()
	w.scene.check(w.Never(what, is))
}

// Never is [Watcher.WantNever] for a scenario that may try again.
func (w *Watcher) Never(what string, is func(model.Session) bool) error {
	for _, update := range w.Updates() {
		if slices.ContainsFunc(update.Sessions, is) {
			return fmt.Errorf("a row was %s:\n%s", what, describe(update.Sessions))
		}
	}
	return nil
}

// WantOnce waits until some row has been as described, however briefly.
func (w *Watcher) WantOnce(what string, is func(model.Session) bool) {
	w.scene.tb.Helper()
	w.scene.Eventually(func() error {
		seen := slices.ContainsFunc(w.Updates(), func(update model.Update) bool { return slices.ContainsFunc(update.Sessions, is) })
		return Unless(seen, "no row was ever %s", what)
	})
}
