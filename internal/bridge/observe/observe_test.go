package observe

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is an observer on a temporary folder, and the sink that it reports to.
type rig struct {
	*Observer
	tb       testing.TB
	dir      string
	listings chan agent.Listing
	events   chan model.Event
}

func newRig(tb testing.TB) *rig {
	tb.Helper()
	r := &rig{tb: tb, dir: tb.TempDir(), listings: make(chan agent.Listing, 1<<10), events: make(chan model.Event, 1<<13)}
	r.Observer = New(r, nil)
	tb.Cleanup(r.Close)
	return r
}

func (r *rig) Listed(_ model.Process, listing agent.Listing) { r.listings <- listing }

func (r *rig) Transcribed(_ model.SessionKey, events []model.Event) {
	for _, event := range events {
		r.events <- event
	}
}

func (*rig) Grew(model.SessionKey, bool) {}

func (*rig) Drifted(model.SessionKey, agent.Drift) {}

func (r *rig) must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

func (r *rig) at(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) put(name, content string, flag int) {
	r.tb.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.at(name)), 0o700))
	file, err := os.OpenFile(r.at(name), os.O_WRONLY|os.O_CREATE|flag, 0o600)
	r.must(err)
	defer file.Close()
	_, err = fmt.Fprint(file, content)
	r.must(err)
}

func (r *rig) write(name, content string)  { r.put(name, content, os.O_TRUNC) }
func (r *rig) append(name, content string) { r.put(name, content, os.O_APPEND) }

func (r *rig) replace(name, content string) {
	r.write(name+".tmp", content)
	r.must(os.Rename(r.at(name+".tmp"), r.at(name)))
}

func receive[T any](tb testing.TB, from <-chan T) (value T) {
	tb.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		tb.Fatalf("no %T was reported", value)
	}
	return value
}
