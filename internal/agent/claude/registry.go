package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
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
	PID        int     `json:"pid"`
	Session    string  `json:"sessionId"`
	Cwd        string  `json:"cwd"`
	ProcStart  string  `json:"procStart"`
	StartedAt  int64   `json:"startedAt"`
	UpdatedAt  int64   `json:"updatedAt"`
	StatusAt   int64   `json:"statusUpdatedAt"`
	Status     keyword `json:"status"`
	WaitingFor string  `json:"waitingFor"`
	Version    string  `json:"version"`
	Kind       keyword `json:"kind"`
	Spare      keyword `json:"spare"`
	Entrypoint string  `json:"entrypoint"`
	JobID      string  `json:"jobId"`
	ParkedJob  string  `json:"parkedJobId"`
	Name       string  `json:"name"`
	NameSource string  `json:"nameSource"`
}

// keyword is a member that decides whether there is a row. One of another type
// reads as an unknown value, where a plain string would read as missing.
type keyword string

func (k *keyword) UnmarshalJSON(data []byte) error {
	if text := string(data); text == "true" || text == "false" {
		*k = keyword(text)
	} else if json.Unmarshal(data, (*string)(k)) != nil {
		*k = "(another type)"
	}
	return nil
}

const dialogOpen = "dialog open"

var (
	statuses = map[keyword]model.Status{
		"":        "", // older versions give none
		"busy":    model.StatusBusy,
		"waiting": model.StatusWaiting,
		"idle":    model.StatusIdle,
		"shell":   model.StatusIdle, // at its input line, with a background shell running
	}
	// kindHasSession has every known kind of process.
	kindHasSession = map[keyword]bool{"": true, "interactive": true, "bg": true, "daemon": false, "daemon-worker": false}
	knownWaits     = []string{"", "permission prompt", "input needed", "sandbox request", "worker request", dialogOpen}
)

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
	err = agent.DecodeObject(data, &entry)
	drift := entry.drift(data)
	if err == nil && (entry.PID != pid || entry.Session == "") {
		err = fmt.Errorf("it names no session of process %d", pid)
		if !entry.hasNoSession() {
			drift.Note(model.DriftRegistry, "an entry without its pid or sessionId")
		}
	}
	if err != nil {
		return agent.Listing{Session: a.key(""), Drift: drift}, fmt.Errorf("read %s: %w", path, err)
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
		Dialog:     entry.Status == "waiting" && entry.WaitingFor == dialogOpen,
		NoSession:  entry.hasNoSession(),
		Unsure:     len(entry.unknownKeywords()) > 0,
		Job:        entry.JobID,
		ParkedJob:  entry.ParkedJob,
		Worker:     entry.Kind == "bg",
		Entrypoint: entry.Entrypoint,
		Drift:      drift,
	}
	if listing.Worker {
		listing.Attach = attachCommand(cmp.Or(entry.JobID, shortID(entry.Session)))
	} else {
		listing.Headless = entry.Entrypoint != "" && entry.Entrypoint != "cli"
	}
	return listing, nil
}

func (e registryEntry) hasNoSession() bool {
	hasSession, known := kindHasSession[e.Kind]
	return e.Spare == "true" || known && !hasSession
}

// unknownKeywords returns them as "member=value".
func (e registryEntry) unknownKeywords() (unknown []string) {
	if _, known := kindHasSession[e.Kind]; !known {
		unknown = append(unknown, "kind="+string(e.Kind))
	}
	if _, known := statuses[e.Status]; !known {
		unknown = append(unknown, "status="+string(e.Status))
	}
	if e.Spare != "" && e.Spare != "true" && e.Spare != "false" {
		unknown = append(unknown, "spare="+string(e.Spare))
	}
	return unknown
}

// drift returns what is unknown in an entry that was decoded from data. Half a file has nothing unknown.
func (e registryEntry) drift(data []byte) agent.Drift {
	drift := agent.Drift{Version: e.Version}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(data, new(registryEntry))); ok {
		drift.Note(model.DriftRegistry, cmp.Or(mismatch.Field, "entry")+"=(another type)")
	}
	for _, name := range e.unknownKeywords() {
		drift.Note(model.DriftRegistry, name)
	}
	if !slices.Contains(knownWaits, e.WaitingFor) {
		drift.NoteValue(model.DriftRegistry, "waitingFor", waitName(e.WaitingFor))
	}
	return drift
}

// waitName keeps a dialog's own label, which can quote a command, out of a bug report.
func waitName(wait string) string {
	const maxWords = 3
	if len(strings.Fields(wait)) > maxWords || strings.ContainsFunc(wait, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune(" -_", r) }) {
		return "(other text)"
	}
	return wait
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
