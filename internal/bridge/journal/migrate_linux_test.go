package journal_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/journal"
)

// A made-up format lasts as long as its process, so these tests run in one of their own.

var migratedRecords = flag.Int("records", 5000, "how many records the tests of migration start with")

// withHistory returns a journal of format 1. Its seqs have gaps, as after pruning.
func withHistory(t *testing.T, count int) string {
	t.Helper()
	path := newPath(t)
	runSQL(t, path, string(readFile(t, "testdata/format-1.sql")))
	runSQL(t, path, `WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO records SELECT i * 3, 'r' || i, unix_ms, session, outcome, tool_use_id, replace(record, 'rdenied', 'r' || i) FROM n, records WHERE seq = 1`, count)
	return path
}

// addCountingFormat has each record count how often it has been migrated.
func addCountingFormat() {
	journal.AddMigration("ALTER TABLE records ADD COLUMN times INTEGER NOT NULL DEFAULT 0", "UPDATE records SET times = times + 1 WHERE seq > ?1 AND seq <= ?2")
}

func wantFormat(t *testing.T, path string, format, records int) {
	t.Helper()
	must(t, journal.Check(t.Context(), path))
	reader, err := journal.OpenReader(t.Context(), path)
	must(t, err)
	defer reader.Close()
	if version, count := selectOne[int](t, path, "PRAGMA user_version"), countRecords(t, reader); version != format || count != records {
		t.Fatalf("format %d has %d records, want format %d with %d", version, count, format, records)
	}
	if format == 2 && selectOne[bool](t, path, "SELECT EXISTS (SELECT 1 FROM records WHERE times != 1)") {
		t.Error("a record was not migrated exactly once")
	}
}

func TestAMigrationShowsProgressAndSurvivesAKill(t *testing.T) {
	if ranInChild(t) {
		return
	}
	count := *migratedRecords
	path := withHistory(t, count)
	addCountingFormat()
	var steps []string
	var killed string
	j := openWith(t, path, journal.Options{Progress: func(text string) {
		if steps = append(steps, text); len(steps) == (count+1999)/2000 {
			killed = afterKill(t, path)
		}
	}})
	must(t, j.Close())
	if want := fmt.Sprintf("migrating the journal to format 2: 2000 of %d records", count); !slices.Contains(steps, want) {
		t.Errorf("the steps were %q", steps)
	}
	wantFormat(t, path, 2, count)
	must(t, openWith(t, path, journal.Options{Progress: func(text string) { t.Error("it is done again:", text) }}).Close())

	if sizeOf(t, killed+"-wal") < page {
		t.Fatal("the kill came before anything had been written")
	}
	wantFormat(t, afterKill(t, killed), 1, count)
	must(t, open(t, killed).Close())
	wantFormat(t, killed, 2, count)
}

func TestAMigrationOnAFullDiskLeavesTheJournalAsItWas(t *testing.T) {
	if ranInChild(t) {
		return
	}
	path := withHistory(t, 2000)
	addCountingFormat()
	limitFiles(t, 64<<10)
	if _, err := journal.Open(path, journal.Options{}); err == nil || !strings.Contains(err.Error(), "open "+path) {
		t.Errorf("the error is %v", err)
	}
	limitFiles(t, unlimited)
	wantFormat(t, path, 1, 2000)
}
