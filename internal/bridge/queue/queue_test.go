package queue

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

var (
	billing = Session{Key: model.SessionKey{Agent: "claude", ID: "../billing"}, Title: "billing"}
	user    = model.Operator{Actor: model.ActorUser}
	script  = model.Operator{Actor: model.ActorScript}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func all(List) bool { return true }

// queued returns a message whose id is its text.
func queued(text string, by model.Operator) Message {
	return Message{Message: model.Message{ID: model.MessageID(text), State: model.MessageQueued, Text: text, Operator: by}}
}

// newQueue returns a queue with these messages of the user's for billing.
func newQueue(t *testing.T, texts ...string) *Queue {
	t.Helper()
	q, problem := Open(filepath.Join(t.TempDir(), "messages"))
	must(t, problem)
	for _, text := range texts {
		must(t, q.Add(billing, queued(text, user)))
	}
	return q
}

func reopen(t *testing.T, q *Queue) *Queue {
	t.Helper()
	q, problem := Open(string(q.folder))
	must(t, problem)
	return q
}

// want checks billing's messages, each given as its text and its state.
func want(t *testing.T, q *Queue, messages ...string) {
	t.Helper()
	var have []string
	for _, message := range q.Of(billing.Key) {
		have = append(have, message.Text+" "+string(message.State))
	}
	if !slices.Equal(have, messages) {
		t.Errorf("want %q, have %q", messages, have)
	}
}

func wantTaken(t *testing.T, q *Queue, delivery, text string) {
	t.Helper()
	if taken, err := q.Take(billing.Key, delivery, all); err != nil || taken.Text() != text {
		t.Errorf("%s took %q (%v), want %q", delivery, taken.Text(), err, text)
	}
}

func TestWhatWasOnItsWayAtACrashIsUnconfirmedAndNotTakenAgain(t *testing.T) {
	t.Parallel()
	q := newQueue(t, "a", "b")
	wantTaken(t, q, "first", "a\n\nb")
	wantTaken(t, q, "second", "")
	must(t, q.Add(billing, queued("c", user)))

	q = reopen(t, q)
	want(t, q, "a unconfirmed", "b unconfirmed", "c queued")
	wantTaken(t, q, "third", "c")
	q.Confirm(billing.Key, "first") // a late receipt
	want(t, q, "c queued")
}

func TestHowADeliveryEnds(t *testing.T) {
	t.Parallel()
	q := newQueue(t, "a")
	wantTaken(t, q, "put back", "a")
	q.PutBack(billing.Key, "put back")
	wantTaken(t, q, "failed", "a")
	q.Fail(billing.Key, "failed", model.MessageUndelivered, "a menu is open")
	wantTaken(t, q, "unasked", "")
	must(t, q.Change(billing.Key, func(l *List) error { return l.Resend("a", model.Process{}, user) }))
	wantTaken(t, q, "confirmed", "a")
	q.Confirm(billing.Key, "failed")
	want(t, q, "a queued")
	q.Confirm(billing.Key, "confirmed")
	must(t, q.Save(billing.Key))
	if left, err := os.ReadDir(string(q.folder)); err != nil || len(left) > 0 || len(q.Sessions()) > 0 {
		t.Errorf("the folder has %v (%v), and the queue %v", left, err, q.Sessions())
	}
}

func TestAReceiptDuringAChangeIsNotUndone(t *testing.T) {
	t.Parallel()
	q := newQueue(t, "a")
	wantTaken(t, q, "hook", "a")
	must(t, q.Add(billing, queued("b", user)))
	must(t, q.Change(billing.Key, func(l *List) error {
		q.Confirm(billing.Key, "hook")
		return l.Edit("b", "c", user)
	}))
	want(t, q, "c queued")
}

func TestWhatCannotBeWrittenHasNotHappened(t *testing.T) {
	t.Parallel()
	q := newQueue(t, "a")
	must(t, os.MkdirAll(filepath.Join(q.folder.path(billing.Key)+".new", "in the way"), 0o700))
	if taken, err := q.Take(billing.Key, "hook", all); err == nil || len(taken) > 0 {
		t.Errorf("took %v (%v)", taken, err)
	}
	if q.Add(billing, queued("b", user)) == nil {
		t.Error("a message was added")
	}
	if q.Remove(billing.Key, func(Session, List) error { return errors.New("the journal is failing") }) == nil {
		t.Error("the messages were removed")
	}
	for _, q := range []*Queue{q, reopen(t, q)} {
		if left := q.Of(billing.Key); len(left) != 1 || !left[0].IsWaiting() {
			t.Errorf("the queue has %+v", left)
		}
	}
}

func TestADamagedFileIsKeptAndNamedAtEveryStart(t *testing.T) {
	t.Parallel()
	for _, content := range []string{`{"session":`, `{}`, `{"session":{"key":{"agent":"claude","id":"other"}},"messages":[{"id":"a","state":"queued","text":"a"}]}`} {
		q := newQueue(t, "a")
		must(t, os.WriteFile(q.folder.path(billing.Key), []byte(content), 0o600))
		q, first := Open(string(q.folder))
		must(t, q.Add(billing, queued("b", user)))
		q, second := Open(string(q.folder))
		want(t, q, "b queued")

		kept, _ := filepath.Glob(filepath.Join(string(q.folder), "*"+damagedSuffix))
		if len(kept) != 1 || !strings.Contains(fmt.Sprint(first), kept[0]) || !strings.Contains(fmt.Sprint(second), kept[0]) {
			t.Errorf("%s: kept %q, and said %v, then %v", content, kept, first, second)
		}
	}
}

func TestAFullQueueRefusesMore(t *testing.T) {
	t.Parallel()
	q := newQueue(t)
	for i := range MaxMessages {
		must(t, q.Add(billing, queued(fmt.Sprint(i), user)))
	}
	if err := q.Add(billing, queued("more", user)); !errors.Is(err, model.ErrLimit) || len(q.Of(billing.Key)) != MaxMessages {
		t.Errorf("one more gave %v", err)
	}
}

func TestWhichMessagesGoAsOne(t *testing.T) {
	t.Parallel()
	short := func(l List) bool { return len(l.Text()) < 10 }
	for _, c := range []struct {
		list List
		want string
	}{
		{List{queued("a", user), queued("b", user), queued("c", script), queued("d", user)}, "a\n\nb"},
		{List{queued("a", user), queued("/x", user)}, "a"},
		{List{queued(" !x", user), queued("a", user)}, " !x"},
		{List{queued("/x", script), queued("a", script)}, "/x\n\na"},
		{List{queued("far too long", user), queued("a", user)}, ""},
	} {
		if have := c.list.Next(short).Text(); have != c.want {
			t.Errorf("of %q, %q go, want %q", c.list.Text(), have, c.want)
		}
	}
}

func TestAScriptCannotActInTheUsersName(t *testing.T) {
	t.Parallel()
	list := List{queued("edited", user), queued("resent", user), queued("written", script)}
	list[1].State, list[2].State = model.MessageUnconfirmed, model.MessageUnconfirmed
	must(t, errors.Join(list.Edit("edited", "new", script), list.Resend("resent", model.Process{}, script), list.Resend("written", model.Process{}, user)))
	for _, message := range list {
		if message.Actor != model.ActorScript || !message.IsWaiting() {
			t.Errorf("have %+v", message)
		}
	}
}

func TestAMessageOnItsWayCannotBeChanged(t *testing.T) {
	t.Parallel()
	list := List{queued("taken", user), queued("waiting", user)}
	list[0].Delivery = "hook"
	for i, err := range []error{list.Edit("taken", "new", user), list.Withdraw("taken"), list.Resend("taken", model.Process{}, user), list.Resend("waiting", model.Process{}, user)} {
		if !errors.Is(err, model.ErrConflict) {
			t.Errorf("change %d gave %v", i, err)
		}
	}
	if err := list.Withdraw("gone"); !errors.Is(err, model.ErrNotFound) || list.Text() != "taken\n\nwaiting" {
		t.Errorf("withdrawing gave %v, and left %q", err, list.Text())
	}
}

func TestARowGetsOnlyTheStartOfALongText(t *testing.T) {
	t.Parallel()
	start := Start(model.Message{Text: strings.Repeat("€", startBytes)})
	if !start.Partial || len(start.Text) > startBytes || !utf8.ValidString(start.Text) || Start(model.Message{Text: "short"}).Partial {
		t.Errorf("have %+v", start)
	}
}
