package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// pageOf returns the number of a table's root page, or of its last leaf.
func pageOf(t *testing.T, path, table string, root bool) int {
	t.Helper()
	if root {
		return selectOne[int](t, path, "SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
	}
	return selectOne[int](t, path, "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path DESC", table)
}

func zeroPage(t *testing.T, path string, number int) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteAt(make([]byte, page), int64(number-1)*page)
	must(t, errors.Join(err, file.Close()))
}

var tables = []string{"records", "details", "reviews", "tickets", "sessions", "session_items", "bindings"}

func rowCounts(t *testing.T, path string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, table := range tables {
		counts[table] = selectOne[int](t, path, "SELECT count(*) FROM "+table)
	}
	return counts
}

// wantRecovered returns the file that was set aside.
func wantRecovered(t *testing.T, j *journal.Journal, path string) string {
	t.Helper()
	aside, err := journal.KeptAside(path)
	must(t, err)
	text := problem(j, model.ProblemJournalReplaced)
	if len(aside) != 1 || !strings.Contains(text, aside[0]) {
		t.Fatalf("the files set aside are %q, and the problem is %q", aside, text)
	}
	must(t, approve(j, "later"))
	must(t, journal.Check(t.Context(), path))
	return aside[0]
}

func TestAZeroedPageCostsOnlyItsOwnRows(t *testing.T) {
	t.Parallel()
	sound := filled(t, 150)
	before := rowCounts(t, sound)
	// losses says how many rows of which table each page has.
	type loss struct {
		table string
		rows  int
	}
	losses := map[int]loss{1: {}}
	for name := range strings.FieldsSeq(selectOne[string](t, sound, "SELECT group_concat(name, ' ') FROM sqlite_schema")) {
		for _, root := range []bool{true, false} {
			number := pageOf(t, sound, name, root)
			rows := selectOne[int](t, sound, "SELECT ncell * (pagetype = 'leaf' OR name = 'tickets') FROM dbstat WHERE name = ? AND pageno = ?", name, number)
			losses[number] = loss{name, rows}
		}
	}
	for number, lost := range losses {
		t.Run(fmt.Sprint("page ", number, " ", lost.table), func(t *testing.T) {
			t.Parallel()
			path := afterKill(t, sound)
			zeroPage(t, path, number)
			damaged := readFile(t, path)
			if err := journal.Check(t.Context(), path); !errors.Is(err, journal.ErrDamaged) {
				t.Errorf("the check returned %v", err)
			}

			j := open(t, path)
			for table, kept := range rowCounts(t, path) {
				if want := before[table] - map[string]int{lost.table: lost.rows}[table]; kept != want {
					t.Errorf("%s has %d rows, want %d", table, kept, want)
				}
			}
			if !strings.HasPrefix(lost.table, "session") {
				wantSessions(t, j, sessionWith(billing, 0, 20))
			}
			if !bytes.Equal(readFile(t, wantRecovered(t, j, path)), damaged) {
				t.Error("the damaged file was changed")
			}
		})
	}
}

func TestATruncatedJournalKeepsItsStart(t *testing.T) {
	t.Parallel()
	path := filled(t, 300)
	const pages = 40
	want := selectOne[int](t, path, "SELECT sum(ncell) FROM dbstat WHERE name = 'records' AND pagetype = 'leaf' AND pageno <= ?", pages)
	must(t, os.Truncate(path, pages*page+100))
	j := open(t, path)
	if got := countRecords(t, j); got != want || !strings.Contains(problem(j, model.ProblemJournalReplaced), fmt.Sprint(want, " records")) {
		t.Errorf("%d records are kept, want %d; the problems are %+v", got, want, j.Problems())
	}
	wantRecovered(t, j, path)
}

func TestWhatIsOnlyInTheLogOutlastsTheMainFile(t *testing.T) {
	t.Parallel()
	live := newPath(t)
	fill(open(t, live), 30)
	path := afterKill(t, live)
	must(t, os.Truncate(path, 0))
	j := open(t, path)
	if got := countRecords(t, j); got != 30 {
		t.Errorf("%d of 30 records are kept", got)
	}
	wantRecovered(t, j, path)
}

func TestRecoveryBringsBackNothingThatWasDeleted(t *testing.T) {
	t.Parallel()
	path := filled(t, 300)
	large := writeOfHTML("large", 200<<10)
	j := open(t, path)
	j.StageDetail(large)
	must(t, j.Close())
	runSQL(t, path, "DELETE FROM records WHERE seq > 2")
	zeroPage(t, path, 1)

	j = open(t, path)
	if got := ids(t, j, model.HistoryFilter{}); got != "r000000 r000001" {
		t.Errorf("the records are %.200q", got)
	}
	if got, err := j.Detail("large"); asJSON(t, got) != asJSON(t, large) {
		t.Errorf("a detail of many pages has changed (%v)", err)
	}
}

func TestAnyDamageLeavesAJournalThatWorks(t *testing.T) {
	t.Parallel()
	sound := readFile(t, filled(t, 60))
	for seed := range uint64(15) {
		random, damaged := rand.New(rand.NewPCG(seed, 0)), bytes.Clone(sound)
		for range 1 << seed {
			damaged[100+random.IntN(len(damaged)-100)] = byte(random.Uint32())
		}
		path := newPath(t)
		must(t, os.WriteFile(path, damaged, 0o600))
		j := open(t, path)
		_, savedErr := j.Saved(t.Context())
		ids(t, j, model.HistoryFilter{Full: true})
		if err := errors.Join(savedErr, approve(j, "later"), j.Close()); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

const largeCount = 600

// filledLarge returns a journal that is too large to be checked as it opens.
func filledLarge(t *testing.T) string {
	t.Helper()
	path := newPath(t)
	j := open(t, path)
	j.StageDetail(model.Detail{ID: "large", Payload: bytes.Repeat([]byte("x"), 1<<20)})
	fill(j, largeCount)
	must(t, j.Close())
	return path
}

func TestDamageToALargeJournalIsFoundLater(t *testing.T) {
	t.Parallel()
	sound := filledLarge(t)
	for name, meet := range map[string]func(*testing.T, *journal.Journal){
		"by the late check": func(t *testing.T, j *journal.Journal) {
			eventually(t, "the damage is found", func() bool { return len(j.Problems()) > 0 })
		},
		"by a look-up": func(t *testing.T, j *journal.Journal) {
			if _, err := j.Detail(numbered(largeCount - 1)); !errors.Is(err, model.ErrNotFound) {
				t.Errorf("the lost detail returned %v", err)
			}
		},
		"by reading history": func(t *testing.T, j *journal.Journal) {
			if got := strings.Fields(ids(t, j, model.HistoryFilter{Full: true})); len(got) != largeCount {
				t.Errorf("%d records were read", len(got))
			}
		},
		"by a write": func(t *testing.T, j *journal.Journal) {
			must(t, approve(j, "new"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := afterKill(t, sound)
			zeroPage(t, path, pageOf(t, path, "details", false))
			j := open(t, path)
			wantNoProblem(t, j)
			meet(t, j)
			wantRecovered(t, j, path)
			if got := countRecords(t, j); got <= largeCount {
				t.Errorf("%d records are kept", got)
			}
		})
	}
}

func TestAReaderGivesWhatItCanAndSaysSo(t *testing.T) {
	t.Parallel()
	sound := filled(t, 700)
	leaf := selectOne[int](t, sound, "SELECT pageno FROM dbstat WHERE name = 'records' AND pagetype = 'leaf' ORDER BY path DESC LIMIT 1 OFFSET 5")
	for number, lost := range map[int]int{1: 0, leaf: selectOne[int](t, sound, "SELECT ncell FROM dbstat WHERE pageno = ?", leaf)} {
		path := afterKill(t, sound)
		zeroPage(t, path, number)
		damaged := readFile(t, path)
		reader, err := journal.OpenReader(t.Context(), path)
		must(t, err)
		var read []model.RequestID
		for r, failure := range reader.Records(t.Context(), model.HistoryFilter{}) {
			if err = failure; err == nil {
				read = append(read, r.Request)
			}
		}
		must(t, reader.Close())
		if len(read) != 700-lost || read[len(read)-1] != numbered(699) || !errors.Is(err, journal.ErrDamaged) {
			t.Errorf("page %d: read %d records, want %d, and then %v", number, len(read), 700-lost, err)
		}
		if !bytes.Equal(readFile(t, path), damaged) {
			t.Errorf("page %d: reading changed the file", number)
		}
	}
}

func TestAKillDuringRecoveryLosesNothing(t *testing.T) {
	if path := os.Getenv(childArgument); path != "" {
		open(t, path)
		return
	}
	t.Parallel()
	damaged := filledLarge(t)
	zeroPage(t, damaged, 1)

	whileCopying := afterKill(t, damaged)
	child := again(t, whileCopying)
	must(t, child.Start())
	eventually(t, "recovery has begun", func() bool {
		_, err := os.Stat(whileCopying + ".new")
		aside, _ := journal.KeptAside(whileCopying)
		return err == nil || len(aside) > 0
	})
	must(t, child.Process.Kill())
	_ = child.Wait()

	// The moment between the two renames is too short to hit, so its files are laid out.
	betweenRenames := afterKill(t, damaged)
	must(t, open(t, betweenRenames).Close())
	must(t, os.Rename(betweenRenames, betweenRenames+".new"))

	for _, path := range []string{whileCopying, betweenRenames} {
		j := open(t, path)
		wantSessions(t, j, sessionWith(billing, 0, 20))
		if got := countRecords(t, j); got != largeCount {
			t.Errorf("%d of %d records are kept", got, largeCount)
		}
	}
}
