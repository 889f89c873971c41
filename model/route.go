package model

// Route is the way that a request reached the bridge.
type Route string

// The routes.
const (
	RouteHook       Route = "hook"
	RouteGuard      Route = "guard"
	RouteMCP        Route = "mcp"
	RouteACP        Route = "acp"
	RouteAgentState Route = "agent-state"
)

// abilities are what a route's sender can do about a request. The board goes by
// these, and never by a route's name.
type abilities struct {
	// reportEnding says that it sees its request end in the agent, and sends a receipt.
	reportEnding bool
	// reportAfterTurn says that such a receipt can arrive after the end of the turn.
	reportAfterTurn bool
	// handBack says that the agent has a permission prompt to fall back on.
	handBack bool
	// inEditor says that the prompt is in an editor, and not in a pane.
	inEditor bool
	// stayConnected says that it keeps a connection open, so that losing it means something.
	stayConnected bool
	// shareRequest says that another sender may report the same tool call.
	shareRequest bool
}

func (r Route) can() abilities {
	switch r {
	case RouteHook:
		return abilities{handBack: true, stayConnected: true, shareRequest: true}
	case RouteGuard:
		return abilities{reportEnding: true, reportAfterTurn: true, handBack: true, stayConnected: true, shareRequest: true}
	case RouteACP:
		return abilities{reportEnding: true, reportAfterTurn: true, handBack: true, inEditor: true, stayConnected: true}
	case RouteMCP:
		return abilities{reportEnding: true, stayConnected: true, shareRequest: true}
	case RouteAgentState:
		return abilities{reportEnding: true, handBack: true}
	default:
		return abilities{reportEnding: true, handBack: true, stayConnected: true, shareRequest: true}
	}
}
