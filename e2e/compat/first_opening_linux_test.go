package compat

import (
	"crypto/sha256"
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"github.com/agenttui/agenttui/e2e/scene"
)

var records = flag.Int("records", 300, "how many records a release's journal has when today's bridge first opens it")

func TestAKillAtAnyWriteOfTheFirstOpeningLosesNothing(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		s := ready(t, release)
		billing := working(s, s.Claude("billing"))
		asks(s, billing, "make lint").Approve().WantDelivered()
		stopBridge(s)
		path := filepath.Join(s.State, "journal.db")
		multiplyHistory(t, path)
		original, history := s.ReadFile(path), digestOfHistory(t, path)

		s.UseBinary(today)
		write := 1
		for ; isKilledAtWrite(t, s, path, write); write++ {
			s.StartBridge().Kill()
			if digestOfHistory(t, path) != history {
				t.Fatalf("history has changed after a kill at write %d", write)
			}
			os.Remove(path + "-wal")
			os.Remove(path + "-shm")
			s.WriteFile(path, original)
		}
		if t.Logf("killed at each of %d writes", write-1); write == 1 {
			t.Fatal("the first opening was never killed")
		}

		s.StartBridge()
		wantBridgeOf(t, s, today)
		asks(s, billing, "make build").Approve().WantDelivered()
		stopBridge(s)
		for _, reader := range []string{today, release} {
			if s.UseBinary(reader); len(s.Log("--full")) != *records+1 {
				t.Errorf("%s does not read %d records", reader, *records+1)
			}
		}
	})
}

// isKilledAtWrite runs a bridge that dies as it is about to make this write to the journal's
// log. It reports false if the bridge has finished its start with fewer, and then kills it.
func isKilledAtWrite(t *testing.T, s *scene.Scene, path string, write int) bool {
	t.Helper()
	tracer := s.Start(scene.Tool(t, "strace"), "-f", "-o", os.DevNull, "-P", path+"-wal", "-e", "trace=pwrite64",
		"-e", fmt.Sprint("inject=pwrite64:signal=KILL:when=", write), filepath.Join(s.Bin, "agenttui"), "bridge")
	client := s.Client()
	defer client.Close()
	var pid int
	s.Eventually(func() error {
		info, err := client.Info(t.Context())
		pid = info.PID
		return scene.Unless(err == nil || !tracer.Alive(), "the bridge neither answers nor dies: %v", err)
	})
	if pid != 0 {
		if bridge := s.Process(pid); bridge.Alive() {
			bridge.Kill()
		}
	}
	if output := tracer.Wait(); output.Code != -1 {
		t.Fatalf("the bridge was not killed: %+v", output)
	}
	return pid == 0
}

func openJournal(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// multiplyHistory copies the rows of the one request that a release has recorded, under new ids.
func multiplyHistory(t *testing.T, path string) {
	t.Helper()
	db := openJournal(t, path)
	defer db.Close()
	const copies = `WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?1), first AS (SELECT request FROM records WHERE outcome = 'approved' LIMIT 1) `
	for _, insert := range []string{
		`INSERT INTO details SELECT 'r' || i, content, payload FROM n, first JOIN details USING (request)`,
		`INSERT INTO tickets SELECT token || i, 'r' || i, digest FROM n, first JOIN tickets USING (request)`,
		`INSERT INTO records SELECT NULL, 'r' || i, unix_ms, session, outcome, tool_use_id || i, replace(record, request, 'r' || i) FROM n, first JOIN records USING (request)
			LIMIT ?1 - (SELECT count(*) FROM records)`, // a hook that gave up on a busy machine has left a record too
	} {
		if _, err := db.ExecContext(t.Context(), copies+insert, *records); err != nil {
			t.Fatal(err)
		}
	}
}

// digestOfHistory covers every value that the first release keeps of a request, and SQLite's own check.
func digestOfHistory(t *testing.T, path string) (digest [sha256.Size]byte) {
	t.Helper()
	db := openJournal(t, path)
	defer db.Close()
	var all []byte
	err := db.QueryRowContext(t.Context(), `SELECT concat_ws('|', (SELECT group_concat(integrity_check) FROM pragma_integrity_check),
		(SELECT group_concat(concat_ws('|', seq, request, unix_ms, session, outcome, tool_use_id, record)) FROM records),
		(SELECT group_concat(concat_ws('|', request, content, payload)) FROM details),
		(SELECT group_concat(concat_ws('|', token, request, digest)) FROM tickets))`).Scan(&all)
	if err != nil {
		t.Fatal(err)
	}
	return sha256.Sum256(all)
}
