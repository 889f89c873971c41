package journal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/model"
)

// The reader has to come between two steps of a repair, so this test takes the second step itself.
func TestAReadersIndexOfTheOldLogDoesNotStopARepair(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "journal.db")
	old, err := Open(path, Options{})
	must(err)
	old.StageRecord(model.Record{Request: "r1", Ending: model.Ending{Outcome: model.Expired}})
	<-old.Written()
	oldIndex, err := os.ReadFile(path + indexSuffix)
	must(errors.Join(err, old.Close(), removeSideFiles(path)))

	// SQLite trusts an index while another program has a lock on this byte of it.
	const inUseByte = 128
	must(os.WriteFile(path+indexSuffix, oldIndex, 0o600))
	index, err := os.Open(path + indexSuffix)
	must(err)
	defer index.Close()
	must(unix.FcntlFlock(index.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_RDLCK, Start: inUseByte, Len: 1}))

	s := &store{path: path}
	defer func() { must(s.close()) }()
	if err := s.reopen(); !errors.Is(err, ErrDamaged) {
		t.Fatalf("the old index was to make the journal read as damaged, but gave %v", err)
	}
	must(s.reopenMainFile())
	records, err := selectColumn[model.RequestID](s.current.conn, "SELECT request FROM records")
	must(err)
	if len(records) != 1 || records[0] != "r1" {
		t.Errorf("the records are %q, want r1", records)
	}
}
