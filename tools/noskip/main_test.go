package main

import (
	"strings"
	"testing"
)

func TestRelay(t *testing.T) {
	for name, test := range map[string]struct {
		said, verdict string
		shown, fails  bool
	}{
		"a pass is quiet":              {"chatter", `"Test":"TestA","Action":"pass"`, false, false},
		"a failure is shown":           {"wrong", `"Test":"TestA","Action":"fail"`, true, false},
		"so is a test cut short":       {"panic", `"Action":"fail"`, true, false},
		"a skip fails":                 {"no tmux", `"Test":"TestA","Action":"skip"`, true, true},
		"unless recordings are absent": {"../shared/captures is absent", `"Test":"TestA","Action":"skip"`, true, false},
		"a package may have no tests":  {"chatter", `"Action":"skip"`, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			err := relay(strings.NewReader(`{"Package":"p","Test":"TestA","Action":"output","Output":"`+test.said+`"}
				{"Package":"p",`+test.verdict+`}`), &out)
			if (err != nil) != test.fails || strings.Contains(out.String(), test.said) != test.shown {
				t.Errorf("printed %q and returned %v", out.String(), err)
			}
		})
	}
}
