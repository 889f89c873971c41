package ui

import (
	"context"
	"io"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

const (
	callTimeout = 10 * time.Second
	noticeTime  = 4 * time.Second
)

// dashboard is the one Bubble Tea model. The bridges own sessions and requests;
// it owns only what is selected, open and typed.
type dashboard struct {
	ctx     context.Context //nolint:containedctx // it bounds the commands that Update starts
	options Options
	keys    *keymap.Map
	theme   *paint.Theme

	clock    func() time.Time
	sleep    func(time.Duration) tea.Cmd
	burst    func() bool
	terminal io.Writer
	// now is read once for each message.
	now    time.Time
	wakeAt time.Time

	links   []*link
	rows    *roster.Roster
	answers map[requestRef]*answerState

	view     view
	cursors  [viewCount]cursor
	panel    panel
	preview  preview
	dialog   dialog
	filter   filter
	help     helpPage
	idleOpen bool
	notice   notice

	guard     keyguard.Guard[subject]
	pressedAt time.Time
	// waiting is the press that counts if the guard sees no repeat of it.
	waiting func() tea.Cmd

	width, height int
	offsets       map[model.Section]int
	drawn         drawn
}

// subject is what a deciding key would act on, and how it is shown.
type subject struct {
	row              roster.ID
	request          model.RequestID
	zoomed, inDialog bool
}

// notice is a passing message in the footer.
type notice struct {
	text  string
	ink   paint.Ink
	until time.Time
}

// wakeMsg says that a time asked for with schedule has come.
type wakeMsg struct{}

// resultMsg applies the result of a call, back on the model's goroutine.
type resultMsg func() tea.Cmd

func newDashboard(ctx context.Context, options Options, keys *keymap.Map) *dashboard {
	d := &dashboard{
		ctx: ctx, options: options, keys: keys, clock: time.Now,
		rows: roster.New(), answers: map[requestRef]*answerState{}, offsets: map[model.Section]int{},
		filter: filter{field: newField("")},
		drawn:  drawn{rows: map[rowLook][]string{}, lastRows: map[rowLook][]string{}},
	}
	d.sleep = func(duration time.Duration) tea.Cmd {
		return func() tea.Msg {
			select {
			case <-time.After(duration):
			case <-ctx.Done():
			}
			return wakeMsg{}
		}
	}
	for _, host := range options.Hosts {
		d.links = append(d.links, &link{Host: host})
	}
	return d
}

// Init implements [tea.Model].
func (d *dashboard) Init() tea.Cmd { return d.enableMouse() }

// View implements [tea.Model]. Update draws, since the guard must know what was shown.
func (d *dashboard) View() string { return d.drawn.frame }

// Update implements [tea.Model].
func (d *dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	d.now = d.clock()
	handled := d.handle(msg)
	d.settleSelection()
	fetches := tea.Batch(d.fetchDetail(), d.fetchPreview(), d.fetchHistory(), d.readBack())
	d.draw()
	at := d.cursor()
	d.guard.Show(subject{at.row, at.request, d.panel.zoomed, d.dialog != nil}, d.drawn.legible, d.now)
	return d, tea.Batch(handled, fetches, d.schedule())
}

func (d *dashboard) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case arrivalsMsg:
		return d.receive(msg)
	case resultMsg:
		return msg()
	case tea.KeyMsg:
		return d.press(msg)
	case tea.MouseMsg:
		d.point(msg)
	case tea.WindowSizeMsg:
		d.width, d.height = msg.Width, msg.Height
		d.guard.Restart(d.now)
	case tea.FocusMsg, tea.BlurMsg:
		d.guard.Restart(d.now)
	case tea.ResumeMsg:
		d.guard.Restart(d.now)
		return d.enableMouse()
	case wakeMsg:
		if d.guard.Due(d.now) {
			return d.waiting()
		}
	}
	return nil
}

func (d *dashboard) enableMouse() tea.Cmd {
	if !d.options.Mouse {
		return nil
	}
	return tea.EnableMouseCellMotion
}

// schedule asks to be woken when the next thing is due. There is no steady tick.
func (d *dashboard) schedule() tea.Cmd {
	var next time.Time
	for _, due := range [...]time.Time{d.guard.DueAt(), d.notice.until, d.preview.pollAt, d.panel.retryAt, d.nextReadBack(), d.drawn.agesChangeAt} {
		if due.After(d.now) && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	if due := d.guard.DueAt(); !due.IsZero() && !due.After(d.now) {
		return d.sleep(0)
	}
	if next.IsZero() || d.wakeAt.After(d.now) && !d.wakeAt.After(next) {
		return nil
	}
	d.wakeAt = next
	return d.sleep(next.Sub(d.now))
}

// call runs do on another goroutine, where it must not touch d, and then runs done here.
func call[T any](d *dashboard, do func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	parent := d.ctx
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(parent, callTimeout)
		defer cancel()
		value, err := do(ctx)
		return resultMsg(func() tea.Cmd { return done(value, err) })
	}
}

// tell puts a message in the footer, for longer when there is more to read.
func (d *dashboard) tell(ink paint.Ink, text string) {
	const perCharacter = 20 * time.Millisecond
	text = paint.Line(text)
	d.notice = notice{text, ink, d.now.Add(noticeTime + time.Duration(min(len(text), 300))*perCharacter)}
}

func (d *dashboard) refuse(why string) { d.tell(d.theme.Urgent, why) }

func (d *dashboard) fail(what string, err error) { d.tell(d.theme.Bad, what+": "+err.Error()) }
