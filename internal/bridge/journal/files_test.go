package journal_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// inUse returns a journal that has 20 records in its main file, and one that is only in its log.
func inUse(t *testing.T) (*journal.Journal, string) {
	t.Helper()
	path := filled(t, 20)
	j := open(t, path)
	must(t, approve(j, "earlier"))
	<-j.Written() // the writer looks at its files once more after it has answered
	return j, path
}

func wantAfterKill(t *testing.T, path string, records int) {
	t.Helper()
	j := open(t, afterKill(t, path))
	wantNoProblem(t, j)
	if got := ids(t, j, model.HistoryFilter{}); len(strings.Fields(got)) != records || !strings.Contains(got, "earlier later") {
		t.Errorf("a kill would leave %q", got)
	}
}

func TestDeletedFilesLoseNothing(t *testing.T) {
	t.Parallel()
	for _, suffixes := range [][]string{{"-wal", "-shm"}, {"-wal"}, {"-shm"}, {""}, {"", "-wal", "-shm"}} {
		t.Run("db"+strings.Join(suffixes, ","), func(t *testing.T) {
			t.Parallel()
			j, path := inUse(t)
			for _, suffix := range suffixes {
				must(t, os.Remove(path+suffix))
			}
			must(t, approve(j, "later"))
			wantAfterKill(t, path, 22)
			wantSessions(t, j, sessionWith(billing, 0, 20))
			if suffixes[0] != "" {
				wantNoProblem(t, j)
			} else if text := problem(j, model.ProblemJournalReplaced); !strings.Contains(text, "deleted") || !strings.Contains(text, "21 records and 1 session.") {
				t.Errorf("the problem is %q", text)
			}
		})
	}
}

func TestAFileThatSomeonePutThereIsKept(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{"text": []byte("my notes"), "another journal": readFile(t, filled(t, 1))}
	for name, content := range files {
		t.Run(name+" moved over it", func(t *testing.T) {
			t.Parallel()
			j, path := inUse(t)
			must(t, errors.Join(os.WriteFile(path+".mine", content, 0o600), os.Rename(path+".mine", path)))
			wantKept(t, j, path, content)
			wantAfterKill(t, path, 22)
		})
		t.Run(name+" copied into it", func(t *testing.T) {
			t.Parallel()
			j, path := inUse(t)
			must(t, os.WriteFile(path, content, 0o600))
			wantKept(t, j, path, content)
			_, err := j.Record("earlier") // the main file is lost, but the log is not
			must(t, err)
		})
	}
}

func TestClosingDoesNotLeaveOurLogBesideAnotherJournal(t *testing.T) {
	t.Parallel()
	backup := readFile(t, filled(t, 1))
	j, path := inUse(t)
	must(t, errors.Join(os.WriteFile(path+".mine", backup, 0o600), os.Rename(path+".mine", path)))
	must(t, j.Close())
	j = open(t, path)
	must(t, approve(j, "later"))
	wantAfterKill(t, path, 22)
	if aside, err := journal.KeptAside(path); len(aside) != 1 || !bytes.Equal(readFile(t, aside[0]), backup) {
		t.Errorf("the file that was put there is not kept as it was: %q (%v)", aside, err)
	}
}

func wantKept(t *testing.T, j *journal.Journal, path string, content []byte) {
	t.Helper()
	j.StageBindings([]byte("{}"))
	<-j.Written()
	aside := wantRecovered(t, j, path)
	if _, err := os.Stat(aside + "-wal"); err == nil || !bytes.Equal(readFile(t, aside), content) {
		t.Error("the file was changed, or has been given our log")
	}
}

func TestAnotherProgramsWritesAreNotTakenForDamage(t *testing.T) {
	t.Parallel()
	j, path := inUse(t)
	runSQL(t, path, "INSERT INTO details VALUES ('big', '{}', zeroblob(100000)); PRAGMA wal_checkpoint(TRUNCATE)")
	must(t, approve(j, "later"))
	wantNoProblem(t, j)
}

func TestARemovedFolderIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, madeAgain := range []bool{false, true} {
		j, path := inUse(t)
		folder := filepath.Dir(path)
		must(t, os.RemoveAll(folder))
		if madeAgain {
			must(t, os.Mkdir(folder, 0o700))
		}
		if err := approve(j, "later"); err == nil || !strings.Contains(err.Error(), "removed") {
			t.Errorf("the decision returned %v", err)
		}
		if err := j.Close(); err == nil {
			t.Error("closing did not say that the request's content is unwritten")
		}
		if entries, err := os.ReadDir(folder); len(entries) > 0 || (err == nil) != madeAgain {
			t.Errorf("the folder has %v (%v)", entries, err)
		}
	}
}

func TestTheMainFileCanGoWhileTheLogIsBeingReplaced(t *testing.T) {
	t.Parallel()
	for range 10 {
		j, path := inUse(t)
		// The writer takes this for a lost side file, and clears it away just before it opens the main file again.
		marker, err := os.Create(path + ".marker")
		must(t, err)
		ours, err := marker.Stat()
		must(t, errors.Join(err, os.Rename(marker.Name(), path+"-shm")))
		decided := decide(j, "later", model.Approved)
		for present := ours; err == nil && os.SameFile(present, ours); {
			present, err = os.Stat(path + "-shm")
		}
		must(t, errors.Join(os.Remove(path), marker.Close(), <-decided))
		if count := countRecords(t, j); count != 22 {
			t.Fatalf("%d records are left", count)
		}
	}
}
