package keymap

// firstKeys are the default keys of the first release. Taking one of them from
// its action without giving that action another has always been a mistake that
// the dashboard reports. Every later default gives way to the person's own key
// instead, so that no config stops working on an upgrade. Never add to this list.
func firstKeys() map[string]Name {
	return map[string]Name{
		"a": "approve", "A": "always", "d": "deny", "D": "deny_reason", "S": "deny_stop", "b": "hand_back",
		"enter": "jump", "r": "reply", "m": "seen", "x": "quarantine", "u": "restore", "X": "purge", "n": "start",
		"j": "down", "down": "down", "k": "up", "up": "up", "g": "first", "home": "first", "G": "last", "end": "last",
		"pgdown": "page_down", "ctrl+f": "page_down", "pgup": "page_up", "ctrl+b": "page_up",
		"tab": "next_request", "right": "next_request", "shift+tab": "previous_request", "left": "previous_request",
		"J": "scroll_down", "ctrl+d": "scroll_down", "K": "scroll_up", "ctrl+u": "scroll_up",
		"1": "view_sessions", "2": "view_quarantine", "3": "view_history", "i": "details", "o": "open", "p": "preview",
		"z": "idle", "/": "filter", "esc": "back", "?": "help", "ctrl+z": "suspend", "q": "quit",
	}
}
