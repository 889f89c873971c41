package ui

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

const detailRetry = time.Second

// panel is the state of the detail panel. All of it is dropped when the selection moves.
type panel struct {
	view    view
	row     roster.ID
	request model.RequestID

	scroll int
	// zoomed says that it is open in full, and payload that it shows the raw payload.
	zoomed, payload bool

	fetched
}

// fetched is the whole of the request that the panel is about.
type fetched struct {
	id model.RequestID
	// answerable says that it was asked for after a sender had said what it is.
	answerable bool
	detail     *model.Detail
	err        error
	retryAt    time.Time

	// lines caches the detail as laid out for shape.
	lines []string
	shape detailShape
}

type detailShape struct {
	layout  page.Layout
	payload bool
}

func (p *panel) follow(v view, at cursor) {
	if p.view != v || p.row != at.row || p.request != at.request {
		*p = panel{view: v, row: at.row, request: at.request}
	}
}

func (p *panel) zoom(zoomed bool) { p.zoomed, p.scroll = zoomed, 0 }

// content returns the request, and whether it has been read yet.
func (p *panel) content() (model.Content, bool) {
	if p.detail == nil {
		return model.Content{}, false
	}
	return p.detail.Content.Readable(), true
}

// laidOut returns the request's lines, and lays them out only when their shape changes.
func (p *panel) laidOut(layout page.Layout) []string {
	if shape := (detailShape{layout, p.payload}); p.detail != nil && shape != p.shape {
		if p.shape = shape; p.payload {
			p.lines = layout.Payload(p.detail.Payload)
		} else {
			p.lines = layout.Request(*p.detail)
		}
	}
	return p.lines
}

// shownRequest returns the request that the panel is about: an open one, one
// from history, or the one that explains a row's state.
func (d *dashboard) shownRequest() model.RequestID {
	switch row := d.selected(); {
	case row == nil:
		return ""
	case row.Record != nil:
		return row.Record.Request
	case d.cursor().request == "" && row.Last != nil:
		return row.Last.ID
	default:
		return d.cursor().request
	}
}

func (d *dashboard) fetchDetail() tea.Cmd {
	id, row := d.shownRequest(), d.cursor().row
	retry := !d.panel.retryAt.IsZero() && !d.now.Before(d.panel.retryAt)
	// A prompt that was only shown gains its whole content when a sender comes to wait on it.
	answerable := d.request() != nil && d.request().Answerable
	if id == d.panel.id && !retry && (d.panel.answerable || !answerable) {
		return nil
	}
	if d.panel.fetched = (fetched{}); id == "" || !d.link(row.Host).live {
		return nil
	}
	d.panel.id, d.panel.answerable = id, answerable
	client := d.link(row.Host).Client
	return call(d, func(ctx context.Context) (model.Detail, error) {
		return client.Detail(ctx, id)
	}, func(detail model.Detail, err error) tea.Cmd {
		switch {
		case d.panel.id != id || d.panel.row != row || d.panel.answerable != answerable || d.panel.detail != nil:
		case err == nil:
			d.panel.fetched = fetched{id: id, answerable: answerable, detail: &detail}
		case errors.Is(err, bridgeclient.ErrUnreachable) || d.request() != nil:
			d.panel.err, d.panel.retryAt = err, d.now.Add(detailRetry)
		default:
			d.panel.err = err
		}
		return nil
	})
}

func (d *dashboard) whyNoPayload() string {
	if d.shownRequest() == "" {
		return "This row has no request, and so no payload"
	}
	return ""
}

func (d *dashboard) togglePayload() tea.Cmd {
	d.panel.payload, d.panel.scroll = !d.panel.payload, 0
	d.cursor().chosen = true
	return nil
}
