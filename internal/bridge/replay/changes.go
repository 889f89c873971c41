package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/audience"
	"github.com/agenttui/agenttui/model"
)

// changes tells what each step did. It puts numbers in the place of pids and minted ids, which differ from run to run.
type changes struct {
	bridge   *private
	watch    *bridge.Watch
	standIns *standIns
	pid      *regexp.Regexp

	rows     map[model.SessionKey]model.Session
	ended    map[model.RequestID]bool
	requests map[model.RequestID]int
	refusals map[model.SessionID]int
}

func newChanges(private *private, standIns *standIns) (*changes, error) {
	// It watches as a dashboard, so that a request is held until the recording says how it ended.
	watch, err := private.Rows.Watch(audience.Member{CanAnswer: true})
	return &changes{
		bridge: private, watch: watch, standIns: standIns, pid: regexp.MustCompile(`\bpid \d+`),
		ended: map[model.RequestID]bool{}, requests: map[model.RequestID]int{}, refusals: map[model.SessionID]int{},
	}, err
}

// next returns what has changed since it was last called.
func (c *changes) next(ctx context.Context) (update model.Update, changed bool) {
	before, after := c.rows, c.all()
	update = model.Update{Now: after.Now, Refused: after.Refused, Records: c.newRecords(ctx)}
	c.rows = map[model.SessionKey]model.Session{}
	for _, row := range after.Sessions {
		if !isSame(before[row.Key()], row) {
			update.Sessions = append(update.Sessions, row)
		}
		c.rows[row.Key()] = row
		delete(before, row.Key())
	}
	update.Removed = slices.SortedFunc(maps.Keys(before), func(a, b model.SessionKey) int { return cmp.Compare(a.Qualified(), b.Qualified()) })
	return update, len(update.Records)+len(update.Sessions)+len(update.Removed) > 0
}

// isSame ignores a mere sign of life.
func isSame(a, b model.Session) bool {
	a.Heard, b.Heard = time.Time{}, time.Time{}
	return reflect.DeepEqual(a, b)
}

func (c *changes) all() model.Update {
	snapshot := c.bridge.steps.Snapshot()
	rows := snapshot.Sessions
	for i, row := range rows {
		rows[i] = c.numbered(row)
	}
	slices.SortFunc(rows, model.CompareSessions)
	return model.Update{Reset: true, Now: c.bridge.now(), Refused: snapshot.Refused, Sessions: rows}
}

func (c *changes) numbered(row model.Session) model.Session {
	row.PID, row.Reason = c.standIns.numbers[row.PID], c.withoutPIDs(row.Reason)
	if row.Refused {
		row.ID, row.Summary = numberOf(c.refusals, "refused-", row.ID), c.withoutPIDs(row.Summary)
	}
	for i, request := range row.Requests {
		row.Requests[i].ID = numberOf(c.requests, "r", request.ID)
	}
	if row.Last != nil {
		row.Last = new(*row.Last)
		row.Last.ID = numberOf(c.requests, "r", row.Last.ID)
	}
	return row
}

// newRecords returns the requests that have ended. Later amendments are left out, as they come at no set step.
func (c *changes) newRecords(ctx context.Context) []model.Record {
	ended := map[model.RequestID]model.Record{}
	var order []model.RequestID
	waitForNone, cancel := context.WithCancel(ctx)
	cancel()
	for update, err := c.watch.Next(waitForNone); err == nil; update, err = c.watch.Next(waitForNone) {
		for _, record := range update.Records {
			if !c.ended[record.Request] {
				order, c.ended[record.Request] = append(order, record.Request), true
			}
			ended[record.Request] = record
		}
	}
	var records []model.Record
	for _, id := range order {
		record := ended[id]
		record.Request, record.Reason = numberOf(c.requests, "r", id), c.withoutPIDs(record.Reason)
		records = append(records, record)
	}
	slices.SortStableFunc(records, func(a, b model.Record) int { return cmp.Compare(a.Session, b.Session) })
	return records
}

func (c *changes) withoutPIDs(text string) string {
	return c.pid.ReplaceAllStringFunc(text, func(words string) string {
		pid, _ := strconv.Atoi(words[len("pid "):])
		return fmt.Sprint("pid ", cmp.Or(c.standIns.numbers[pid], pid))
	})
}

func numberOf[ID ~string](numbers map[ID]int, prefix string, id ID) ID {
	if numbers[id] == 0 {
		numbers[id] = len(numbers) + 1
	}
	return ID(prefix + strconv.Itoa(numbers[id]))
}
