package journal_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

const page = 4096

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

// newPath has characters that mean something in an SQLite address.
func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a b?c#d%20.db") }

func open(t *testing.T, path string) *journal.Journal { return openWith(t, path, journal.Options{}) }

func openWith(t *testing.T, path string, options journal.Options) *journal.Journal {
	t.Helper()
	j, err := journal.Open(path, options)
	must(t, err)
	t.Cleanup(func() { j.Close() })
	return j
}

func record(id model.RequestID, outcome model.Outcome) model.Record {
	return model.Record{Time: noon, Request: id, Session: "s1", Ending: model.Ending{Outcome: outcome}}
}

// decide opens a request, and stages a decision on it.
func decide(j *journal.Journal, id model.RequestID, outcome model.Outcome) <-chan error {
	j.StageDetail(command(id))
	return j.StageDecision(record(id, outcome))
}

func approve(j *journal.Journal, id model.RequestID) error { return <-decide(j, id, model.Approved) }

func numbered(i int) model.RequestID { return model.RequestID(fmt.Sprintf("r%06d", i)) }

func command(id model.RequestID) model.Detail {
	return model.Detail{ID: id, Content: model.Content{Tool: "Bash", Command: "make " + string(id)}, Payload: []byte(`{"tool_name":"Bash"}`)}
}

// writeOfHTML is a request whose body and payload each have about the given size.
func writeOfHTML(id model.RequestID, size int) model.Detail {
	const line = "<p class=\"price\">Café &amp; thé, 3 € for each of the next <b>two</b> cups</p>\n"
	body := strings.Repeat(line, size/len(line))
	return model.Detail{ID: id, Content: model.Content{Tool: "Write", File: &model.FileChange{Path: "a.html", Body: &body}}, Payload: []byte(body)}
}

var billing = model.SessionKey{Agent: "claude", ID: "billing"}

// sessionWith is a saved session that has the requests from first up to last open.
func sessionWith(key model.SessionKey, first, last int) []byte {
	var open, calls []string
	for i := first; i < last; i++ {
		open = append(open, fmt.Sprintf(`{"id":%q,"summary":%q}`, numbered(i), strings.Repeat("make ", 60)))
		calls = append(calls, fmt.Sprintf(`{"id":"call%d","summary":%q}`, i, strings.Repeat("make ", 20)))
	}
	// The fields are in the order in which a map is encoded, so that equal sessions have equal bytes.
	return fmt.Appendf(nil, `{"calls":[%s],"key":{"agent":%q,"id":%q},"open":[%s]}`, strings.Join(calls, ","), key.Agent, key.ID, strings.Join(open, ","))
}

func wantSessions(t *testing.T, j *journal.Journal, want ...[]byte) {
	t.Helper()
	saved, err := j.Saved(t.Context())
	must(t, err)
	if got, want := fmt.Sprintf("%s", saved.Sessions), fmt.Sprintf("%s", want); got != want {
		t.Errorf("the sessions are\n%.300s\nin %d bytes, want\n%.300s\nin %d", got, len(got), want, len(want))
	}
}

// fill stages ended requests, and something for each other table.
func fill(j *journal.Journal, count int) {
	j.StageSession(billing, sessionWith(billing, 0, 20))
	j.StageBindings([]byte(`{"pane":"%1"}`))
	for i := range count {
		id := numbered(i)
		j.StageDetail(command(id))
		j.StageReview(id, "+new", "", []string{"careful"})
		j.StageTicket("token"+string(id), journal.Ticket{Request: id, Digest: "d"})
		j.StageRecord(record(id, model.Expired))
	}
	<-j.Written()
}

func filled(t *testing.T, count int) string {
	t.Helper()
	path := newPath(t)
	j := open(t, path)
	fill(j, count)
	must(t, j.Close())
	return path
}

type history interface {
	Records(context.Context, model.HistoryFilter) iter.Seq2[model.Record, error]
}

func ids(t *testing.T, from history, filter model.HistoryFilter) string {
	t.Helper()
	var found []string
	for r, err := range from.Records(t.Context(), filter) {
		must(t, err)
		found = append(found, string(r.Request))
	}
	return strings.Join(found, " ")
}

func countRecords(t *testing.T, from history) int {
	t.Helper()
	return len(strings.Fields(ids(t, from, model.HistoryFilter{})))
}

func problem(j *journal.Journal, kind model.ProblemKind) string {
	for _, p := range j.Problems() {
		if p.Kind == kind {
			return p.Text
		}
	}
	return ""
}

func wantNoProblem(t *testing.T, j *journal.Journal) {
	t.Helper()
	if problems := j.Problems(); len(problems) > 0 {
		t.Errorf("the problems are %+v", problems)
	}
}

// otherProgram opens the file with SQLite alone.
func otherProgram(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(30000)"}).String())
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func runSQL(t *testing.T, path, script string, args ...any) {
	t.Helper()
	db := otherProgram(t, path)
	defer db.Close()
	_, err := db.ExecContext(t.Context(), script, args...)
	must(t, err)
}

func selectOne[T any](t *testing.T, path, query string, args ...any) (value T) {
	t.Helper()
	db := otherProgram(t, path)
	defer db.Close()
	must(t, db.QueryRowContext(t.Context(), query, args...).Scan(&value))
	return value
}

// blockWrites takes the database's write lock, which stops the writer as a slow disk would.
func blockWrites(t *testing.T, path string) (release func()) {
	t.Helper()
	db := otherProgram(t, path)
	_, err := db.ExecContext(t.Context(), "BEGIN IMMEDIATE")
	must(t, err)
	return func() { must(t, db.Close()) }
}

// afterKill returns a copy of an open journal's files, which is what a kill would leave.
func afterKill(t *testing.T, path string) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(filepath.Dir(path))))
	return filepath.Join(folder, filepath.Base(path))
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func sizeOf(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Size()
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

// childArgument is set in a process that [again] starts.
const childArgument = "JOURNAL_TEST_CHILD"

// again runs the current test in a process of its own.
func again(t *testing.T, argument string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{childArgument + "=" + argument, "HOME=" + t.TempDir(), "TMPDIR=" + os.TempDir()}
	return cmd
}
