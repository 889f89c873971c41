package pane

import (
	"strings"
	"testing"
)

func TestOnlyNewLinesThatHoldAReplyAreItsEcho(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		reply, before, after string
		want                 bool
	}{
		{"2", "1. Yes\n2. No\nidle 11s", "1. Yes\n2. No\nidle 12s", false},
		{"2", "> \nidle 11s", "> 2█\nidle 12s", true},
		{"continue", "> continue\nDone.\n>", "> continue\nDone.\n> continue", true},
		{"yes", "> \x1b[2myes\x1b[0m", "> yes", true},
		{"if x {\n\treturn early\n}", "  }\n>", "  }\n> if x {\n    return early\n  }", true},
		{"<m>\nthe second message\n</m>", "the first message\n</m>\n>", "<m>\nthe second message\n</m>", true},
		{"<m>\nthe second message\n</m>", "</m>\n1. Yes\nidle 11s", "</m>\n1. Yes\nidle 12s", false},
		{"\n2", "1. Yes\n2. No", "1. Yes\n2. No", false},
	} {
		if got := echoes(c.reply, strings.Split(c.before, "\n"), strings.Split(c.after, "\n")); got != c.want {
			t.Errorf("%q, from %q to %q: got %t", c.reply, c.before, c.after, got)
		}
	}
}
