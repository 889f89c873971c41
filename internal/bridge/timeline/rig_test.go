package timeline_test

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/timeline"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	billing = model.SessionKey{Agent: "claude", ID: "billing"}
	user    = model.Operator{Actor: model.ActorUser}
)

// rig passes a real board's changes to a log, as the service does. Each step takes three seconds.
type rig struct {
	*timeline.Log
	t       *testing.T
	path    string
	board   *model.Board
	elapsed atomic.Int64
	minted  int
	process model.Process
	journal []model.Record
	// figures has the changes and usage of every row.
	figures     model.Session
	mutedFolder string
	dropped     []string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, process: model.Process{PID: 42}, path: filepath.Join(t.TempDir(), "timeline.jsonl")}
	r.board = model.NewBoard(model.Rules{OrphanAfter: time.Minute, RequestTimeout: time.Hour, Mint: r.mint})
	return r.open()
}

func (r *rig) mint() string {
	r.minted++
	return strconv.Itoa(r.minted)
}

func (r *rig) now() time.Time {
	return time.Date(2026, 1, 2, 14, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
}

func (r *rig) wait(d time.Duration) *rig {
	r.elapsed.Add(int64(d))
	return r
}

func (r *rig) open() *rig {
	journal := slices.Clone(r.journal)
	log := timeline.Open(timeline.Options{
		Path: r.path, Now: r.now, Restored: func() {},
		Facts:   func(key model.SessionKey) model.Facts { return r.board.Facts(key) },
		IsMuted: func(row model.Session) bool { return r.mutedFolder != "" && row.Cwd == r.mutedFolder },
		Dropped: func(what string) { r.dropped = append(r.dropped, what) },
		History: func(_ context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
			return func(yield func(model.Record, error) bool) {
				for _, record := range journal {
					if slices.Contains(filter.Outcomes, record.Outcome) && !yield(record, nil) {
						return
					}
				}
			}
		},
	})
	r.Log = log
	r.t.Cleanup(func() { _ = log.Close() })
	r.list()
	return r
}

// restart opens the log again, and sends it every row, as a new bridge does.
func (r *rig) restart() *rig {
	r.t.Helper()
	must(r.t, r.Close())
	r.wait(time.Second).open().Observe(feed.Change{Rows: r.board.Rows()}, r.now())
	return r
}

func (r *rig) complete(row model.Session) model.Session {
	row.Changes, row.Usage = r.figures.Changes, r.figures.Usage
	return row
}

// counted tells of the figures of a session that has gone.
func (r *rig) counted(key model.SessionKey) *rig {
	r.NoteFigures(r.complete(model.Session{Agent: key.Agent, ID: key.ID}), r.now())
	return r
}

func (r *rig) step(change func(now time.Time)) *rig {
	change(r.wait(3 * time.Second).now())
	changes := r.board.Drain()
	news := feed.Change{Records: changes.Ended}
	for _, key := range changes.Touched {
		if row, listed := r.board.Row(key); listed {
			news.Rows = append(news.Rows, r.complete(row))
		} else {
			news.Removed = append(news.Removed, key)
		}
	}
	r.journal = append(r.journal, changes.Ended...)
	r.Observe(news, r.now())
	return r
}

// report applies a session's events, all in one step.
func (r *rig) report(key model.SessionKey, events ...model.Event) *rig {
	return r.step(func(now time.Time) {
		must(r.t, r.board.Seat(key, model.Owner{Process: r.process, Program: "claude"}, now))
		for _, event := range events {
			event.Session, event.Facts = key, model.Facts{Cwd: "/src/" + string(key.ID), Transcript: "/logs/" + key.Qualified()}
			if event.At.IsZero() {
				event.At = now
			}
			if event.Ask == nil {
				r.board.Apply(event, now)
			} else {
				_, err := r.board.Ask(event, model.Sender{Token: r.mint(), Route: model.RouteHook}, model.RequestID("r"+r.mint()), now)
				must(r.t, err)
			}
		}
	})
}

func (r *rig) says(kind model.EventKind, text string) *rig {
	return r.report(billing, model.Event{Kind: kind, Text: text})
}

func (r *rig) prompt() *rig             { return r.says(model.EventPrompt, "round once") }
func (r *rig) done(message string) *rig { return r.says(model.EventDone, message) }
func (r *rig) end() *rig                { return r.says(model.EventEnd, "") }
func (r *rig) die() *rig                { return r.step(func(now time.Time) { r.board.Exited(r.process, now) }) }

func (r *rig) seen() *rig {
	return r.step(func(now time.Time) { must(r.t, r.board.MarkSeen(billing, now)) })
}

func (r *rig) status(status model.Status) *rig {
	return r.report(billing, model.Event{Kind: model.EventStatus, Status: status})
}

// finishes runs a whole session.
func (r *rig) finishes(id model.SessionID, message string) *rig {
	key := model.SessionKey{Agent: "claude", ID: id}
	return r.report(key, model.Event{Kind: model.EventDone, Text: message}).report(key, model.Event{Kind: model.EventEnd})
}

// ends records how a call of billing's ended.
func (r *rig) ends(outcome model.Outcome, actor model.Actor, summary string) *rig {
	record := model.Record{
		Time: r.wait(time.Second).now(), Agent: billing.Agent, Session: billing.ID, Request: model.RequestID("r" + r.mint()),
		Title: "billing", Cwd: "/src/billing", Summary: summary, Ending: model.Ending{Outcome: outcome, Actor: actor},
	}
	r.journal = append(r.journal, record)
	r.Observe(feed.Change{Records: []model.Record{record}}, r.now())
	return r
}

func (r *rig) allowed(summary string) *rig { return r.ends(model.Approved, model.ActorRule, summary) }

func (r *rig) list() model.Timeline {
	r.t.Helper()
	listing, err := r.List(r.t.Context(), 0)
	must(r.t, err)
	return listing
}

func (r *rig) look() *rig {
	r.t.Helper()
	must(r.t, r.Look(r.list().Latest))
	return r
}

// want checks the entries, newest first. One that is not new is in brackets.
func (r *rig) want(entries ...string) *rig {
	r.t.Helper()
	var got []string
	for _, entry := range r.list().Entries {
		text := fmt.Sprintf("%s: %s", entry.Kind, entry.Summary())
		if entry.Count > 1 {
			text = fmt.Sprint(entry.Count, " ", text)
		}
		if !entry.New {
			text = "(" + text + ")"
		}
		got = append(got, text)
	}
	if diff := cmp.Diff(entries, got); diff != "" {
		r.t.Fatalf("entries (-want +got):\n%s", diff)
	}
	return r
}

func (r *rig) wantUnseen(count int) *rig {
	r.t.Helper()
	if got := r.Summary().Unseen; got != count {
		r.t.Fatalf("%d are unseen, want %d", got, count)
	}
	return r
}
