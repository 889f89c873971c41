package scene

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// Configure writes these lines as config.toml. A running bridge takes it up a moment later.
func (s *Scene) Configure(lines ...string) {
	s.tb.Helper()
	s.WriteFile(filepath.Join(s.State, "config.toml"), strings.Join(lines, "\n")+"\n")
}

// Install installs Claude Code's hooks.
func (s *Scene) Install() {
	s.tb.Helper()
	s.Must("agenttui", "install", "claude")
}

// SlowDisk returns the start of a command line under which each fsync takes this much longer.
func (s *Scene) SlowDisk(delay time.Duration) []string {
	s.tb.Helper()
	return s.withSyncFault(fmt.Sprint("delay_enter=", delay.Microseconds()))
}

// FailingDisk returns the start of a command line under which each thread's
// syncs fail with an I/O error: the one numbered first, and then one in every so many.
func (s *Scene) FailingDisk(first, every int) []string {
	s.tb.Helper()
	return s.withSyncFault(fmt.Sprintf("error=EIO:when=%d+%d", first, every))
}

func (s *Scene) withSyncFault(fault string) []string {
	s.tb.Helper()
	const syncs = "fsync,fdatasync"
	return []string{Tool(s.tb, "strace"), "-f", "--seccomp-bpf", "-o", os.DevNull, "-e", "trace=" + syncs, "-e", "inject=" + syncs + ":" + fault}
}

// StartBridge starts a bridge, under a command such as [Scene.SlowDisk] if one is given, and waits until it answers.
// An open dashboard would race it to start one: wait for that one with [Scene.Bridge] instead.
func (s *Scene) StartBridge(under ...string) *Process {
	s.tb.Helper()
	s.check(os.MkdirAll(s.State, 0o700))
	bridge := s.Launch(Spec{Argv: slices.Concat(under, []string{"agenttui", "bridge"}), Log: filepath.Join(s.State, "bridge.log")})
	s.Eventually(func() error {
		if !bridge.Alive() {
			s.tb.Fatalf("the bridge exited with status %d", bridge.Wait().Code)
		}
		info, err := Query(s, (*bridgeclient.Client).Info)
		if err == nil && len(under) == 0 && info.PID != bridge.PID {
			s.tb.Fatalf("another bridge, process %d, was started first", info.PID)
		}
		return err
	})
	return bridge
}

// Bridge waits until a bridge answers, whoever started it, and returns its process.
func (s *Scene) Bridge() *Process {
	s.tb.Helper()
	var info bridgeclient.Info
	s.Eventually(func() (err error) {
		info, err = Query(s, (*bridgeclient.Client).Info)
		return err
	})
	return s.Process(info.PID)
}

// Endpoint reads endpoint.json.
func (s *Scene) Endpoint() bridgeclient.Endpoint {
	s.tb.Helper()
	endpoint, err := bridgeclient.ReadEndpoint(s.State)
	s.check(err)
	return endpoint
}

// Client returns a client for reading and watching. Change things with commands
// instead: this client has the test's own ancestry, and so its role.
func (s *Scene) Client() *bridgeclient.Client { return bridgeclient.New(s.State) }

// Query calls one method of [Scene.Client].
func Query[T any](s *Scene, method func(*bridgeclient.Client, context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	client := s.Client()
	defer client.Close()
	return method(client, ctx)
}

// Dropped returns how many things the bridge has dropped for each cause.
func (s *Scene) Dropped() map[model.DropCause]int {
	s.tb.Helper()
	health, err := Query(s, (*bridgeclient.Client).Health)
	s.check(err)
	counts := map[model.DropCause]int{}
	for _, drop := range health.Dropped {
		counts[drop.Cause] = drop.Count
	}
	return counts
}

// Ls runs `agenttui ls --json`.
func (s *Scene) Ls() model.Snapshot {
	s.tb.Helper()
	var snapshot model.Snapshot
	s.check(json.Unmarshal([]byte(s.Must("agenttui", "ls", "--json")), &snapshot))
	return snapshot
}

// Log runs `agenttui log --json` with these further arguments.
func (s *Scene) Log(args ...string) []model.Record {
	s.tb.Helper()
	var records []model.Record
	for line := range strings.Lines(s.Must(append([]string{"agenttui", "log", "--json"}, args...)...)) {
		var record model.Record
		s.check(json.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	return records
}

// WantRows waits until the rows are as wanted, and returns them.
func (s *Scene) WantRows(what string, ok func([]model.Session) bool) []model.Session {
	s.tb.Helper()
	var rows []model.Session
	s.Eventually(func() error {
		snapshot, err := Query(s, (*bridgeclient.Client).Snapshot)
		if err != nil {
			return err
		}
		rows = snapshot.Sessions
		if ok(rows) {
			return nil
		}
		return fmt.Errorf("want %s, have:\n%s", what, describe(rows))
	})
	return rows
}

// WantRow waits for a row that is as wanted, and returns it.
func (s *Scene) WantRow(what string, ok func(model.Session) bool) model.Session {
	s.tb.Helper()
	var found int
	rows := s.WantRows(what, func(rows []model.Session) bool {
		found = slices.IndexFunc(rows, ok)
		return found >= 0
	})
	return rows[found]
}

// WantOnly waits until these sessions have a row each, and there is no other.
func (s *Scene) WantOnly(ids ...model.SessionID) {
	s.tb.Helper()
	s.WantRows(fmt.Sprint("only ", ids), func(rows []model.Session) bool {
		return len(rows) == len(ids) && !slices.ContainsFunc(rows, func(row model.Session) bool { return !slices.Contains(ids, row.ID) })
	})
}

// WantSection waits until a section holds the rows with these titles, in any order, and no other.
func (s *Scene) WantSection(section model.Section, titles ...string) {
	s.tb.Helper()
	s.WantRows(fmt.Sprintf("%q in %s", titles, section), func(rows []model.Session) bool {
		var have []string
		for _, row := range rows {
			if row.Section == section {
				have = append(have, row.Title)
			}
		}
		slices.Sort(have)
		return slices.Equal(have, slices.Sorted(slices.Values(titles)))
	})
}

// WantRecord waits for a line of the log that is as wanted, and returns it.
func (s *Scene) WantRecord(what string, ok func(model.Record) bool) model.Record {
	s.tb.Helper()
	var records []model.Record
	s.Eventually(func() error {
		records = s.Log()
		return Unless(slices.ContainsFunc(records, ok), "want %s in the log, have %+v", what, records)
	})
	return records[slices.IndexFunc(records, ok)]
}

func (s *Scene) describeRows() string {
	snapshot, err := Query(s, (*bridgeclient.Client).Snapshot)
	if err != nil {
		return err.Error()
	}
	return describe(snapshot.Sessions)
}

func describe(rows []model.Session) string {
	var out strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&out, "  %s %s %s %q pid=%d reason=%q pane=%+v requests=%+v\n",
			row.ID, row.Title, row.State, row.Summary, row.PID, row.Reason, row.Pane, row.Requests)
	}
	return out.String()
}
