package feed

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agenttui/agenttui/model"
)

func row(id model.SessionID, summary string, requests int) model.Session {
	return model.Session{Agent: "claude", ID: id, Summary: summary, Requests: make([]model.Request, requests)}
}

func rows(sessions ...model.Session) Change { return Change{Rows: sessions} }

// subscribed returns a watcher that has read its snapshot.
func subscribed(t *testing.T, f *Feed) *Watcher {
	t.Helper()
	w := f.Subscribe([]model.Session{row("old", "", 0)})
	if update, _ := next(t, w); !update.Reset || len(update.Sessions) != 1 {
		t.Fatalf("the first update is %+v", update)
	}
	return w
}

// next also returns how long the update took, by the test's own clock.
func next(t *testing.T, w *Watcher) (model.Update, time.Duration) {
	t.Helper()
	began := time.Now()
	update, err := w.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return update, time.Since(began)
}

func TestRoutineChangesMergeAndRequestsDoNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f Feed
		w := subscribed(t, &f)
		f.Publish(rows(row("a", "one", 0)))
		if _, took := next(t, w); took != 0 {
			t.Errorf("the first change after a lull waited %v", took)
		}
		f.Publish(rows(row("a", "two", 0)))
		f.Publish(rows(row("a", "three", 0), row("b", "", 0)))
		f.Publish(Change{Removed: []model.SessionKey{row("b", "", 0).Key()}})
		update, took := next(t, w)
		if took != interval || len(update.Sessions) != 1 || update.Sessions[0].Summary != "three" || len(update.Removed) != 1 {
			t.Errorf("after %v came %+v", took, update)
		}

		f.Publish(rows(row("a", "four", 0)))
		time.AfterFunc(time.Millisecond, func() { f.Publish(rows(row("c", "asks", 1))) })
		if update, took := next(t, w); took != time.Millisecond || len(update.Sessions) != 2 {
			t.Errorf("after %v came %+v", took, update)
		}
	})
}

func TestABurstOfRequestsIsSentInLinearSpace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sent := func(burst int) (requests int) {
			var f Feed
			w := subscribed(t, &f)
			go func() {
				for i := range burst {
					time.Sleep(5 * time.Millisecond)
					f.Publish(rows(row("a", "", i+1)))
				}
			}()
			for latest := 0; latest < burst; requests += latest {
				update, _ := next(t, w)
				latest = len(update.Sessions[0].Requests)
			}
			return requests
		}
		if small, large := sent(32), sent(256); large > 10*small {
			t.Errorf("32 requests were sent as %d, and 256 as %d", small, large)
		}
	})
}

func TestADelayedRowKeepsNoOtherWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f Feed
		w := subscribed(t, &f)
		f.Publish(rows(row("flood", "", 200)))
		next(t, w)
		f.Publish(rows(row("flood", "", 201), row("quiet", "", 1)))
		if update, took := next(t, w); took != 0 || len(update.Sessions) != 1 || update.Sessions[0].ID != "quiet" {
			t.Errorf("after %v came %d rows", took, len(update.Sessions))
		}
	})
}

func TestAPausedWatcherGetsEveryRecordOrIsToldHowManyItMissed(t *testing.T) {
	t.Parallel()
	for published, missed := range map[int]int{500: 0, maxRecords + 7: 7} {
		var f Feed
		w := subscribed(t, &f)
		for i := range published {
			f.Publish(Change{Records: []model.Record{{Request: model.RequestID(fmt.Sprint(i))}}})
		}
		update, _ := next(t, w)
		if update.Missed != missed || len(update.Records) != published-missed || update.Records[0].Request != model.RequestID(fmt.Sprint(missed)) {
			t.Errorf("of %d records, %d came and %d were missed", published, len(update.Records), update.Missed)
		}
	}
}

func TestAWatcherThatMissedMoreThanASnapshotStartsAgain(t *testing.T) {
	t.Parallel()
	var f Feed
	w := subscribed(t, &f)
	for i := range maxRows + 1 {
		f.Publish(Change{Removed: []model.SessionKey{{ID: model.SessionID(fmt.Sprint(i))}}})
	}
	if _, err := w.Next(t.Context()); !errors.Is(err, ErrBehind) {
		t.Errorf("Next returned %v", err)
	}
}

func TestEveryUpdateCarriesTheStatusAndEachAlertHasItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f Feed
		w := subscribed(t, &f)
		status := Status{Refused: 1, Problems: []model.Problem{{Kind: model.ProblemConfig}}}
		f.SetStatus(status)
		f.Publish(Change{Alert: &model.Alert{Kind: model.AlertBlocked}})
		f.Publish(Change{Alert: &model.Alert{Kind: model.AlertDone}})
		for _, kind := range []model.AlertKind{model.AlertBlocked, model.AlertDone} {
			if update, _ := next(t, w); update.Alert.Kind != kind || update.Refused != 1 || len(update.Problems) != 1 {
				t.Errorf("the update for %s is %+v", kind, update)
			}
		}

		f.SetStatus(status)
		quiet, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if update, err := w.Next(quiet); err == nil {
			t.Errorf("an unchanged status sent %+v", update)
		}
		f.SetStatus(Status{Refused: 1})
		if update, _ := next(t, w); len(update.Problems) != 0 {
			t.Errorf("the problem is still in %+v", update)
		}
	})
}
