package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	transcriptExt   = ".jsonl"
	maxListingBytes = 1 << 20
	shortIDLength   = 8
	// maxProjectName is where Claude Code cuts a project's folder name and adds a hash.
	maxProjectName = 200
	// fileClockTick is how far a file's time can trail the clock.
	fileClockTick = 10 * time.Millisecond
)

// registryEntry is CONFIG/sessions/PID.json. Its times are in milliseconds.
type registryEntry struct {
	PID        int    `json:"pid"`
	Session    string `json:"sessionId"`
	Cwd        string `json:"cwd"`
	ProcStart  string `json:"procStart"`
	StartedAt  int64  `json:"startedAt"`
	UpdatedAt  int64  `json:"updatedAt"`
	StatusAt   int64  `json:"statusUpdatedAt"`
	Status     string `json:"status"`
	WaitingFor string `json:"waitingFor"`
	Version    string `json:"version"`
	Kind       string `json:"kind"`
	Entrypoint string `json:"entrypoint"`
	JobID      string `json:"jobId"`
	Name       string `json:"name"`
	NameSource string `json:"nameSource"`
}

var statuses = map[string]model.Status{
	"busy":    model.StatusBusy,
	"waiting": model.StatusWaiting,
	"idle":    model.StatusIdle,
	"shell":   model.StatusIdle, // at its input line, with a background shell running
}

// RegistryDir implements [agent.Lister].
func (Adapter) RegistryDir(configDir string) string { return filepath.Join(configDir, "sessions") }

// ReadListing implements [agent.Lister].
func (a Adapter) ReadListing(configDir string, pid int) (agent.Listing, error) {
	path := filepath.Join(a.RegistryDir(configDir), strconv.Itoa(pid)+".json")
	data, err := safefile.ReadFile(path, maxListingBytes)
	if err != nil {
		return agent.Listing{}, fmt.Errorf("read Claude Code's registry: %w", err)
	}
	var entry registryEntry
	if err := agent.DecodeObject(data, &entry); err != nil {
		return agent.Listing{}, fmt.Errorf("read %s: %w", path, err)
	}
	if entry.PID != pid || entry.Session == "" {
		return agent.Listing{}, fmt.Errorf("read %s: it names no session of process %d", path, pid)
	}
	listing := agent.Listing{
		Session:    a.key(entry.Session),
		PID:        pid,
		Started:    entry.ProcStart,
		Registered: fromMillis(entry.StartedAt),
		Facts:      entry.facts(configDir),
		Status:     statuses[entry.Status],
		StatusAt:   entry.statusTime(path),
		WaitingFor: entry.WaitingFor,
		Worker:     entry.Kind == "bg",
		Entrypoint: entry.Entrypoint,
		Drift:      agent.Drift{Version: entry.Version},
	}
	if listing.Worker {
		listing.Attach = attachCommand(cmp.Or(entry.JobID, shortID(entry.Session)))
	} else {
		listing.Headless = entry.Entrypoint != "" && entry.Entrypoint != "cli"
	}
	return listing, nil
}

// statusTime falls back on the file's own time where the entry gives none, or only
// whole seconds. Using the time of reading would let an old status override later
// events.
func (e registryEntry) statusTime(path string) time.Time {
	stated := fromMillis(cmp.Or(e.StatusAt, e.UpdatedAt))
	if e.Status == "" || stated.Nanosecond() != 0 {
		return stated
	}
	info, err := os.Stat(path)
	if err != nil {
		return stated
	}
	if written := info.ModTime().Add(fileClockTick); stated.IsZero() || written.Truncate(time.Second).Equal(stated) {
		return written
	}
	return stated
}

func (e registryEntry) facts(configDir string) model.Facts {
	facts := model.Facts{Cwd: e.Cwd, Transcript: transcriptPath(configDir, e.Cwd, e.Session)}
	switch e.NameSource {
	case "user":
		facts.Name = e.Name
	case "derived": // made from the folder's name, so it says less than a prompt does
	default:
		facts.AutoName = e.Name
	}
	return facts
}

func attachCommand(job string) []string {
	if strings.HasPrefix(job, "-") {
		return nil // it would be read as a flag
	}
	return []string{program, "attach", job}
}

func shortID(id string) string { return id[:min(len(id), shortIDLength)] }

func fromMillis(millis int64) time.Time {
	at := time.UnixMilli(millis).UTC()
	if millis <= 0 || at.Year() > 9999 { // a later year has no JSON form
		return time.Time{}
	}
	return at
}

// transcriptPath returns where a session's transcript is, or will be. It is
// empty if that cannot be told.
func transcriptPath(configDir, cwd, id string) string {
	if cwd == "" || strings.Contains(id, "/") {
		return ""
	}
	projects, project, file := filepath.Join(configDir, "projects"), projectName(cwd), id+transcriptExt
	if len(project) <= maxProjectName {
		return filepath.Join(projects, project, file)
	}
	// The hash differs between builds, so look for the folder that has the file.
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		if !strings.HasPrefix(folder.Name(), project[:maxProjectName]) {
			continue
		}
		path := filepath.Join(projects, folder.Name(), file)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// projectName replaces all but ASCII letters and digits, one UTF-16 unit at a time.
func projectName(cwd string) string {
	var name strings.Builder
	for _, r := range cwd {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name.WriteRune(r)
		} else {
			name.WriteString(strings.Repeat("-", utf16.RuneLen(r)))
		}
	}
	return name.String()
}
