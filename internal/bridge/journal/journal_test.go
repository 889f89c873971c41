package journal_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

func TestTheFirstOutcomeStands(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	lost := record("r1", model.TransportLost)
	must(t, journal.Note(path, lost, model.Content{}))
	tooLate, other := j.StageDecision(record("r1", model.Approved)), decide(j, "r2", model.Denied)
	if err := <-tooLate; !errors.As(err, new(*model.EndedError)) {
		t.Errorf("a second outcome returned %v", err)
	}
	must(t, <-other)

	lost.Request, lost.Host = "r2", model.HostLost
	must(t, journal.Note(path, lost, model.Content{}))
	j.StageRecord(record("r2", model.Expired))
	<-j.Written()
	if got, _ := j.Record("r2"); got.Outcome != model.Denied || got.Host != model.HostLost {
		t.Errorf("the record is %+v", got)
	}
	if err := journal.Note(path, record("r3", model.Approved), model.Content{}); err == nil {
		t.Error("a decision was noted with no bridge")
	}
}

func TestWhatIsStagedIsFoundWhileTheWriterWaits(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	release := blockWrites(t, path)
	want := model.Detail{ID: "r1", Content: model.Content{Tool: "Bash"}, Payload: []byte{0, 0xff}}
	j.StageDetail(want)
	j.StageReview("r1", "old", "", nil)
	want.Diff, want.DiffNote, want.Warnings = "+new", "no context", []string{"careful"}
	j.StageReview("r1", want.Diff, want.DiffNote, want.Warnings)
	j.StageTicket("token", journal.Ticket{Request: "r1"})
	j.StageRecord(record("r1", model.Expired))
	j.StageRecord(record("r1", model.Withdrawn))
	decide(j, "q2", model.Approved)
	if _, err := j.Record("q2"); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("a decision that is not synced returned %v", err)
	}

	check := func(j *journal.Journal, when string) {
		detail, detailErr := j.Detail("r1")
		ticket, ticketErr := j.Ticket("token")
		ended, recordErr := j.Record("r1")
		prefixed, prefixErr := j.EndedWithPrefix(t.Context(), "r")
		must(t, errors.Join(detailErr, ticketErr, recordErr, prefixErr))
		if !cmp.Equal(detail, want) || ticket.Request != "r1" || ended.Outcome != model.Expired || fmt.Sprint(prefixed) != "[r1]" {
			t.Errorf("%s: found %+v, %+v, %+v and %q", when, detail, ticket, ended, prefixed)
		}
	}
	check(j, "staged")
	release()
	must(t, j.Close())
	check(open(t, path), "written")
	if err := approve(j, "r3"); err == nil {
		t.Error("a closed journal took a decision")
	}
	<-j.Written()
}

func TestADecisionNeedsItsRequestsContent(t *testing.T) {
	t.Parallel()
	j := open(t, newPath(t))
	refused, other := j.StageDecision(record("r1", model.Approved)), decide(j, "r2", model.Approved)
	if err := <-refused; err == nil || !strings.Contains(err.Error(), "content") {
		t.Errorf("the decision returned %v", err)
	}
	must(t, <-other)
	if got := ids(t, j, model.HistoryFilter{}); got != "r2" {
		t.Errorf("the records are %q", got)
	}
}

func TestDecisionsThatWaitShareACommit(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	commits := func() (count int) {
		log := readFile(t, path+"-wal")
		for frame := 32; frame < len(log); frame += 24 + page {
			count += int(min(1, binary.BigEndian.Uint32(log[frame+4:])))
		}
		return count
	}
	before, release := commits(), blockWrites(t, path)
	var results []<-chan error
	for i := range 50 {
		results = append(results, decide(j, numbered(i), model.Approved))
	}
	release()
	for _, result := range results {
		must(t, <-result)
	}
	// The writer may have set out with the first few before the rest were staged.
	if made := commits() - before; made < 1 || made > 2 {
		t.Errorf("50 decisions took %d commits", made)
	}
	if kept := countRecords(t, open(t, afterKill(t, path))); kept != 50 {
		t.Errorf("a kill would leave %d", kept)
	}
}

func TestEveryAmendmentCounts(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	j.StageRecord(record("r1", model.Expired))
	var amenders sync.WaitGroup
	for range 8 {
		amenders.Go(func() {
			for range 25 {
				_, err := j.Amend("r1", func(r model.Record) model.Record {
					r.Correction += "x"
					return r
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	amenders.Wait()
	must(t, j.Close())
	j = open(t, path)
	if got, err := j.Record("r1"); len(got.Correction) != 200 {
		t.Errorf("%d of 200 amendments were kept (%v)", len(got.Correction), err)
	}
	if _, err := j.Amend("r2", func(r model.Record) model.Record { return r }); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("amending no record returned %v", err)
	}
}

func TestFiltersSelectAcrossPages(t *testing.T) {
	t.Parallel()
	j := open(t, newPath(t))
	for i, outcome := range []model.Outcome{model.Approved, model.Denied, model.Expired, model.Denied} {
		r := record(model.RequestID(fmt.Sprint("r", i)), outcome)
		r.Time, r.Session = noon.Add(time.Duration(i)*time.Hour), []model.SessionID{"abc", "b%'"}[i%2]
		r.ToolUseID = model.ToolUseID(fmt.Sprint("use", i))
		r.Reason = strings.Repeat("x", 600<<10) // two fill a page
		j.StageRecord(r)
	}
	for want, filter := range map[string]model.HistoryFilter{
		"r0 r1 r2 r3": {Last: 9},
		"r0 r2":       {Session: "ab"},
		"r1 r3":       {Session: "b%'"},
		"":            {Session: "%"},
		"r1 r2 r3":    {Outcomes: []model.Outcome{model.Denied, model.Expired}},
		"r3":          {Since: noon.Add(150 * time.Minute)},
		"r2 r3":       {Last: 2},
		"r2":          {Session: "a", Last: 1},
		"r1":          {ToolUseID: "use1"},
	} {
		if got := ids(t, j, filter); got != want {
			t.Errorf("%+v selects %q, want %q", filter, got, want)
		}
	}
}

func TestAPausedReaderDoesNotMakeTheLogGrow(t *testing.T) {
	t.Parallel()
	path := filled(t, 600)
	j := open(t, path)
	reader, err := journal.OpenReader(t.Context(), path)
	must(t, err)
	defer reader.Close()
	for round, from := range []history{reader, j} {
		read := 0
		for _, err := range from.Records(t.Context(), model.HistoryFilter{Full: true}) {
			must(t, err)
			for i := 0; read == 0 && i < 60; i++ {
				id := model.RequestID(fmt.Sprint("new", round, i))
				j.StageDetail(writeOfHTML(id, 50_000))
				j.StageRecord(record(id, model.Expired))
				<-j.Written()
			}
			read++
		}
		if size := sizeOf(t, path+"-wal"); size > 4<<20 || read != 600+60*round {
			t.Errorf("%T read %d records, and the log has %d bytes", from, read, size)
		}
	}
}

func TestOldHistoryIsPruned(t *testing.T) {
	t.Parallel()
	path := filled(t, 250)
	var elapsed atomic.Int64
	j := openWith(t, path, journal.Options{Now: func() time.Time { return noon.Add(time.Duration(elapsed.Load())) }})
	j.StageDetail(writeOfHTML(numbered(0), 200<<10))
	recent := record("recent", model.Expired)
	recent.Time = noon.Add(5 * time.Hour)
	j.StageRecord(recent)

	elapsed.Store(int64(6 * time.Hour))
	j.SetRetention(3 * time.Hour)
	eventually(t, "only the recent record is left", func() bool { return ids(t, j, model.HistoryFilter{}) == "recent" })
	const others = "SELECT (SELECT count(*) FROM details) + (SELECT count(*) FROM reviews) + (SELECT count(*) FROM tickets)"
	if left := selectOne[int](t, path, others); left != 0 {
		t.Errorf("%d rows of pruned requests are left", left)
	}

	elapsed.Store(int64(9 * time.Hour))
	<-j.Written()
	eventually(t, "it too is pruned in its time", func() bool { return countRecords(t, j) == 0 })
}

func TestRowsThatLostTheirRecordArePrunedInTheirTurn(t *testing.T) {
	t.Parallel()
	path := filled(t, 40) // its session has the first 20 open
	runSQL(t, path, "DELETE FROM records WHERE request NOT IN ('r000030', 'r000039'); UPDATE records SET unix_ms = 1e15 WHERE request = 'r000039'")
	zeroPage(t, path, 1) // the order of the rows must outlast a recovery
	j := open(t, path)
	j.SetRetention(time.Hour)
	eventually(t, "the old record is pruned", func() bool { return countRecords(t, j) == 1 })
	for _, table := range []string{"details", "reviews", "tickets"} {
		const query = "SELECT sum(request < 'r000020') || ' open, ' || sum(request BETWEEN 'r000020' AND 'r000030') || ' old, ' || sum(request > 'r000030') || ' newer' FROM "
		if left := selectOne[string](t, path, query+table); left != "20 open, 0 old, 9 newer" {
			t.Errorf("%s has %s", table, left)
		}
	}
}

func TestLongTextsComeBackWhole(t *testing.T) {
	t.Parallel()
	long := func(seed string) string { return strings.Repeat(seed+"é€😀\"\\\n\x00<", 17001) }
	content := func() model.Content {
		return model.Content{
			Tool: "Edit", Description: long("d"), Command: long("c"), Text: long("tt"), Patch: long("ppp"),
			File:   &model.FileChange{Body: new(long("bbbb")), Edits: []model.Edit{{Old: long("o"), New: "short"}, {Old: "short", New: long("n")}}},
			Fields: []model.Field{{Label: "a", Value: "short"}, {Label: "b", Value: long("f")}},
		}
	}
	path := newPath(t)
	j := open(t, path)
	staged := model.Detail{ID: "r1", Content: content(), Payload: []byte("\x00\xff" + long("payload"))}
	j.StageDetail(staged)
	<-j.Written()

	got, err := j.Detail("r1")
	must(t, err)
	if !cmp.Equal(got, staged) || !cmp.Equal(staged.Content, content()) {
		t.Error("the detail has changed")
	}
	if stored := selectOne[string](t, path, "SELECT content FROM details"); strings.Contains(stored, `\u003c`) {
		t.Error("HTML is stored escaped")
	}
}

func TestASessionWithManyRequestsComesBackWhole(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	j := open(t, path)
	for _, span := range [][2]int{{0, 3}, {0, 40}, {5, 60}, {2, 50}, {52, 60}, {0, 30}} {
		saved := sessionWith(billing, span[0], span[1])
		j.StageSession(billing, saved)
		<-j.Written()
		wantSessions(t, j, saved)

		before := sizeOf(t, path+"-wal")
		j.StageSession(billing, saved)
		<-j.Written()
		if sizeOf(t, path+"-wal") != before {
			t.Errorf("requests %v were written again with no change", span)
		}
	}
	j.StageSession(billing, nil)
	<-j.Written()
	wantSessions(t, j)
	if left := selectOne[int](t, path, "SELECT count(*) FROM session_items"); left != 0 {
		t.Errorf("%d items outlast their session", left)
	}
}
