// Package recorder is `agenttui record`. It takes the hooks' notes from package
// tap, and reads the agents' files itself, so it needs no bridge and changes nothing for one.
package recorder

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/recording/mask"
	"github.com/agenttui/agenttui/internal/recording/tap"
	"github.com/agenttui/agenttui/internal/sender/hook"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

// lookInterval is the longest time between two looks at the agents' files. Each hook brings one too.
const lookInterval = 50 * time.Millisecond

// Options say what to record, and where.
type Options struct {
	Home home.Home
	Path string
	// Full leaves the text unmasked.
	Full bool
	// Wrappers are the agent_commands of the config.
	Wrappers map[string]model.Agent
	Getenv   agent.Getenv
	// Started is called once nothing more can be missed, and Saved with each entry as it was written.
	Started func()
	Saved   func(recording.Entry)
}

type recorder struct {
	out         *output
	notes       *tap.Reader
	processes   *processes
	registries  *registries
	transcripts *transcripts
	hooks       int
	// waiting are the numbers of the hooks that wait for an answer, by their own process.
	waiting map[model.Process]int
}

// Run records until ctx ends, and returns how many hooks it missed.
func Run(ctx context.Context, options Options) (missed int, err error) {
	r := &recorder{out: &output{saved: options.Saved}, waiting: map[model.Process]int{}}
	started := time.Now()
	r.processes = &processes{out: r.out, wrappers: options.Wrappers, live: map[model.Process]int{}, sessions: map[model.Process]model.SessionKey{}}
	r.transcripts = &transcripts{out: r.out, since: started, tails: map[transcriptKey]*tail{}}
	r.registries = newRegistries(r.out, r.processes, r.transcripts, options.Getenv)
	if above, found := r.agentAbove(); found {
		return 0, fmt.Errorf("this process runs under an agent (%s, pid %d), so it may not record; run it in a terminal of your own", above.Name, above.PID)
	}
	if r.notes, err = tap.Open(options.Home); err != nil {
		return 0, err
	}
	defer r.notes.Close()
	header := recording.Header{Version: version.String(), System: runtime.GOOS, Masked: !options.Full, At: started.UTC()}
	if r.out.file, err = recording.Create(options.Path, header); err != nil {
		return 0, err
	}
	if header.Masked {
		r.out.masker = mask.New()
	}
	r.out.since = started
	options.Started()

	for stopping := false; !stopping && err == nil && r.out.err == nil; r.notes.Wait(lookInterval) {
		stopping = ctx.Err() != nil // one more look takes in all that came before the stop
		r.look()
		missed, err = r.notes.Missed()
	}
	r.out.write(recording.Entry{Kind: recording.KindStop, At: time.Now(), Missed: missed})
	return missed, errors.Join(err, r.out.err, r.out.file.Close())
}

func (r *recorder) agentAbove() (tap.Process, bool) {
	above, name := r.processes.nearest(tap.Chain(), r.registries.agentOf)
	return above, name != ""
}

func (r *recorder) look() {
	// Whatever had gone by now has nothing more to say than the steps below find.
	hooksGone, processesGone, now := gone(r.waiting), gone(r.processes.live), time.Now()
	for note := range r.notes.Take() {
		if note.Ending != nil {
			r.endWait(note.Chain[0].Process, note.Ending, note.At)
		} else {
			r.addHook(note)
		}
	}
	r.registries.read()
	r.transcripts.read()
	for _, process := range hooksGone {
		r.endWait(process, nil, now)
	}
	for _, process := range processesGone {
		r.transcripts.pause(r.processes.live[process])
		r.processes.exited(process, now)
	}
}

// gone returns the processes that have exited, in the order of their numbers.
func gone(numbers map[model.Process]int) []model.Process {
	found := slices.DeleteFunc(slices.Collect(maps.Keys(numbers)), proc.Alive)
	slices.SortFunc(found, func(a, b model.Process) int { return numbers[a] - numbers[b] })
	return found
}

func (r *recorder) addHook(note tap.Note) {
	adapter, known := agents.Lookup(note.Agent)
	if !known {
		return // the hook is of a later agenttui
	}
	// A payload that cannot be read is recorded all the same, so that it can be mended.
	event, _, _ := adapter.Decode(agent.HookCall{Args: note.Args, Payload: note.Payload})
	r.registries.addFor(note.Agent, event.Facts.Transcript)
	sender, name := r.processes.nearest(note.Chain, r.registries.agentOf)
	process := r.processes.number(sender, name, note.At)
	if event.Session.ID != "" {
		r.processes.sessions[sender.Process] = event.Session
	}
	r.hooks++
	r.out.write(recording.Entry{Kind: recording.KindHook, At: note.At, Process: process, Hook: r.hooks, Agent: note.Agent, Args: note.Args}.With(note.Payload))
	if hook.WaitsForAnswer(event) {
		r.waiting[note.Chain[0].Process] = r.hooks
	}
	r.transcripts.follow(process, event.Session, event.Facts.Transcript)
	if event.Ask != nil {
		r.transcripts.followSubagent(process, event.Session, event.Subagent.ID)
	}
}

func (r *recorder) endWait(sender model.Process, ending *model.Ending, at time.Time) {
	if number, waits := r.waiting[sender]; waits {
		delete(r.waiting, sender)
		r.out.write(recording.Entry{Kind: recording.KindEnding, At: at, Hook: number, Ending: ending})
	}
}
