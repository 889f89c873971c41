package pane

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/ttywatch"
)

// change is how likely it is that a client shows another pane than at tmux's last answer.
type change int

const (
	noChange change = iota
	// possibleChange is steady output, which could hide a change.
	possibleChange
	// unknownChange is for a client that could come or move and leave no sign.
	unknownChange
	likelyChange
)

// isWorthAsking weighs a sign against the time since tmux was last asked.
func (c change) isWorthAsking(age time.Duration, urgent bool) bool {
	switch c {
	case possibleChange:
		return urgent || age >= 2*time.Minute
	case unknownChange:
		return urgent || age >= 15*time.Second
	default:
		return c == likelyChange
	}
}

// clientWatch looks for signs that a server's clients have moved, without asking
// tmux. A client cannot move unless its terminal is drawn on, and a new one
// opens files in the server.
type clientWatch struct {
	clients   []tmux.Client
	terminals *ttywatch.Watch
	// unseen says that some client has no terminal to watch.
	unseen bool
	output output
	// files counts the server's open files as of the last question, and latestFiles at the last poll.
	files, latestFiles int
}

// signOfChange is called once for each poll.
func (s *server) signOfChange() change {
	clients, files := s.view.Clients, proc.OpenFiles(s.view.PID)
	if s.watch == nil || !slices.EqualFunc(s.watch.clients, clients, func(a, b tmux.Client) bool { return a.PID == b.PID }) {
		s.unwatch()
		s.watch = newClientWatch(clients, files)
		return likelyChange // nothing was watching between the answer and now
	}
	return s.watch.look(clients, files)
}

func (s *server) unwatch() {
	if s.watch != nil {
		s.watch.terminals.Close()
		s.watch = nil
	}
}

func newClientWatch(clients []tmux.Client, files int) *clientWatch {
	var paths []string
	for _, client := range clients {
		if client.TTY != "" {
			paths = append(paths, client.TTY)
		}
	}
	return &clientWatch{clients: clients, terminals: ttywatch.New(paths), unseen: len(paths) < len(clients), files: files, latestFiles: files}
}

func (w *clientWatch) look(clients []tmux.Client, files int) change {
	use := w.terminals.Take()
	if use.Read || !slices.EqualFunc(w.clients, clients, func(a, b tmux.Client) bool { return a.Pane == b.Pane }) {
		w.output.streak = 0 // what is drawn next may be another program's
	}
	sign := w.output.next(use.Written)
	// A tmux command opens files too, but only for a moment.
	lasting := files == w.latestFiles
	w.clients, w.latestFiles = clients, files
	switch {
	case lasting && files != w.files:
		w.files = files
		return likelyChange
	case use.Read:
		return likelyChange
	case w.unseen || files == 0:
		return max(sign, unknownChange)
	default:
		return sign
	}
}

// asked notes that tmux is being asked, which accounts for all output so far.
func (w *clientWatch) asked() { w.output.unexplained = false }

const (
	// restPolls is the longest pause in output that counts as steady, such as top's or a status line's.
	restPolls = 6
	// steadyStreak is how many drawings in a row make output steady.
	steadyStreak = 3
)

// output judges the drawing on the clients' terminals, since a command can move a
// client with no key typed. Steady output, as of a clock, says nothing until it
// stops, which it does when the client comes to an agent at rest. All counts are in polls.
type output struct {
	// quiet is the time since the last drawing, and gap the time between the last two.
	quiet, gap int
	streak     int
	// unexplained says that something was drawn since tmux was last asked.
	unexplained bool
}

func (o *output) next(drawn bool) change {
	o.quiet++
	if drawn {
		if o.quiet > restPolls {
			o.streak = 0
		}
		o.gap, o.quiet, o.streak, o.unexplained = o.quiet, 0, o.streak+1, true
	}
	switch {
	case !o.unexplained:
		return noChange
	case o.streak < steadyStreak || o.quiet > o.gap:
		return likelyChange
	default:
		return possibleChange
	}
}
