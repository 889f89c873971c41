package timeline

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
)

const (
	// reloadGap is the least time between two loads from one machine, whose rules may decide many calls a second.
	reloadGap = 500 * time.Millisecond
	// A listing can be megabytes. The gap is restFactor times what the last load took, up to maxReloadGap.
	restFactor, maxReloadGap = 10, 10 * time.Second
)

// source is one machine's timeline, during one visit to the view.
type source struct {
	store.Machine
	// timeline keeps the Looked and Seen of the visit's first load, so that what was new stays so while it is read.
	timeline model.Timeline
	skew     time.Duration
	loaded   bool
	err      error

	// asked is when the last load began, or zero if another is due, and revision is what it was for.
	asked    time.Time
	revision int
	loading  bool
	took     time.Duration
	// told is how far the bridge has been told that the look reached.
	told model.TimelineCursor
}

// sources keeps each machine's timeline up to date.
type sources struct {
	env *screen.Env
	all []*source
	// version changes whenever their entries may have.
	version int
}

// leave frees the entries, but for those of a lost machine, which could not be loaded again.
func (s *sources) leave() {
	s.all = slices.DeleteFunc(s.all, func(from *source) bool { return s.env.Store.Live(from.Name) })
	s.version++
}

// load asks each machine whose timeline is missing or out of date.
func (s *sources) load() tea.Cmd {
	machines := s.env.Store.Machines()
	isOf := func(from *source, machine store.Machine) bool {
		return from.Name == machine.Name && from.Client == machine.Client
	}
	if before := s.all; !slices.EqualFunc(before, machines, isOf) {
		s.all, s.version = make([]*source, len(machines)), s.version+1
		for i, machine := range machines {
			s.all[i] = &source{Machine: machine}
			if at := slices.IndexFunc(before, func(from *source) bool { return isOf(from, machine) }); at >= 0 {
				s.all[i] = before[at]
			}
		}
	}
	var loads []tea.Cmd
	for _, from := range s.all {
		if s.isDue(from) {
			loads = append(loads, s.ask(from))
		}
	}
	return tea.Batch(loads...)
}

func (s *sources) isDue(from *source) bool {
	if !s.env.Store.Live(from.Name) {
		from.asked, from.told = time.Time{}, 0 // what failed as the link was lost is tried again once it is back
		return false
	}
	isCurrent := !from.asked.IsZero() && from.revision == s.env.Store.Timeline(from.Name).Revision
	if isCurrent || from.loading || s.env.Store.Lacks(from.Name, bridgeclient.FeatureTimeline) {
		return false
	}
	next := from.asked.Add(min(max(reloadGap, restFactor*from.took), maxReloadGap))
	s.env.Loop.WakeAt(next)
	return !next.After(s.env.Loop.Now())
}

func (s *sources) ask(from *source) tea.Cmd {
	from.asked, from.revision, from.loading = s.env.Loop.Now(), s.env.Store.Timeline(from.Name).Revision, true
	client, since, began := from.Client, from.timeline.Seen, from.asked
	return loop.Call(s.env.Loop, func(ctx context.Context) (model.Timeline, error) {
		return client.Timeline(ctx, since)
	}, func(timeline model.Timeline, err error) tea.Cmd {
		if from.loading, from.err, from.took = false, err, s.env.Loop.Now().Sub(began); err != nil {
			return nil
		}
		if from.loaded {
			timeline.Looked, timeline.Seen = from.timeline.Looked, from.timeline.Seen
		}
		from.timeline, from.skew, from.loaded = timeline, s.env.Store.Skew(from.Name), true
		s.version++
		return nil
	})
}

// look tells each bridge that what was loaded from it is on screen.
func (s *sources) look() tea.Cmd {
	var looks []tea.Cmd
	for _, from := range s.all {
		client, through := from.Client, from.timeline.Latest
		if through == from.told || !s.env.Store.Live(from.Name) {
			continue
		}
		from.told = through
		looks = append(looks, loop.Attempt(s.env.Loop, func(ctx context.Context) error {
			return client.LookAtTimeline(ctx, through)
		}, func(err error) tea.Cmd {
			if err != nil {
				s.env.Notice.Fail("Cannot mark the timeline"+page.On(from.Name)+" as seen", err)
			}
			return nil
		}))
	}
	return tea.Batch(looks...)
}

// troubles says why entries may be missing.
func (s *sources) troubles() (texts []string) {
	for _, from := range s.all {
		switch where := page.On(from.Name); {
		case s.env.Store.Lacks(from.Name, bridgeclient.FeatureTimeline):
			texts = append(texts, "The bridge"+where+" is older than this dashboard, and keeps no timeline. Upgrade it if need be, and run `agenttui bridge stop`.")
		case !s.env.Store.Live(from.Name):
			texts = append(texts, "The bridge"+where+" is not connected, so its latest entries are missing.")
		case from.err != nil:
			texts = append(texts, "Cannot read the timeline"+where+": "+from.err.Error())
		}
		for _, note := range from.timeline.Notes {
			if from.Name != "" {
				note = from.Name + ": " + note
			}
			texts = append(texts, note)
		}
	}
	return texts
}

// looked returns the earliest of the machines' last looks, by our clock, or zero.
func (s *sources) looked() (earliest time.Time) {
	for _, from := range s.all {
		if at := from.timeline.Looked; !at.IsZero() && (earliest.IsZero() || at.Add(from.skew).Before(earliest)) {
			earliest = at.Add(from.skew)
		}
	}
	return earliest
}

func (s *sources) anyLoaded() bool {
	return slices.ContainsFunc(s.all, func(from *source) bool { return from.loaded })
}
