package resume

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// running returns a row for each session that runs now. The bridge lacks one that has been opened
// and has yet to report, and for a moment after it starts it lacks those in an agent's registry.
func (s Sessions) running(rows []model.Session, notes []opened) map[model.SessionKey]model.Session {
	running := map[model.SessionKey]model.Session{}
	for _, listing := range s.listings() {
		key := listing.Session
		running[key] = model.Session{ID: key.ID, Agent: key.Agent, PID: listing.PID, Attach: listing.Attach, Alive: true}
	}
	for _, note := range notes {
		key := note.Session
		// A process can go on to another session, as after /clear.
		movedOn := slices.ContainsFunc(rows, func(row model.Session) bool {
			return row.Alive && !row.Refused && row.Key() != key && proc.Descends(row.PID, note.Process)
		})
		if !movedOn {
			running[key] = model.Session{ID: key.ID, Agent: key.Agent, PID: note.Process.PID, Pane: note.Pane, Alive: true}
		}
	}
	for _, row := range rows {
		if row.Alive && !row.Refused {
			row.Pane = cmp.Or(row.Pane, running[row.Key()].Pane)
			running[row.Key()] = row
		}
	}
	return running
}

// listings returns the sessions in the agents' registries whose processes are alive.
func (s Sessions) listings() (listings []agent.Listing) {
	for _, adapter := range agents.All() {
		lister, lists := adapter.(agent.Lister)
		if !lists || lister.ConfigDir(s.Getenv) == "" {
			continue
		}
		configDir := lister.ConfigDir(s.Getenv)
		files, _ := os.ReadDir(lister.RegistryDir(configDir)) // a missing folder lists nothing
		for _, file := range files {
			pid, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json"))
			if err != nil {
				continue
			}
			listing, err := lister.ReadListing(configDir, pid)
			if err == nil && !listing.NoSession && listing.ParkedJob == "" && writerRuns(listing) {
				listings = append(listings, listing)
			}
		}
	}
	return listings
}

// writerRuns tells a live listing from one that a crash or a reboot has left, whose pid may be in use again.
func writerRuns(listing agent.Listing) bool {
	info, err := proc.Read(listing.PID)
	if err != nil {
		return false
	}
	if listing.Started == "" { // older versions do not say
		adapter, _, isAgent := agents.Identify(info, nil)
		return isAgent && adapter.Name() == listing.Session.Agent
	}
	return proc.StartedAt(info.Process, listing.Started)
}
