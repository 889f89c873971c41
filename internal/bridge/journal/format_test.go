package journal_test

import (
	"bytes"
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

func TestANewerJournalIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	runSQL(t, path, "CREATE TABLE future (x); PRAGMA user_version = 99")
	before := readFile(t, path)
	_, openErr := journal.Open(path, journal.Options{})
	for _, err := range []error{openErr, journal.Check(t.Context(), path), journal.Note(path, record("r1", model.Expired), model.Content{})} {
		if err == nil || !strings.Contains(err.Error(), "newer") || errors.Is(err, journal.ErrDamaged) {
			t.Errorf("the error is %v", err)
		}
	}
	if !bytes.Equal(before, readFile(t, path)) {
		t.Error("the file changed")
	}
}

func TestANoteLeavesTheSchemaAlone(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	runSQL(t, path, string(readFile(t, "testdata/format-1.sql")))
	const schema = "SELECT group_concat(name) FROM sqlite_schema"
	before := selectOne[string](t, path, schema)
	must(t, journal.Note(path, record("r1", model.TransportLost), writeOfHTML("r1", 1<<20).Content))
	if after := selectOne[string](t, path, schema); after != before {
		t.Errorf("the schema went from %s to %s", before, after)
	}
	if got := ids(t, open(t, path), model.HistoryFilter{Last: 1}); got != "r1" {
		t.Errorf("the last record is %q", got)
	}
}

// The statements here are those of the first release, which knows no extra table.
func TestAnOlderReleaseCanRunInBetween(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	gone := model.SessionKey{Agent: "claude", ID: "gone"}
	fill(j, 1)
	j.StageSession(gone, sessionWith(gone, 0, 20))
	j.StageDetail(writeOfHTML(numbered(0), 300<<10))
	must(t, j.Close())

	if version := selectOne[int](t, path, "PRAGMA user_version"); version != 1 {
		t.Errorf("the format is %d", version)
	}
	if seen := selectOne[int](t, path, "SELECT json_array_length(CAST(saved AS TEXT), '$.open') FROM sessions"); seen != 8 {
		t.Errorf("it would see %d open requests", seen)
	}
	if body := selectOne[string](t, path, "SELECT CAST(content AS TEXT) ->> '$.file.body' FROM details WHERE request = 'r000000'"); body != *writeOfHTML("", 300<<10).Content.File.Body {
		t.Errorf("it would see a body of %d bytes", len(body))
	}
	rewritten := sessionWith(billing, 100, 102)
	runSQL(t, path, "UPDATE sessions SET saved = ? WHERE id = 'billing'", rewritten)
	runSQL(t, path, "DELETE FROM sessions WHERE id = 'gone'; DELETE FROM details; DELETE FROM tickets; DELETE FROM records")

	j = open(t, path)
	wantSessions(t, j, rewritten)
	j.StageReview("later", "", "", nil)
	j.StageRecord(record("later", model.Expired))
	<-j.Written()
	j.StageSession(billing, rewritten)
	j.SetRetention(time.Hour)
	eventually(t, "what it left behind is pruned", func() bool {
		return selectOne[bool](t, path, "SELECT NOT EXISTS (SELECT 1 FROM reviews UNION SELECT 1 FROM session_items WHERE session = 'gone')")
	})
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

func TestANegativeFormatIsTakenForTheFirst(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	runSQL(t, path, string(readFile(t, "testdata/format-1.sql"))+"; PRAGMA user_version = -2147483647")
	if got := ids(t, open(t, path), model.HistoryFilter{Last: 1}); got == "" {
		t.Error("its history has gone")
	}
}
