package model

// PaneID is tmux's id for a pane, such as "%3". It is unique within one server.
type PaneID string

// PaneSource is the evidence that ties a session to a pane.
type PaneSource string

// The sources, strongest first.
const (
	SourceTerminal PaneSource = "terminal" // the agent's controlling terminal is the pane's
	SourcePin      PaneSource = "pin"      // the session's id was minted in the pane
	SourceLineage  PaneSource = "lineage"  // the session was forked from one in the pane
	SourceInput    PaneSource = "input"    // the pane was typed in as the prompt arrived
	SourceAttach   PaneSource = "attach"   // the pane runs the agent's attach command for it
	SourcePosted   PaneSource = "posted"   // the hook said so, and nothing confirms it
)

// Pane is where a session is shown.
type Pane struct {
	ID     PaneID     `json:"id"`
	Source PaneSource `json:"source"`
	// Address is "session:window.pane" as it was when tmux was last asked.
	Address string `json:"address,omitempty"`
	// Socket is the path of the tmux server's socket.
	Socket string `json:"socket,omitempty"`
}

// PaneClaim is what a process's environment says of its pane. A session hosted
// by a daemon inherits another pane's, so it proves nothing.
type PaneClaim struct {
	Socket string `json:"socket"`
	ID     PaneID `json:"id"`
}

// Preview is what a pane shows now. Lines may contain colour (SGR) sequences.
type Preview struct {
	Pane  Pane     `json:"pane"`
	Lines []string `json:"lines"`
}
