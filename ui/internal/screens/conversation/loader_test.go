package conversation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

func withoutCursor(lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.Replace(line, "▌", " ", 1)
	}
	return lines
}

func TestOlderPagesComeWithoutMovingALine(t *testing.T) {
	t.Parallel()
	r := newRig(t, slices.Concat(turns(30), commands(1, 95), turns(30))...).open()
	if r.Wait(time.Hour); r.calls() != 1 {
		t.Fatalf("the first screen took %d calls", r.calls())
	}
	const half = 10
	for !r.reader().list.feed.StartShows() {
		before := withoutCursor(r.body())
		r.Press("K")
		if diff := cmp.Diff(before[:half], withoutCursor(r.body())[half:]); diff != "" && !r.reader().list.feed.StartShows() {
			t.Fatalf("the view jumped (-before +after):\n%s", diff)
		}
	}
	r.WantText("ask 1.").WantNoText("↑ more")
}

func TestItFollowsOnlyFromTheEnd(t *testing.T) {
	t.Parallel()
	running := called(model.ToolCall{Name: "Bash", Subject: "make slow"})
	r := newRig(t, turns(10)...).open().says(running).wantCursor("● Bash  make slow")
	r.Bridge.Edit(func() {
		done := r.transcript.items[30]
		done.Tool = ran("make slow", "").Tool
		r.transcript.changed = []model.Item{done}
	})
	r.says(commands(1, 3)...).WantText("✓ Bash  make slow", "step 3.").WantNoText("● Bash")

	r.Press("k")
	before := r.body()
	r.says(commands(4, 6)...).says(commands(7, 30)...).WantText("↓ 27 new")
	if diff := cmp.Diff(before, r.body()); diff != "" {
		t.Fatalf("new items moved the view (-before +after):\n%s", diff)
	}
	r.Press("G").WantNoText("new")
	r.says(turns(100)...).wantCursor("answer 100.")
}

func TestItCatchesUpAfterAReconnectAndStartsOverWhenTold(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(10)...).open()
	r.Bridge.Edit(func() { r.transcript.add(reply("while away")) })
	r.Update(model.Update{Reset: true, Sessions: []model.Session{r.session}}).WantText("while away")

	r.Press("K")
	r.Bridge.Edit(func() { r.transcript.items, r.transcript.reset = nil, true })
	r.says(reply("rewritten")).WantText("rewritten").WantNoText("answer")
	r.wantNotice("read afresh")
}

func TestErrorsSayWhyAndLoseNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(2)...)
	refuse := func(refusal *bridgeclient.Error) { r.Bridge.Edit(func() { r.transcript.refusal = refusal }) }
	refuse(&bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: "the transcript is compressed"})
	calls := r.open().calls()
	if r.Wait(time.Minute).WantText("Cannot read the conversation: the transcript is compressed"); r.calls() != calls {
		t.Error("a refusal was tried again though nothing had changed")
	}
	refuse(&bridgeclient.Error{Code: bridgeclient.CodeUnknownRoute})
	r.says().WantText("too old")
	refuse(nil)
	r.says().WantText("answer 2.").WantNoText("too old")

	r.Bridge.Edit(func() { r.Bridge.Broken = "conversation" })
	r.says(reply("later")).WantText("answer 2.", "Cannot read more")
	r.Bridge.Edit(func() { r.Bridge.Broken = "" })
	r.Wait(retryInterval).WantText("later").WantNoText("Cannot")
}

func TestASessionThatHasExitedCanBeRead(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(1)...)
	r.view.row = rowset.FromSession("", screentest.Session("gone", model.StateDone, "", r.Now))
	r.open().WantText("gone", "exited", "answer 1.")
}

// heavy is a conversation of 24 MB whose pages fold to a few rows each.
func heavy() (items []model.Item) {
	output := strings.Repeat("x", 20_000)
	for i := range 1200 {
		items = append(items, ran(fmt.Sprintf("step %d.", i), output))
	}
	return items
}

func TestOnlyPagesNearTheViewAreKeptAndNoneOnceClosed(t *testing.T) {
	t.Parallel()
	r := newRig(t, heavy()...).open()
	list := r.reader().list
	for _, way := range []struct{ key, end string }{{"K", "step 37."}, {"J", "step 1199."}} {
		for range 14 {
			if r.Press(way.key); len(list.thread.Entries()) > 600 || len(list.laid)+len(list.earlier) > 4*r.Room.Height {
				t.Fatalf("it keeps %d entries, and the lines of %d", len(list.thread.Entries()), len(list.laid)+len(list.earlier))
			}
		}
		r.WantText(way.end)
	}
	if r.Press("esc"); len(list.thread.Entries())+len(list.rows)+len(list.laid) > 0 {
		t.Error("a closed screen keeps its conversation")
	}
}

func TestACursorThatLeadsNowhereIsNotFollowed(t *testing.T) {
	t.Parallel()
	got := withoutLoops(model.Conversation{Older: "7", Newer: "9", More: true}, model.ConversationQuery{Before: "7"})
	if got.Older != "" || !got.More {
		t.Errorf("going back gave %+v", got)
	}
	if got = withoutLoops(model.Conversation{Older: "7", Newer: "9", More: true}, model.ConversationQuery{After: "9"}); got.Older != "7" || got.More {
		t.Errorf("going on gave %+v", got)
	}
}

func TestAnyKeysKeepTheItemsInOrderAndTheCursorInView(t *testing.T) {
	t.Parallel()
	keys := strings.Fields("j k j k J K g G [ ] enter z n N pgdown")
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		r := newRig(t, slices.Concat(turns(15), commands(1, 40), everyKind(""), turns(5))...)
		r.transcript.perPage, r.Room.Height = 3+random.IntN(20), 5+random.IntN(30)
		r.asks("make").open().find("3.")
		for range 150 {
			switch key := keys[random.IntN(len(keys))]; {
			case random.IntN(10) == 0:
				r.says(commands(1, random.IntN(8))...)
			case func() bool { action, _ := r.Action(key); return action.Off == "" }():
				r.Press(key)
			}
			r.wantCursor("")
			entries := r.reader().list.thread.Entries()
			first := slices.IndexFunc(r.transcript.items, func(item model.Item) bool { return item.ID == entries[0].ID })
			for i, entry := range entries {
				if entry.ID != r.transcript.items[first+i].ID {
					t.Fatalf("seed %d: entry %d is item %s", seed, first+i, entry.ID)
				}
			}
		}
	}
}

func TestAFrameAllocatesTheSameInALongConversation(t *testing.T) {
	allocations := func(count int) float64 {
		r := newRig(t, turns(count)...)
		r.transcript.perPage = 3 * count
		top := r.open().reader()
		return testing.AllocsPerRun(20, func() {
			top.list.feed.Scroll(-1)
			top.Sync(false)
			top.Actions()
			r.painted()
		})
	}
	if short, long := allocations(20), allocations(3000); long > 1.2*short {
		t.Errorf("a frame takes %.0f allocations in a long conversation, and %.0f in a short one", long, short)
	}
}
