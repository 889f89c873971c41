package pane

import "testing"

func TestOnlyOutputThatStartsOrStopsIsWorthAQuestion(t *testing.T) {
	t.Parallel()
	// One character for each poll: x is a drawing, and ? a question to tmux.
	for name, c := range map[string]struct{ drawn, asked string }{
		"quiet":               {"............", "............"},
		"a switch":            {"....x.......", "....?......."},
		"a clock":             {"xxxxxxx.xxxx", "??.........."},
		"a clock, then rest":  {"xxxxxx......", "??.....?...."},
		"top":                 {"x..x..x..x..x..x", "?..?............"},
		"top, then rest":      {"x..x..x.........", "?..?......?....."},
		"a switch after rest": {"xxx.........x...", "??..?.......?..."},
	} {
		var o output
		var asked []byte
		for _, poll := range c.drawn {
			mark := byte('.')
			if o.next(poll == 'x') == likelyChange {
				mark, o.unexplained = '?', false
			}
			asked = append(asked, mark)
		}
		if string(asked) != c.asked {
			t.Errorf("%s: asked at %s, want %s", name, asked, c.asked)
		}
	}
}
