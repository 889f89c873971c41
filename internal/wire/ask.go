package wire

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/agenttui/agenttui/model"
)

// ResumeWindow is how long a held request looks for a new bridge after losing its own.
const ResumeWindow = 5 * time.Second

const (
	resumeInterval = 50 * time.Millisecond
	resumeTimeout  = 2 * time.Second
	// overtime is how long past its limit a request waits for a bridge that
	// should have ended it by then.
	overtime = time.Second
)

// ErrOverdue is returned by [Held.Wait] when the bridge is silent past the time limit.
var ErrOverdue = errors.New("the bridge did not answer in time")

// Bulletin is one line of the reply to an ask. The last line has the Ending.
type Bulletin struct {
	// Request is empty if the bridge opened no request.
	Request model.RequestID `json:"request"`
	// Patience is how long to wait for the next line before giving up.
	Patience time.Duration `json:"patience,omitempty"`
	Ending   *model.Ending `json:"ending,omitempty"`
}

// Held is a request that the bridge holds for this process.
type Held struct {
	sender Sender
	report Report
	id     model.RequestID
	stream *bulletinStream
}

// Ask opens a request. It and the methods of [Held] keep the contracts of their namesakes in bridgeclient.
func (s Sender) Ask(ctx context.Context, report Report) (*Held, error) {
	if report.Nonce == "" {
		report.Nonce = rand.Text()
	}
	report.Event = report.Event.WithinLimits()
	stream, err := s.openBulletins(ctx, report)
	if err != nil {
		return nil, err
	}
	return &Held{sender: s, report: report, id: stream.last.Request, stream: stream}, nil
}

// ID returns the id that the bridge gave the request.
func (h *Held) ID() model.RequestID { return h.id }

// Ended reports whether the request ended as it was opened, so that [Held.Wait] will not block. Call it before that.
func (h *Held) Ended() bool { return h.stream.last.Ending != nil }

// Wait blocks until the request ends, across a restart of the bridge.
func (h *Held) Wait(ctx context.Context) (model.Ending, error) {
	for {
		ending, err := h.stream.awaitEnding(ctx)
		if !errors.Is(err, ErrUnreachable) {
			return ending, err
		}
		if h.stream, err = h.resume(ctx); err != nil {
			return model.Ending{}, err
		}
	}
}

// Conclude gives the sender's last word on the request, and returns its record.
func (h *Held) Conclude(ctx context.Context, receipt model.Receipt) (model.Record, error) {
	reply, err := h.conclude(ctx, receipt)
	if err != nil {
		return model.Record{}, err
	}
	return decode[model.Record](reply)
}

// ConfirmDelivery concludes that the agent has the decision. It skips the record, which a new process is slow to decode.
func (h *Held) ConfirmDelivery(ctx context.Context) error {
	reply, err := h.conclude(ctx, model.Receipt{Delivered: true})
	if err == nil {
		reply.Close()
	}
	return err
}

func (h *Held) conclude(ctx context.Context, receipt model.Receipt) (Reply, error) {
	path := "/v1/requests/" + string(h.id) + "/receipt" // the bridge gives no id that needs escaping
	return post(ctx, h.sender, path, Conclusion{Nonce: h.report.Nonce, Receipt: receipt, TakesEdit: h.report.TakesEdit})
}

// Conclusion is a receipt, with the nonce that shows whose it is.
type Conclusion struct {
	Nonce   string        `json:"nonce"`
	Receipt model.Receipt `json:"receipt"`
	// TakesEdit repeats [Report.TakesEdit], since a sender may act on the record that it gets back.
	TakesEdit bool `json:"takes_edit,omitempty"`
}

func (h *Held) resume(ctx context.Context) (*bulletinStream, error) {
	report := h.report
	report.Resumes = h.id
	giveUp := time.Now().Add(ResumeWindow)
	for {
		attempt, cancel := context.WithTimeout(ctx, resumeTimeout)
		stream, err := h.sender.openBulletins(attempt, report)
		cancel()
		if !h.sender.Transport.IsTransient(err) || time.Now().After(giveUp) {
			return stream, err
		}
		if !Pause(ctx, resumeInterval) {
			return nil, ctx.Err()
		}
	}
}

// bulletinStream is the reply to one ask.
type bulletinStream struct {
	body   io.ReadCloser
	lines  *bufio.Reader
	cancel context.CancelCauseFunc
	ctx    context.Context //nolint:containedctx // it is the stream's lifetime
	last   Bulletin
}

// openBulletins returns a stream that has read its first bulletin and outlives ctx.
func (s Sender) openBulletins(ctx context.Context, report Report) (*bulletinStream, error) {
	stream := &bulletinStream{}
	stream.ctx, stream.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() { stream.cancel(ctx.Err()) })()

	reply, err := post(stream.ctx, s, "/v1/requests", report)
	if err != nil {
		stream.cancel(nil)
		return nil, err
	}
	stream.body, stream.lines = reply, bufio.NewReader(reply)
	if err := stream.next(); err != nil {
		stream.close()
		return nil, err
	}
	return stream, nil
}

func (s *bulletinStream) next() error {
	line, err := s.lines.ReadBytes('\n')
	if err == nil {
		s.last = Bulletin{}
		err = json.Unmarshal(line, &s.last)
	}
	if err != nil {
		return Unreachable(err)
	}
	return nil
}

func (s *bulletinStream) awaitEnding(ctx context.Context) (model.Ending, error) {
	defer s.close()
	defer context.AfterFunc(ctx, func() { s.cancel(ctx.Err()) })()

	for s.last.Ending == nil {
		overdue := time.AfterFunc(s.last.Patience+overtime, func() { s.cancel(ErrOverdue) })
		err := s.next()
		overdue.Stop()
		if err != nil {
			if ctx.Err() != nil {
				return model.Ending{}, ctx.Err()
			}
			if errors.Is(context.Cause(s.ctx), ErrOverdue) {
				return model.Ending{}, ErrOverdue
			}
			return model.Ending{}, err
		}
	}
	return *s.last.Ending, nil
}

func (s *bulletinStream) close() {
	s.body.Close()
	s.cancel(nil)
}
