package keyguard_test

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// queue is a dashboard with endless requests: each decision shows the next.
type queue struct {
	guard   keyguard.Guard[int]
	now     time.Time
	decided int
}

func newQueue() *queue {
	q := &queue{now: time.Unix(1_000_000, 0)}
	q.guard.Show(0, true, q.now)
	return q
}

func (q *queue) decide() {
	q.decided++
	q.guard.Show(q.decided, true, q.now)
}

func (q *queue) wait(ms int) {
	for range ms {
		if q.now = q.now.Add(time.Millisecond); q.guard.Due(q.now) {
			q.decide()
		}
	}
}

func (q *queue) press(key string) {
	if q.guard.Press(key, keyguard.TimeToRead, q.now) == keyguard.Act {
		q.decide()
	}
}

// A step waits, and then does something.
type step struct {
	ms int
	do func(*queue)
}

func TestPresses(t *testing.T) {
	t.Parallel()
	a := func(q *queue) { q.press("a") }
	d := func(q *queue) { q.press("d") }
	letter := func(q *queue) { q.guard.NoteTyping(q.now) }
	boundLetter := func(q *queue) { q.guard.Press("p", keyguard.NoTyping, q.now) }
	restart := func(q *queue) { q.guard.Restart(q.now) }
	hide := func(q *queue) { q.guard.Show(q.decided, false, q.now) }
	replace := func(q *queue) { q.guard.Show(-1, true, q.now) }
	for name, test := range map[string]struct {
		steps []step
		want  int
	}{
		"half a second after it shows":          {[]step{{500, a}}, 1},
		"too soon":                              {[]step{{399, a}}, 0},
		"too soon, and again in good time":      {[]step{{100, a}, {500, a}}, 1},
		"down a list":                           {[]step{{500, a}, {760, a}, {760, a}}, 3},
		"before the next request could be read": {[]step{{500, a}, {520, a}}, 1},
		"another key on the next request":       {[]step{{500, a}, {760, d}}, 2},
		"a double tap":                          {[]step{{500, a}, {150, a}}, 0},
		"the first letter of a word":            {[]step{{500, a}, {340, letter}}, 0},
		"a slow typist":                         {[]step{{900, letter}, {700, a}, {700, d}, {900, a}, {900, letter}}, 0},
		"the focus leaves just after it":        {[]step{{500, a}, {100, restart}}, 1},
		"hammering":                             {[]step{{100, a}, {200, a}, {200, a}, {200, a}, {200, a}}, 0},
		"a key kept down stutters":              {[]step{{500, a}, {500, a}, {30, a}, {600, a}, {700, a}}, 1},
		"a press after letting go":              {[]step{{500, a}, {500, a}, {30, a}, {800, a}}, 2},
		"after an unbound letter":               {[]step{{900, letter}, {749, a}}, 0},
		"a pause after an unbound letter":       {[]step{{900, letter}, {750, a}}, 1},
		"a word of bound letters":               {[]step{{900, letter}, {200, d}, {200, a}, {200, d}}, 0},
		"a word that starts with a bound one":   {[]step{{900, boundLetter}, {150, a}, {150, d}}, 0},
		"the next word of a sentence":           {[]step{{900, letter}, {2000, a}, {150, letter}}, 0},
		"after focus or resize":                 {[]step{{900, restart}, {399, a}}, 0},
		"while it cannot be read":               {[]step{{0, hide}, {900, a}}, 0},
		"typing follows a doubtful press":       {[]step{{500, a}, {760, a}, {100, letter}}, 1},
		"the request goes during the doubt":     {[]step{{500, a}, {760, a}, {100, replace}}, 1},
	} {
		q := newQueue()
		for _, step := range test.steps {
			q.wait(step.ms)
			step.do(q)
		}
		if q.wait(2000); q.decided != test.want {
			t.Errorf("%s: %d decided, want %d", name, q.decided, test.want)
		}
	}
}

func TestAKeyThatIsNoLetterNeedNotWait(t *testing.T) {
	t.Parallel()
	q := newQueue()
	for want := 1; want <= 3; want++ {
		q.wait(1000)
		if q.press("ctrl+y"); q.decided != want {
			t.Fatalf("%d decided at once, want %d", q.decided, want)
		}
	}
}

func TestAHeldKeyDecidesAtMostTheRequestOnScreen(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		q, start := newQueue(), rapid.IntRange(0, 1500).Draw(t, "start")
		q.wait(start)
		q.press("a")
		delay := rapid.IntRange(100, 900).Draw(t, "delay")
		q.wait(delay)
		for range rapid.IntRange(2, 40).Draw(t, "repeats") {
			q.press("a")
			q.wait(rapid.IntRange(5, 290).Draw(t, "interval"))
		}
		want := 0
		if start >= 400 && delay >= 350 {
			want = 1
		}
		if q.wait(2000); q.decided != want {
			t.Fatalf("%d decided, want %d", q.decided, want)
		}
	})
}
