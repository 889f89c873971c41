package journal_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newPath has characters that mean something in an SQLite address.
func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a b?c#d%20.db") }

func open(t *testing.T, path string) *journal.Journal {
	t.Helper()
	j, err := journal.Open(path, journal.Options{})
	must(t, err)
	t.Cleanup(func() { j.Close() })
	return j
}

func record(id model.RequestID, outcome model.Outcome) model.Record {
	return model.Record{Time: noon, Request: id, Session: "s1", Ending: model.Ending{Outcome: outcome}}
}

func ids(t *testing.T, reader *journal.Journal, filter model.HistoryFilter) string {
	t.Helper()
	var found []string
	for r, err := range reader.Records(t.Context(), filter) {
		must(t, err)
		found = append(found, string(r.Request))
	}
	return strings.Join(found, " ")
}

func runSQL(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), script)
	must(t, err)
}

func TestTheFirstOutcomeStands(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	lost := record("r1", model.TransportLost)
	must(t, journal.Note(path, lost, model.Content{}))
	if err := <-j.StageDecision(record("r1", model.Approved)); !errors.As(err, new(*model.EndedError)) {
		t.Errorf("a second outcome returned %v", err)
	}

	must(t, <-j.StageDecision(record("r2", model.Denied)))
	lost.Request, lost.Host = "r2", model.HostLost
	must(t, journal.Note(path, lost, model.Content{}))
	if got, _ := j.Record("r2"); got.Outcome != model.Denied || got.Host != model.HostLost {
		t.Errorf("the record is %+v", got)
	}
	if err := journal.Note(path, record("r3", model.Approved), model.Content{}); err == nil {
		t.Error("a decision was noted with no bridge")
	}
}

func TestWhatIsStagedCanBeLookedUp(t *testing.T) {
	t.Parallel()
	j := open(t, newPath(t))
	j.StageDetail(model.Detail{ID: "r1", Content: model.Content{Tool: "Bash"}, Payload: []byte{0, 0xff}})
	j.StageTicket("token", journal.Ticket{Request: "r1"})
	j.StageRecord(record("r1", model.Expired))
	for _, when := range []string{"staged", "flushed"} {
		detail, detailErr := j.Detail("r1")
		ticket, ticketErr := j.Ticket("token")
		ended, recordErr := j.Record("r1")
		must(t, errors.Join(detailErr, ticketErr, recordErr))
		if !bytes.Equal(detail.Payload, []byte{0, 0xff}) || ticket.Request != "r1" || ended.Outcome != model.Expired {
			t.Errorf("%s: found %+v, %+v and %+v", when, detail, ticket, ended)
		}
		<-j.Written()
	}
}

func TestFiltersAndRetention(t *testing.T) {
	t.Parallel()
	j := open(t, newPath(t))
	for i, outcome := range []model.Outcome{model.Approved, model.Denied, model.Expired, model.Denied} {
		r := record(model.RequestID(fmt.Sprint("r", i)), outcome)
		r.Time, r.Session = noon.Add(time.Duration(i)*time.Hour), []model.SessionID{"abc", "b%'"}[i%2]
		j.StageDetail(model.Detail{ID: r.Request})
		j.StageRecord(r)
	}
	<-j.Written()
	for want, filter := range map[string]model.HistoryFilter{
		"r0 r1 r2 r3": {},
		"r0 r2":       {Session: "ab"},
		"r1 r3":       {Session: "b%'"},
		"":            {Session: "%"},
		"r1 r2 r3":    {Outcomes: []model.Outcome{model.Denied, model.Expired}},
		"r3":          {Since: noon.Add(150 * time.Minute)},
		"r2 r3":       {Last: 2},
	} {
		if got := ids(t, j, filter); got != want {
			t.Errorf("%+v selects %q, want %q", filter, got, want)
		}
	}

	j.SetRetention(time.Since(noon.Add(90 * time.Minute)))
	<-j.Written()
	<-j.Written()
	if got := ids(t, j, model.HistoryFilter{}); got != "r2 r3" {
		t.Errorf("pruning left %q", got)
	}
	if _, err := j.Detail("r1"); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("the pruned request's detail returned %v", err)
	}
}

func TestANewerJournalIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "journal.db")
	runSQL(t, path, "CREATE TABLE future (x); PRAGMA user_version = 99")
	before, err := os.ReadFile(path)
	must(t, err)
	if _, err := journal.Open(path, journal.Options{}); err == nil || !strings.Contains(err.Error(), "newer") || errors.Is(err, journal.ErrDamaged) {
		t.Errorf("Open returned %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

// Each file in testdata is a journal as a release wrote it. Add one for a new format, and change none.
func TestEveryFormatStillOpens(t *testing.T) {
	t.Parallel()
	dumps, _ := filepath.Glob("testdata/format-*.sql")
	if len(dumps) == 0 {
		t.Fatal("there are no stored formats")
	}
	for _, dump := range dumps {
		script, err := os.ReadFile(dump)
		must(t, err)
		path := filepath.Join(t.TempDir(), "journal.db")
		runSQL(t, path, string(script))
		j := open(t, path)

		denied, err := j.Record("rdenied")
		must(t, err)
		if denied.Outcome != model.Denied || denied.Actor != model.ActorUser || !denied.Delivered || denied.Reason != "use the release target" {
			t.Errorf("%s: the record is %+v", dump, denied)
		}
		if detail, err := j.Detail("ropen"); err != nil || detail.Content.Command != "make build" {
			t.Errorf("%s: the detail is %+v, %v", dump, detail, err)
		}
		saved, err := j.Saved(t.Context())
		must(t, err)
		board := model.NewBoard(model.Rules{})
		for _, session := range saved.Sessions {
			_, err := board.Load(session, func(model.RequestID) bool { return false }, noon)
			must(t, err)
		}
		var got []string
		for _, row := range board.Rows() {
			got = append(got, fmt.Sprintf("%s %s %d %q %d", row.Title, row.State, row.PID, row.Summary, len(row.Requests)))
		}
		if want := []string{`billing approval 4242 "Bash: make build" 1`, `docs quarantined 4243 "Bash: make docs" 0`}; !slices.Equal(got, want) {
			t.Errorf("%s: the rows are %q", dump, got)
		}
	}
}
