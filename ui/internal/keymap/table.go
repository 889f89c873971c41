// Package keymap holds the one table of keys, from which come the dashboard's
// bindings, its footer, its help and the key reference.
package keymap

// Action names something that a key does. The names appear in config.toml.
type Action string

// The actions.
const (
	Approve    Action = "approve"
	Always     Action = "always"
	Deny       Action = "deny"
	DenyReason Action = "deny_reason"
	DenyStop   Action = "deny_stop"
	HandBack   Action = "hand_back"

	Jump       Action = "jump"
	Reply      Action = "reply"
	Seen       Action = "seen"
	Quarantine Action = "quarantine"
	Restore    Action = "restore"
	Purge      Action = "purge"
	Start      Action = "start"

	Down            Action = "down"
	Up              Action = "up"
	PageDown        Action = "page_down"
	PageUp          Action = "page_up"
	First           Action = "first"
	Last            Action = "last"
	NextRequest     Action = "next_request"
	PreviousRequest Action = "previous_request"
	ScrollDown      Action = "scroll_down"
	ScrollUp        Action = "scroll_up"

	ViewSessions   Action = "view_sessions"
	ViewQuarantine Action = "view_quarantine"
	ViewHistory    Action = "view_history"
	Details        Action = "details"
	Open           Action = "open"
	Preview        Action = "preview"
	Idle           Action = "idle"
	Filter         Action = "filter"
	Back           Action = "back"
	Help           Action = "help"
	Suspend        Action = "suspend"
	Quit           Action = "quit"
)

// Binding is one row of the table.
type Binding struct {
	Action Action
	Keys   []string
	// Hint is the word or two for the footer, and Help the line for the reference.
	Hint, Help string
}

// Group is the bindings under one heading.
type Group struct {
	Title    string
	Bindings []Binding
}

func defaults() []Group {
	return []Group{
		{"Requests", []Binding{
			{Approve, []string{"a"}, "approve", "Approve, or answer a question"},
			{Always, []string{"A"}, "always", "Approve and always allow"},
			{Deny, []string{"d"}, "deny", "Deny"},
			{DenyReason, []string{"D"}, "deny with reason", "Deny with a reason or feedback"},
			{DenyStop, []string{"S"}, "deny and stop", "Deny and stop the turn"},
			{HandBack, []string{"b"}, "hand back", "Hand back to the agent's prompt"},
		}},
		{"Sessions", []Binding{
			{Jump, []string{"enter"}, "go to pane", "Go to the session's pane"},
			{Reply, []string{"r"}, "reply", "Reply to a finished session"},
			{Seen, []string{"m"}, "mark seen", "Mark as seen, when finished"},
			{Quarantine, []string{"x"}, "quarantine", "Quarantine"},
			{Restore, []string{"u"}, "restore", "Restore from quarantine"},
			{Purge, []string{"X"}, "purge", "Purge from quarantine"},
			{Start, []string{"n"}, "new session", "Start a session in a folder"},
		}},
		{"Moving", []Binding{
			{Down, []string{"j", "down"}, "down", "Next row"},
			{Up, []string{"k", "up"}, "up", "Previous row"},
			{PageDown, []string{"pgdown", "ctrl+f"}, "page down", "Page down"},
			{PageUp, []string{"pgup", "ctrl+b"}, "page up", "Page up"},
			{First, []string{"g", "home"}, "top", "Go to the top"},
			{Last, []string{"G", "end"}, "bottom", "Go to the bottom"},
			{NextRequest, []string{"tab", "right"}, "next request", "Next request"},
			{PreviousRequest, []string{"shift+tab", "left"}, "previous request", "Previous request"},
			{ScrollDown, []string{"J", "ctrl+d"}, "scroll", "Scroll the detail down"},
			{ScrollUp, []string{"K", "ctrl+u"}, "scroll up", "Scroll the detail up"},
		}},
		{"Looking", []Binding{
			{ViewSessions, []string{"1"}, "Sessions", "Sessions"},
			{ViewQuarantine, []string{"2"}, "Quarantine", "Quarantine"},
			{ViewHistory, []string{"3"}, "History", "History"},
			{Details, []string{"i"}, "details", "Show details: the raw payload"},
			{Open, []string{"o"}, "open", "Open the detail in full"},
			{Preview, []string{"p"}, "preview", "Live preview of the pane"},
			{Idle, []string{"z"}, "idle", "Unfold or fold Idle"},
			{Filter, []string{"/"}, "filter", "Filter as you type"},
			{Back, []string{"esc"}, "back", "Close, or clear the filter"},
			{Help, []string{"?"}, "help", "Help"},
			{Suspend, []string{"ctrl+z"}, "suspend", "Suspend"},
			{Quit, []string{"q"}, "quit", "Quit"},
		}},
	}
}
