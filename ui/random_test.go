package ui

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
)

func TestAnyKeysSizesAndUpdatesLeaveAFrameThatFits(t *testing.T) {
	t.Parallel()
	keys := rapid.SampledFrom(strings.Fields("a A d D S r x n j k G J i o p / : ! ? 1 2 3 z enter esc up down left tab space backspace home ctrl+j ctrl+u 漢字 appr"))
	sizes := rapid.SampledFrom([]int{0, 1, 9, 10, 12, 24, 30, 31, 80, 100, 400})
	titles := rapid.SampledFrom([]string{"billing", "auth", "docs"})
	details := rapid.SampledFrom([]model.Detail{grantable, edit, questions, plan, unknown})
	rapid.Check(t, func(r *rapid.T) {
		h := busyScreen(t, 80, 24, Options{})
		press := func(r *rapid.T) { h.tap(keys.Draw(r, "key"), keys.Draw(r, "next key")).wait(time.Second / 2) }
		r.Repeat(map[string]func(*rapid.T){
			"press":       press,
			"press again": press,
			"resize":      func(r *rapid.T) { h.resize(sizes.Draw(r, "width"), sizes.Draw(r, "height")) },
			"ask":         func(r *rapid.T) { h.asks(titles.Draw(r, "title"), details.Draw(r, "detail")) },
			"end":         func(r *rapid.T) { h.works(titles.Draw(r, "title")) },
			"lose":        func(r *rapid.T) { h.lose("").update("", model.Update{Reset: rapid.Bool().Draw(r, "reset")}) },
			"": func(r *rapid.T) {
				if err := overflow(h); err != nil && h.height > 0 {
					r.Fatal(err)
				}
			},
		})
	})
}
