// Package api is the bridge's HTTP: it checks access, decodes each call, hands
// it to the [bridge.Service] and encodes the result. docs/api.md describes the routes.
package api

import (
	"net/http"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/sys/version"
)

const (
	bodyTimeout  = 10 * time.Second
	writeTimeout = 10 * time.Second
)

// features tells clients what they may use. One is added with each thing that an older bridge would misread or lack.
var features = []bridgeclient.Feature{
	bridgeclient.FeatureHealth, bridgeclient.FeatureLateEvents, bridgeclient.FeatureStoredReview, bridgeclient.FeatureLiveConfig,
	bridgeclient.FeatureMute, bridgeclient.FeatureRules, bridgeclient.FeatureEdit, bridgeclient.FeatureWork, bridgeclient.FeatureTimeline,
	bridgeclient.FeatureMessages, bridgeclient.FeatureSteering, bridgeclient.FeatureLanding, bridgeclient.FeatureWeb,
	bridgeclient.FeaturePresence, bridgeclient.FeatureACP,
}

// Options connect the API to one launch of a bridge.
type Options struct {
	Service *bridge.Service
	Drops   *health.Drops
	// Secret is what every call must carry.
	Secret string
	// Stop ends the launch.
	Stop func()
}

type api struct {
	Options
	bodies  *bodies
	edits   *bridge.Edits
	advisor *bridge.Advisor
}

// handler replies itself on success, and otherwise returns why not.
type handler func(http.ResponseWriter, *http.Request) error

// New returns the handler of every route. Its server's ConnContext must be [WithCaller].
func New(options Options) http.Handler {
	a := &api{Options: options, bodies: newBodies(), edits: bridge.NewEdits(options.Service), advisor: bridge.NewAdvisor(options.Service)}
	mux := http.NewServeMux()
	for pattern, serve := range map[string]handler{
		// Agents report.
		"POST /agent-state":                       a.forSenders(a.reportState),
		"GET /agent-state/{session}/{request...}": a.awaitVerdict,
		"POST /v1/reports":                        a.forSenders(a.report),
		"POST /v1/launches":                       a.forSenders(a.launch),
		"POST /v1/usage":                          a.forSenders(a.reportUsage),
		"POST /v1/requests":                       a.forSenders(a.ask),
		"POST /v1/requests/{request}/receipt":     a.forSenders(a.conclude),
		"POST /v1/interrupts":                     a.forSenders(a.takeInterrupts),
		"POST /v1/messages/receipt":               a.forSenders(a.messageReceipt),

		// Anyone reads.
		"GET /v1/info":                             a.info,
		"GET /v1/health":                           a.health,
		"GET /v1/watch":                            a.watch,
		"GET /v1/sessions":                         a.snapshot,
		"GET /v1/sessions/{session}/location":      a.locate,
		"GET /v1/requests/{request}":               a.detail,
		"GET /v1/requests/{request}/record":        a.record,
		"GET /v1/requests/{request}/rules":         a.offerRules,
		"GET /v1/rules":                            a.rules,
		"GET /v1/rules/suggestions":                a.suggestRules,
		"POST /v1/rules/preview":                   a.previewRules,
		"POST /v1/requests/{request}/edit/preview": a.previewEdit,
		"POST /v1/history":                         a.history,

		// Only operators change things, or look into a pane.
		"POST /v1/requests/{request}/answer":     a.forOperators(a.answer),
		"POST /v1/requests/{request}/edit":       a.forOperators(a.approveEdit),
		"POST /v1/sessions/{session}/quarantine": a.forOperators(a.act(bridge.Quarantine)),
		"POST /v1/sessions/{session}/visit":      a.forOperators(a.act(bridge.Visit)),
		"POST /v1/sessions/{session}/restore":    a.forOperators(a.act(bridge.Restore)),
		"POST /v1/sessions/{session}/seen":       a.forOperators(a.act(bridge.MarkSeen)),
		"POST /v1/sessions/{session}/purge":      a.forOperators(a.act(bridge.Purge)),
		"POST /v1/sessions/{session}/reply":      a.forOperators(a.reply),
		"GET /v1/sessions/{session}/preview":     a.forOperators(a.preview),
		"POST /v1/mutes":                         a.forOperators(a.changeMutes(a.Service.Rows.Mute)),
		"POST /v1/mutes/remove":                  a.forOperators(a.changeMutes(a.Service.Rows.Unmute)),
		"POST /v1/rules":                         a.forOperators(a.changeRules),
		"POST /v1/pins":                          a.forOperators(a.pin),
		"POST /v1/presence":                      a.forOperators(a.presence),
		"POST /v1/stop":                          a.forOperators(a.stop),

		// Nor does anyone else read a session's work.
		"GET /v1/sessions/{session}/work":          a.forOperators(a.work),
		"POST /v1/sessions/{session}/conversation": a.forOperators(a.conversation),
		"POST /v1/sessions/{session}/diff":         a.forOperators(a.diff),
		"GET /v1/sessions/{session}/review":        a.forOperators(a.review),
		"POST /v1/sessions/{session}/review":       a.forOperators(a.changeReview),
		"GET /v1/timeline":                         a.forOperators(a.timeline),
		"POST /v1/timeline/look":                   a.forOperators(a.lookAtTimeline),

		// Or steers it.
		"GET /v1/sessions/{session}/messages":                     a.forOperators(a.messages),
		"POST /v1/sessions/{session}/messages":                    a.forOperators(a.send),
		"POST /v1/sessions/{session}/messages/{message}":          a.forOperators(a.editMessage),
		"POST /v1/sessions/{session}/messages/{message}/withdraw": a.forOperators(a.withdrawMessage),
		"POST /v1/sessions/{session}/messages/{message}/resend":   a.forOperators(a.resendMessage),
		"POST /v1/sessions/{session}/interrupt":                   a.forOperators(a.interrupt),
		"POST /v1/sessions/{session}/end":                         a.forOperators(a.end),
		"POST /v1/sessions/{session}/name":                        a.forOperators(a.rename),
		"GET /v1/sessions/{session}/landing":                      a.forOperators(a.landing),
		"POST /v1/sessions/{session}/landing":                     a.forOperators(a.land),

		"/": a.forSenders(unknownRoute),
	} {
		mux.Handle(pattern, serve)
	}
	return handler(func(w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // a failure shows in the read
		}
		if err := checkAccess(r, a.Secret); err != nil {
			a.Service.Status.CountRefusal()
			a.Drops.Count(health.Unauthorized, r.Method+" "+r.URL.Path+": "+err.Error())
			return err
		}
		if _, err := deviceOf(r); err != nil {
			return err
		}
		mux.ServeHTTP(w, r)
		return nil
	})
}

func unknownRoute(_ http.ResponseWriter, r *http.Request) error {
	return bridge.Refuse(bridgeclient.CodeUnknownRoute,
		"the running bridge (version %s) has no route %s %s; if it is older than its client, run `agenttui bridge stop`", version.String(), r.Method, r.URL.Path)
}
