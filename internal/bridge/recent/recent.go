// Package recent keeps the analysis of the newest ended requests, which advice on
// rules goes through again after each edit that a person makes to one.
package recent

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/model"
)

const (
	// Limit is how many of the newest records are read.
	Limit = 2000
	// maxBytes is the most text that is kept of one request. A longer one is left out.
	maxBytes = 8 << 10
	// keepFor is how long the analysis is kept after its last use.
	keepFor = 2 * time.Minute
)

// Journal is where ended requests are read from.
type Journal interface {
	Records(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error]
	Detail(id model.RequestID) (model.Detail, error)
}

// Source is a journal, and the disk as a session in some folder sees it.
type Source struct {
	Journal Journal
	Env     func(sessionCwd string) policy.Env
}

// Requests remembers what it has read. It is safe for concurrent use, and its zero value is ready.
type Requests struct {
	mu     sync.Mutex
	newest model.RequestID
	list   []advice.Past
	// places has each request's index in list, or -1 for one that was left out.
	places map[model.RequestID]int
	forget *time.Timer
}

// Read returns the requests of the newest records, oldest first. The caller must not change them.
func (r *Requests) Read(ctx context.Context, source Source) ([]advice.Past, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.forget == nil {
		r.forget = time.AfterFunc(keepFor, r.clear)
	}
	r.forget.Reset(keepFor)
	for record, err := range source.Journal.Records(ctx, newest(1)) {
		if err != nil || record.Request == r.newest {
			return r.list, err
		}
	}
	err := r.refreshLocked(ctx, source)
	return r.list, err
}

func (r *Requests) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.newest, r.list, r.places = "", nil, nil
}

// newest selects the last records. It leaves out steering, and the calls that an agent blocked by itself, since no rule would have seen them.
func newest(last int) model.HistoryFilter {
	asked := slices.DeleteFunc(model.Outcomes(), func(o model.Outcome) bool { return o == model.Blocked || o.IsSteering() })
	return model.HistoryFilter{Last: last, Outcomes: asked}
}

func (r *Requests) refreshLocked(ctx context.Context, source Source) error {
	var last model.RequestID
	var list []advice.Past
	places := map[model.RequestID]int{}
	for record, err := range source.Journal.Records(ctx, newest(Limit)) {
		if err != nil {
			return err
		}
		request, usable, err := r.requestLocked(record, source)
		if err != nil {
			return err
		}
		if last, places[record.Request] = record.Request, -1; usable {
			places[record.Request], list = len(list), append(list, request)
		}
	}
	r.newest, r.list, r.places = last, list, places
	return nil
}

func (r *Requests) requestLocked(record model.Record, source Source) (request advice.Past, usable bool, err error) {
	if at, known := r.places[record.Request]; known {
		if at < 0 {
			return request, false, nil
		}
		return r.list[at], true, nil
	}
	request, err = source.Request(record)
	if errors.Is(err, model.ErrNotFound) { // it was pruned just now, or its content was never stored
		return request, false, nil
	}
	return request, sizeOf(request.Call) <= maxBytes, err
}

// Request reads and analyses an ended request. A record does not have its
// session's folder, so the project is taken to be the one that the call was to run in.
func (s Source) Request(record model.Record) (advice.Past, error) {
	detail, err := s.Journal.Detail(record.Request)
	if err != nil {
		return advice.Past{}, err
	}
	detail.Content.Cwd = record.Cwd
	request := advice.Past{
		Call:    policy.Analyse(detail.Content, s.Env(record.Cwd)),
		Asker:   review.Asker(model.SessionKey{Agent: record.Agent, ID: record.Session}, time.Time{}),
		Summary: record.Summary, Replaced: record.EditedCommand != "",
	}
	if !request.Replaced && (record.Actor == model.ActorUser || record.Actor == model.ActorScript) {
		request.Outcome = record.Outcome
	}
	request.ByRule = record.Actor == model.ActorRule
	return request, nil
}

func sizeOf(call policy.Call) (size int) {
	for _, cmd := range call.Commands {
		size += len(cmd.Input)
		for _, word := range slices.Concat(cmd.Args, cmd.Expanded) {
			size += len(word)
		}
	}
	for _, path := range call.Paths {
		size += len(path.Absolute)
	}
	return size
}
