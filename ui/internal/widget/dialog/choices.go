package dialog

import (
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// Tick is the action that ticks the choice under the cursor. With no hint it stays out of the footer.
func Tick(hint string, tick func()) screen.Action {
	return screen.Action{Binding: screen.Fixed(hint, "space"), Needs: keyguard.NoTyping, Run: screen.Do(tick)}
}

// Choosing returns the actions that move among count choices, and the digits that go to one and tick it.
func Choosing(choices *list.List, count int, tick func()) []screen.Action {
	move := func(by int) { choices.Move(by, count) }
	actions := append(Arrows(move),
		screen.Action{Binding: screen.Down, Run: screen.Do(func() { move(1) })},
		screen.Action{Binding: screen.Up, Run: screen.Do(func() { move(-1) })},
	)
	for i := range min(count, 9) {
		actions = append(actions, screen.Action{Binding: screen.Fixed("", strconv.Itoa(i+1)), Needs: keyguard.NoTyping, Run: screen.Do(func() {
			choices.At = i
			tick()
		})})
	}
	return actions
}

// Mark is what stands before one choice of a list.
func Mark(theme *paint.Theme, current, several, chosen bool) string {
	return MarkWithKey(theme, "", current, several, chosen)
}

// MarkWithKey is [Mark] with the key that picks the choice.
func MarkWithKey(theme *paint.Theme, key string, current, several, chosen bool) string {
	ink := theme.Muted
	if chosen {
		ink = theme.Key
	}
	return page.Pointer(theme, current) + theme.Muted.Paint(key) + ink.Paint(page.Tick(several, chosen))
}
