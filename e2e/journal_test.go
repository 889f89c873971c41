package e2e_test

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

func journalOf(s *scene.Scene) string { return filepath.Join(s.State, "journal.db") }

// storeHistory adds ended requests to the journal of a scene that has no bridge running.
func storeHistory(t *testing.T, s *scene.Scene, count int) {
	t.Helper()
	if err := os.MkdirAll(s.State, 0o700); err != nil {
		t.Fatal(err)
	}
	j, err := journal.Open(journalOf(s), journal.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i := range count {
		id, content := model.RequestID(fmt.Sprint("old", i)), model.Content{Tool: "Bash", Command: fmt.Sprint("make target", i)}
		j.StageDetail(model.Detail{ID: id, Content: content})
		j.StageRecord(model.Record{Time: time.Now(), Request: id, Summary: content.Summary(), Ending: model.Ending{Outcome: model.Expired, Actor: model.ActorBridge}})
	}
	<-j.Written()
	if err := j.Close(); err != nil {
		t.Fatal(err)
	}
}

// zeroPageOf wipes a page in the middle of a table, and returns how many rows it had.
func zeroPageOf(t *testing.T, s *scene.Scene, table string) (rows int) {
	t.Helper()
	db, err := sql.Open("sqlite", journalOf(s))
	if err != nil {
		t.Fatal(err)
	}
	var page, size int
	const query = "SELECT pgoffset, pgsize, ncell FROM dbstat WHERE name = ? AND pagetype = 'leaf' LIMIT 1 OFFSET 20"
	err = db.QueryRowContext(t.Context(), query, table).Scan(&page, &size, &rows)
	db.Close()
	if err != nil {
		t.Fatal(err)
	}
	content := []byte(s.ReadFile(journalOf(s)))
	clear(content[page : page+size])
	s.WriteFile(journalOf(s), string(content))
	return rows
}

func wantSetAside(t *testing.T, s *scene.Scene) (path string) {
	t.Helper()
	s.Eventually(func() error {
		kept, err := journal.KeptAside(journalOf(s))
		if len(kept) == 1 {
			path = kept[0]
		}
		return scene.Unless(len(kept) == 1, "the files set aside are %q (%v)", kept, err)
	})
	return path
}

// wantBanner waits for texts that the dashboard may have wrapped.
func wantBanner(dashboard *scene.Pane, texts ...string) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for _, text := range texts {
		dashboard.WantScreen(text, func(screen string) bool { return strings.Contains(squeeze(screen), squeeze(text)) })
	}
}

func writeOf(size int) string {
	return fmt.Sprintf(`{"file_path":"page.html","content":%q}`, strings.Repeat("<p>hi</p>\n", size/10))
}

func TestADamagedPageCostsNoHistoryAndNoQuarantine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	docs := s.Claude("docs").Prompt("write it")
	docs.WantState(model.StateWorking)
	s.Must("agenttui", "quarantine", string(docs.ID()))
	bridge := s.Bridge()
	s.Must("agenttui", "bridge", "stop")
	bridge.WantGone()
	storeHistory(t, s, 4000) // too many to be checked before the bridge starts
	zeroPageOf(t, s, "details")
	wantDiagnosis(t, s, "journal", "fail", "damaged", journalOf(s))

	bridge = s.StartBridge()
	dashboard := s.Dashboard(160, 30)
	old := wantSetAside(t, s)
	wantBanner(dashboard, "The journal was damaged", "4000 records", old)
	wantDiagnosis(t, s, "journal", "warn", "was damaged", "4000 records", old)
	dashboard.Process().Kill() // it would start the next bridge
	s.Claude("billing").Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
	bridge.Kill()
	wantDiagnosis(t, s, "journal", "warn", "damaged", old)
	s.StartBridge()
	docs.WantState(model.StateQuarantined)
	if kept := len(s.Log()); kept != 4001 {
		t.Errorf("the log has %d records", kept)
	}
}

func TestLogPrintsWhatItCanReadOfADamagedJournal(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	storeHistory(t, s, 1000)
	want := 1000 - zeroPageOf(t, s, "records")

	output := s.Run("agenttui", "log")
	if lines := strings.Count(output.Stdout, "\n"); lines != want || output.Code != 1 || !strings.Contains(output.Stderr, "damaged") {
		t.Errorf("log printed %d records, want %d; it exited with %d and %q", lines, want, output.Code, output.Stderr)
	}
}

func TestAWriteOverTheFileSizeLimitFailsAlone(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	// sh counts in blocks of 512 bytes, or on macOS of 1024. The Write is too large for either.
	s.Start("/bin/sh", "-c", "ulimit -f 4096; exec agenttui bridge")
	bridge := s.Bridge()
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	huge := s.Claude("site").Prompt("write it").AsksFor("Write", writeOf(3<<20))

	s.MustFail("ulimit -f", "agenttui", "approve", string(huge.Request.ID))
	huge.WantHeld()
	build.Approve().WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorScript)
	wantDiagnosis(t, s, "journal", "ok")
	wantDiagnosis(t, s, "dropped", "warn", "1 journal")
	if report := s.Run("agenttui", "doctor").Stdout; !strings.Contains(report, "content of request "+string(huge.Request.ID)) {
		t.Errorf("doctor does not say what was given up:\n%s", report)
	}

	bridge.Kill()
	s.StartBridge()
	s.MustFail("content is not in the journal", "agenttui", "approve", string(huge.Request.ID))
	huge.RefuseInPane()
	s.WantRecord("the Write", func(r model.Record) bool { return r.Request == huge.Request.ID && !r.Outcome.IsDecision() })
	s.Claude("docs").Prompt("write it").Asks("make docs").Deny().WantOutcome(model.Denied, model.ActorScript)
}

func TestDecisionsOutlastTheJournalsFiles(t *testing.T) {
	t.Parallel()
	const foreign = "someone's notes"
	remove := func(suffixes ...string) func(string) error {
		return func(path string) (err error) {
			for _, suffix := range suffixes {
				err = errors.Join(err, os.RemoveAll(path+suffix)) // the bridge may be quicker to clear a side file away
			}
			return err
		}
	}
	replace := func(path string) error {
		return errors.Join(os.WriteFile(path+".mine", []byte(foreign), 0o600), os.Rename(path+".mine", path))
	}
	for name, loss := range map[string]struct {
		cause  func(path string) error
		notice string
	}{
		"log deleted":     {remove("-wal", "-shm"), ""},
		"journal deleted": {remove(""), "The journal was deleted"},
		"all deleted":     {remove("-wal", "-shm", ""), "The journal was deleted"},
		"replaced":        {replace, "The journal was replaced"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			bridge, dashboard := s.Bridge(), s.Dashboard(160, 30)
			earlier := s.Claude("docs").Prompt("write it").Asks("make docs").Deny()
			build := s.Claude("billing").Prompt("ship it").Asks("make build")
			if err := loss.cause(journalOf(s)); err != nil {
				t.Fatal(err)
			}
			s.Run("agenttui", "log") // a reader makes side files of its own

			build.Approve()
			if loss.notice == "" {
				wantDiagnosis(t, s, "journal", "ok")
			} else {
				wantBanner(dashboard, loss.notice)
				wantDiagnosis(t, s, "journal", "warn", loss.notice)
			}
			dashboard.Process().Kill() // it would start the next bridge
			bridge.Kill()
			earlier.WantOutcome(model.Denied, model.ActorScript)
			build.WantOutcome(model.Approved, model.ActorScript)
			if name != "replaced" {
				return
			}
			other := wantSetAside(t, s)
			wantDiagnosis(t, s, "journal", "warn", other)
			if s.ReadFile(other) != foreign {
				t.Error("the file that was put there has changed")
			}
		})
	}
}

func TestAPausedLogDoesNotMakeTheJournalGrow(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := scene.New(t)
	s.Install()
	storeHistory(t, s, 3000) // more than a pipe takes
	s.StartBridge()
	log := s.Command("agenttui", "log")
	pipe, err := log.StdoutPipe()
	if err == nil {
		err = log.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	printed := bufio.NewReader(pipe)
	if _, err := printed.Peek(1); err != nil {
		t.Fatal(err)
	}

	claude := s.Claude("site").Prompt("write it")
	for range 24 { // over 7 MB in all, with the payloads
		claude.AsksFor("Write", writeOf(150<<10)).Approve().WantPhase(steer.Ran)
	}
	if size := len(s.ReadFile(journalOf(s) + "-wal")); size > 5<<20 {
		t.Errorf("the write-ahead log has %d bytes", size)
	}
	rest, _ := io.ReadAll(printed) // a failure shows in the count
	if err, lines := log.Wait(), strings.Count(string(rest), "\n"); err != nil || lines != 3000 {
		t.Errorf("log printed %d records, and returned %v", lines, err)
	}
}
