package bridge

import (
	"net/http"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

// handler replies itself on success, and otherwise returns why not.
type handler func(http.ResponseWriter, *http.Request) error

func (b *bridge) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, serve := range map[string]handler{
		// Agents report.
		"POST /agent-state":                       b.serveAgentState,
		"GET /agent-state/{session}/{request...}": b.serveVerdict,
		"POST /v1/reports":                        b.serveReport,
		"POST /v1/launches":                       b.serveLaunch,
		"POST /v1/requests":                       b.serveAsk,
		"POST /v1/requests/{request}/receipt":     b.serveReceipt,

		// Anyone reads.
		"GET /v1/info":                        b.serveInfo,
		"GET /v1/watch":                       b.serveWatch,
		"GET /v1/sessions":                    b.serveSnapshot,
		"GET /v1/sessions/{session}/location": b.serveLocation,
		"GET /v1/requests/{request}":          b.serveDetail,
		"GET /v1/requests/{request}/record":   b.serveRecord,
		"POST /v1/history":                    b.serveHistory,

		// Only operators change things, or look into a pane.
		"POST /v1/requests/{request}/answer":     b.forOperators(b.serveAnswer),
		"POST /v1/sessions/{session}/quarantine": b.forOperators(b.onSession(b.board.Quarantine)),
		"POST /v1/sessions/{session}/visit":      b.forOperators(b.onSession(b.board.Visit)),
		"POST /v1/sessions/{session}/restore":    b.forOperators(b.onSession(byAnyone(b.board.Restore))),
		"POST /v1/sessions/{session}/seen":       b.forOperators(b.onSession(byAnyone(b.board.MarkSeen))),
		"POST /v1/sessions/{session}/purge":      b.forOperators(b.onSession(b.purgeLocked)),
		"POST /v1/sessions/{session}/reply":      b.forOperators(b.serveReply),
		"GET /v1/sessions/{session}/preview":     b.forOperators(b.servePreview),
		"POST /v1/pins":                          b.forOperators(b.servePin),
		"POST /v1/stop":                          b.forOperators(b.serveStop),

		"/": serveUnknownRoute,
	} {
		mux.Handle(pattern, serve)
	}
	return handler(func(w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // a failure shows in the read
		}
		if err := b.checkAccess(r); err != nil {
			return err
		}
		mux.ServeHTTP(w, r)
		return nil
	})
}

type operatorHandler func(http.ResponseWriter, *http.Request, model.Operator) error

func (b *bridge) forOperators(serve operatorHandler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		operator, err := b.operator(r)
		if err != nil {
			return err
		}
		return serve(w, r, operator)
	}
}

func serveUnknownRoute(_ http.ResponseWriter, r *http.Request) error {
	return failure(bridgeclient.CodeUnknownRoute,
		"the running bridge (version %s) has no route %s %s; if it is older than its client, run `agenttui bridge stop`", version.String(), r.Method, r.URL.Path)
}
