// Package sender says what each way into the bridge can do, so that the bridge
// goes by abilities and never by a route's name. The senders themselves are in
// the folders beneath. What bears on a request once it is open, such as whether
// it can be handed back, is the board's to know, and is in model/route.go.
package sender

import "github.com/agenttui/agenttui/model"

// Abilities are what a sender can tell the bridge about its session.
type Abilities struct {
	// NamesSession says that the session id in its reports is the current one.
	// Otherwise the bridge goes by what it knows of the agent's process.
	NamesSession bool
	// ReportsTurns says that it tells when a turn ends, so that an exit in mid-turn is a death.
	ReportsTurns bool
	// InTerminal says that its agent runs in a terminal and asks there, unless
	// the agent's command line says otherwise.
	InTerminal bool
	// SpeaksACP says that its agent runs sessions side by side, which only an editor can prompt.
	SpeaksACP bool
}

// Of returns the abilities of the sender that uses a route, and reports whether there is one.
func Of(route model.Route) (Abilities, bool) {
	switch route {
	case model.RouteHook:
		return Abilities{NamesSession: true, ReportsTurns: true, InTerminal: true}, true
	case model.RouteGuard:
		return Abilities{NamesSession: true, ReportsTurns: true}, true
	case model.RouteACP:
		return Abilities{NamesSession: true, ReportsTurns: true, SpeaksACP: true}, true
	case model.RouteMCP:
		// The tool is told the id once, and it goes stale at /clear.
		return Abilities{}, true
	default:
		return Abilities{}, false
	}
}
