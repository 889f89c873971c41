// Package replay is `agenttui replay`. It plays a recording through the adapters
// into a bridge of its own, one entry at a time and by the recording's clock, so
// the same file always gives the same rows.
//
// That bridge reads no path that the recording names, and knows no tmux.
package replay

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// Player plays one recording, once.
type Player struct {
	entries  []recording.Entry
	bridge   *private
	standIns *standIns
	hooks    *hooks
	changes  *changes
	findings findings
}

// Open starts the private bridge. The caller must close the player.
func Open(ctx context.Context, file recording.Recording) (*Player, error) {
	p := &Player{entries: inOrder(file.Entries), standIns: newStandIns(file.Entries)}
	start := file.Header.At
	if len(p.entries) > 0 && (start.IsZero() || p.entries[0].At.Before(start)) {
		start = p.entries[0].At
	}
	var err error
	if p.bridge, err = openPrivate(ctx, start); err != nil {
		return nil, err
	}
	if p.hooks, err = newHooks(p.bridge, &p.findings, file.Entries); err == nil {
		p.changes, err = newChanges(p.bridge, p.standIns)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// inOrder sorts by time: a recorder that lags reads of some things after others that followed them.
func inOrder(entries []recording.Entry) []recording.Entry {
	entries = slices.Clone(entries)
	var stop time.Time
	for i, entry := range entries {
		entries[i].At = entry.At.UTC()
		if entry.Kind == recording.KindStop {
			stop = entries[i].At
		}
	}
	for i, entry := range entries {
		if at := entry.At.Add(inferenceTime); isInferred(entry.Ending) && (stop.IsZero() || at.Before(stop)) {
			entries[i].At = at
		} else if isInferred(entry.Ending) {
			entries[i].At = stop
		}
	}
	slices.SortStableFunc(entries, func(a, b recording.Entry) int { return a.At.Compare(b.At) })
	return entries
}

// Listen lets a dashboard watch, and returns the folder for its client.
func (p *Player) Listen(ctx context.Context) (string, error) {
	return p.bridge.home().Dir, p.bridge.listen(ctx)
}

// Play plays every entry, and passes show each change that comes of it. If pause is
// set, it is called with the recorded time that passes before each step.
func (p *Player) Play(ctx context.Context, pause func(time.Duration), show func(model.Update) error) error {
	step := func(at time.Time, act func() error) error {
		if pause != nil {
			pause(at.Sub(p.bridge.now()))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		p.bridge.clock.Store(&at)
		p.bridge.steps.Advance()
		if err := act(); err != nil {
			return err
		}
		if update, changed := p.changes.next(ctx); changed {
			return show(update)
		}
		return nil
	}
	for _, entry := range p.entries {
		for due := p.bridge.steps.Advance(); due.After(p.bridge.now()) && !due.After(entry.At); due = p.bridge.steps.Advance() {
			if err := step(due, func() error { return nil }); err != nil {
				return err
			}
		}
		if err := step(entry.At, func() error { return p.take(ctx, entry) }); err != nil {
			return fmt.Errorf("line %d: %w", entry.Line, err)
		}
	}
	return nil
}

func (p *Player) take(ctx context.Context, entry recording.Entry) error {
	switch entry.Kind {
	case recording.KindHook:
		parent, err := p.standIns.get(ctx, entry.Process)
		if err == nil {
			p.hooks.run(parent, entry)
		}
		return err
	case recording.KindEnding:
		p.hooks.end(ctx, entry)
	case recording.KindRegistry:
		return p.list(ctx, entry)
	case recording.KindTranscript:
		if decoder, ok := agents.Ability[agent.TranscriptDecoder](entry.Agent); ok {
			events, drift := decoder.DecodeTranscript(entry.Data())
			p.findings.addDrift(entry, drift)
			p.bridge.steps.Transcribed(model.SessionKey{Agent: entry.Agent, ID: entry.Session}, entry.Subagent, events)
		}
	case recording.KindExit:
		if gone, wasLive := p.standIns.end(entry.Process); wasLive {
			p.bridge.steps.Exited(gone.Process)
		}
	default:
	}
	return nil
}

// list writes a registry entry in the private HOME, for the bridge to read as it does a real one.
func (p *Player) list(ctx context.Context, entry recording.Entry) error {
	lister, _ := agents.Ability[agent.Relister](entry.Agent) // the reader has checked it
	if len(entry.Data()) == 0 && !p.standIns.isLive(entry.Process) {
		return nil // the removal was seen after the exit, and must not bring the process back
	}
	owner, err := p.standIns.get(ctx, entry.Process)
	if err != nil {
		return err
	}
	configDir := lister.ConfigDir(p.bridge.getenv)
	path := filepath.Join(lister.RegistryDir(configDir), strconv.Itoa(owner.PID)+".json")
	if len(entry.Data()) == 0 {
		return os.RemoveAll(path)
	}
	if err := writeAt(path, lister.Relist(entry.Data(), owner.PID, proc.StartText(owner.Process)), entry.At); err != nil {
		return err
	}
	listing, err := lister.ReadListing(configDir, owner.PID)
	if p.findings.addDrift(entry, listing.Drift); err != nil {
		p.findings.add(entry, "a registry entry was not understood")
	}
	p.bridge.steps.Listed(owner.Process)
	return nil
}

// writeAt sets the file's time too, which stands for that of a status that has none.
func writeAt(path string, data []byte, at time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(path, at, at)
}

// Rows returns every row as it is now.
func (p *Player) Rows() model.Update { return p.changes.all() }

// Findings returns what the adapters or the bridge made nothing of, each with its line.
func (p *Player) Findings() []string { return p.findings.list() }

// Close ends the bridge and the stand-ins, and removes the folder.
func (p *Player) Close() {
	p.bridge.close()
	p.standIns.close()
}
